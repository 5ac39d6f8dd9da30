#include "core/loop/margins.h"

#include <algorithm>

#include "core/loop/open_loop.h"

namespace twinbench {
namespace {

using Curve = std::vector<OpenLoop::Point>;

constexpr int crossingBisections = 24;

using std::numbers::pi;
constexpr double marginContourOffset = 1e-3;  // 1/s. It turns an integrator's phase by 0.06° at 1 rad/s.
constexpr double maxGain = 1e6;  // Beyond it, a crossing is only the contour's way around the integrators.

/// Each frequency at which `holds` changes, by bisection to a part in 10⁸.
template <class Test>
std::vector<double> changesOf(const Curve& curve, const Test& holds) {
  std::vector<double> changes;
  bool before = holds(curve.front().frequency);
  for (std::size_t i = 1; i < curve.size(); ++i) {
    if (holds(curve[i].frequency) == before) {
      continue;
    }
    double low = curve[i - 1].frequency;
    double high = curve[i].frequency;
    for (int halving = 0; halving < crossingBisections; ++halving) {
      const double middle = (low + high) / 2;
      if (holds(middle) == before) {
        low = middle;
      } else {
        high = middle;
      }
    }
    changes.push_back(high);
    before = !before;
  }
  return changes;
}

/// The count of turns about −1 changes only when a crossing of the negative real axis passes that point.
void findGainMargins(const OpenLoop& loop, const Curve& curve, Margins& margins) {
  std::vector<double> crossings = changesOf(curve, [&](double at) { return loop.at(at).imag() > 0; });
  // At both ends the curve meets its mirror image. Under a load that topples, it starts on that axis.
  crossings.insert(crossings.end(), {curve.front().frequency, loop.nyquistFrequency()});
  for (const double frequency : crossings) {
    const double size = -loop.at(frequency).real();
    if (size > 1 / maxGain && size < 1) {
      margins.gainRise = std::min(margins.gainRise, 1 / size);
    } else if (size >= 1 && size < maxGain) {
      margins.gainFall = std::min(margins.gainFall, size);
    }
  }
}

/// A fast crossover can have the smallest delay margin, though a slow one has the smallest phase margin.
/// At each ω where |L| = 1, the phase margin is π − |arg L| and the delay margin is (π + arg L)/ω.
void findPhaseMargins(const OpenLoop& loop, const Curve& curve, Margins& margins) {
  for (const double frequency : changesOf(curve, [&](double at) { return std::abs(loop.at(at)) > 1; })) {
    const double phase = std::arg(loop.at(frequency));
    margins.phase = std::min(margins.phase, pi - std::abs(phase));
    margins.delay = std::min(margins.delay, (pi + phase) / frequency);
  }
}

double bandwidthOf(const OpenLoop& loop, const Curve& curve) {
  const auto follows = [&](double at) { return std::norm(loop.closedAt(at)) > 0.5; };
  if (!follows(curve.front().frequency)) {
    return 0;
  }
  const std::vector<double> changes = changesOf(curve, follows);
  return (changes.empty() ? loop.nyquistFrequency() : changes.front()) / (2 * pi);
}

}  // namespace

Margins marginsOf(const ActuatorParameters& actuator, const LinearLoad& load) {
  const OpenLoop loop(actuator, load, marginContourOffset);
  const Curve curve = loop.curve();
  if (loop.isUnstable(curve)) {
    return {};
  }
  Margins margins{true, unlimited, unlimited, unlimited, unlimited, bandwidthOf(loop, curve)};
  findGainMargins(loop, curve, margins);
  findPhaseMargins(loop, curve, margins);
  return margins;
}

Margins worstOf(const Margins& one, const Margins& other) {
  return {one.isStable && other.isStable,         std::min(one.gainRise, other.gainRise),
          std::min(one.gainFall, other.gainFall), std::min(one.phase, other.phase),
          std::min(one.delay, other.delay),       std::min(one.bandwidth, other.bandwidth)};
}

Bode bodeOf(const ActuatorParameters& actuator, const LinearLoad& load) {
  constexpr double lowest = 0.05;  // Hz
  Bode bode;
  // The curve starts to the right of the integrators: at 0°, or at −180° under a load that topples.
  double phase = -pi / 2;
  for (const auto& [frequency, gain] : OpenLoop(actuator, load, marginContourOffset).curve()) {
    phase += std::remainder(std::arg(gain) - phase, 2 * pi);
    if (frequency >= 2 * pi * lowest) {
      bode.frequency.push_back(frequency / (2 * pi));
      bode.magnitude.push_back(std::abs(gain));
      bode.phase.push_back(phase);
    }
  }
  return bode;
}

}  // namespace twinbench
