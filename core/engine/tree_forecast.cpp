#include "core/engine/tree_forecast.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/mechanism/plant/plant.h"

namespace twinbench {
namespace {

// Heuristics of the interval's control.
constexpr double maxInterval = 4e-3;        // s
constexpr double velocityTolerance = 2e-7;  // rad/s or m/s of velocityCorrection after one interval.
constexpr double briefSaturation = 0.02;    // s at a limit, after which the tolerance has halved.
constexpr double maxTimeSaturated = 1.0;    // s
constexpr double intervalSafety = 0.9;
constexpr double maxIntervalGrowth = 1.5;

/// Gauss-Jordan in place, which needs no pivoting on a positive definite matrix. At these sizes it takes a
/// fraction of the time of a general factorisation.
void invert(std::span<double> matrix, std::size_t size) {
  for (std::size_t pivot = 0; pivot < size; ++pivot) {
    double* pivotRow = &matrix[pivot * size];
    const double inverse = 1 / std::exchange(pivotRow[pivot], 1.0);
    for (std::size_t column = 0; column < size; ++column) {
      pivotRow[column] *= inverse;
    }
    for (std::size_t row = 0; row < size; ++row) {
      if (row != pivot) {
        const double factor = std::exchange(matrix[row * size + pivot], 0.0);
        for (std::size_t column = 0; column < size; ++column) {
          matrix[row * size + column] -= factor * pivotRow[column];
        }
      }
    }
  }
}

}  // namespace

TreeForecast::TreeForecast(Plant& plant, std::size_t joints, std::size_t stride)
    : value((joints + 1) * stride),
      slope(value.size()),
      curvature(value.size()),
      velocityCorrection(joints),
      plant_(plant),
      joints_(joints),
      stride_(stride),
      matrix_(joints * joints),
      fresh_(value.size()),
      errors_(value.size()) {
  for (std::size_t joint = 0; joint < joints; ++joint) {
    damping_.push_back(plant.termsOf(joint).viscous);
  }
}

TreeForecast::~TreeForecast() = default;

void TreeForecast::evaluateDynamics() {
  const double step = plant_.timeStep();
  plant_.rigidBodyTerms(matrix_, std::span(fresh_).subspan(joints_ * stride_, joints_));
  for (std::size_t joint = 0; joint < joints_; ++joint) {
    matrix_[joint * joints_ + joint] += step * damping_[joint];
  }
  invert(matrix_, joints_);
  for (std::size_t row = 0; row < joints_; ++row) {
    for (std::size_t column = 0; column < joints_; ++column) {
      fresh_[row * stride_ + column] = step * matrix_[row * joints_ + column];
    }
  }
}

/// The forecast's error is taken to have grown as a cubic through the last three evaluations, as in the
/// Adams-Moulton corrector, so its mean over the interval is 3/8 of its last value. Returns the largest
/// correction.
double TreeForecast::findVelocityCorrection(double elapsed, std::span<const double> torques) {
  constexpr double meanOverLast = 3.0 / 8;
  for (std::size_t i = 0; i < value.size(); ++i) {
    errors_[i] = fresh_[i] - (value[i] + elapsed * (slope[i] + (elapsed + previousInterval) * curvature[i]));
  }
  double largest = 0;
  for (std::size_t joint = 0; joint < joints_; ++joint) {
    double perTick = 0;
    for (std::size_t other = 0; other < joints_; ++other) {
      perTick += errors_[joint * stride_ + other] * torques[other] +
                 fresh_[joint * stride_ + other] * errors_[joints_ * stride_ + other];
    }
    velocityCorrection[joint] = meanOverLast * (elapsed - 1) * perTick;
    largest = std::max(largest, std::abs(meanOverLast * elapsed * perTick));
  }
  return largest;
}

std::int64_t TreeForecast::refresh(std::int64_t elapsed, std::span<const double> torques, bool saturated) {
  evaluateDynamics();
  if (elapsed > 0) {
    const auto ticks = static_cast<double>(elapsed);
    // A servo at its limit no longer corrects errors, and may multiply them; the longer, the more.
    timeSaturated_ =
        std::clamp(timeSaturated_ + (saturated ? ticks : -ticks) * plant_.timeStep(), 0.0, maxTimeSaturated);
    const double tolerance =
        velocityTolerance / (1 + (timeSaturated_ / briefSaturation) * (timeSaturated_ / briefSaturation));
    // The error goes with the fourth power of the interval.
    const double allowed =
        ticks * std::sqrt(std::sqrt(tolerance / (findVelocityCorrection(ticks, torques) + 1e-300)));
    interval_ = std::max(1.0, std::min({intervalSafety * allowed, maxIntervalGrowth * ticks + 1,
                                        maxInterval / plant_.timeStep()}));

    const double perTick = 1 / ticks;
    const double perSpan = previousInterval > 0 ? 1 / (ticks + previousInterval) : 0.0;
    for (std::size_t i = 0; i < value.size(); ++i) {
      const double newSlope = (fresh_[i] - value[i]) * perTick;
      curvature[i] = (newSlope - slope[i]) * perSpan;
      slope[i] = newSlope;
    }
    previousInterval = ticks;
  }
  std::copy(fresh_.begin(), fresh_.end(), value.begin());
  return static_cast<std::int64_t>(interval_);
}

}  // namespace twinbench
