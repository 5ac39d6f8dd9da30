#pragma once

#include "core/actuator/parts/learned.h"
#include "core/actuator/parts/number.h"

namespace twinbench {

/// With w the knots, and u the input's place among them from 0 to 4:  w₀ + Σₖ (wₖ₊₁ − wₖ)·clamp(u − k, 0, 1).
template <class T>
class LearnedCurve {
 public:
  LearnedCurve(const Learned::Knots& w, double span)
      : perUnit_(2 / span),
        first_(w[0]),
        rises_{T(w[1] - w[0]), T(w[2] - w[1]), T(w[3] - w[2]), T(w[4] - w[3])} {}

  [[nodiscard]] T at(T input) const {
    T sum = first_;
    T place = input * perUnit_ + T(2.0);
    for (const T& rise : rises_) {
      sum = sum + rise * smaller(larger(place, T(0.0)), T(1.0));
      place = place - T(1.0);
    }
    return sum;
  }

 private:
  T perUnit_;
  T first_;
  std::array<T, 4> rises_;
};

template <class T>
class LearnedTorque {
 public:
  explicit LearnedTorque(const Learned& learned)
      : centre_(learned.centre),
        byPosition_(learned.curves()[0], learned.positionSpan),
        bySpeed_(learned.curves()[1], learned.speedSpan),
        byTorque_(learned.curves()[2], learned.torqueSpan) {}

  [[nodiscard]] T at(T position, T speed, T torque) const {
    return byPosition_.at(position - centre_) + bySpeed_.at(speed) + byTorque_.at(torque);
  }

 private:
  T centre_;
  LearnedCurve<T> byPosition_;
  LearnedCurve<T> bySpeed_;
  LearnedCurve<T> byTorque_;
};

}  // namespace twinbench
