#pragma once

// Rigs with round numbers, for closed forms.

#include <cmath>

#include "tests/support/rig.h"

namespace twinbench::test {

/// A carriage of this mass on a level slide, which is also called "hinge".
inline std::string slideModel(const std::string& mass) {
  return "<mujoco><worldbody><body name='carriage'><joint name='hinge' type='slide' axis='1 0 0'/><inertial "
         "pos='0 0 0' mass='" +
         mass + "' diaginertia='1 1 1'/></body></worldbody></mujoco>";
}

/// An actuator that is given by the lines of its file, on the flange, and asked for a steady `reference`.
inline Rig rigOf(const std::string& set, const std::string& reference, double duration = 1) {
  return {.actuator = "set.toml",
          .duration = duration,
          .reference = steps(reference),
          .files = {{"set.toml", set}}};
}

/// A source that gives `torque`, with a rotor of 0.008 kg·m², which makes 0.01 with the flange.
inline Rig pushing(const std::string& torque, const std::string& lines, double duration = 1) {
  return rigOf("kind = 'torque-source'\ncontrol.mode = 'torque'\nmotor.inertia = 0.008\n" + lines, torque,
               duration);
}

/// At the output K = 0.5 N·m/A, R = 2 Ω and J = 0.001 kg·m², on 12 V.
inline const std::string brushed =
    "motor.resistance = 2\nmotor.torque_constant = 0.05\nmotor.inertia = 1e-5\ngear.ratio = "
    "10\ndrive.bus_voltage = 12\n";

inline std::string loadOf(const std::string& torque) {
  return "load = " + steps(torque) + "\n";
}

/// Its mean over the samples from `time` on.
inline double meanFrom(const Result& run, const std::string& channel, double time) {
  double sum = 0;
  int count = 0;
  for (std::size_t i = 0; i < run.trace.size(); ++i) {
    sum += run.trace.time()[i] >= time ? run[channel][i] : 0;
    count += run.trace.time()[i] >= time ? 1 : 0;
  }
  return sum / count;
}

/// From the first and the last time at which it rises through `level`.
inline double frequencyOf(const Result& run, const std::string& channel, double level) {
  std::vector<double> times;
  for (std::size_t i = 1; i < run.trace.size(); ++i) {
    if (run[channel][i - 1] < level && run[channel][i] >= level) {
      times.push_back(run.trace.time()[i]);
    }
  }
  return static_cast<double>(times.size() - 1) / (times.at(times.size() - 1) - times[0]);
}

inline double largestOf(const std::vector<double>& values) {
  double largest = 0;
  for (const double value : values) {
    largest = std::max(largest, std::abs(value));
  }
  return largest;
}

}  // namespace twinbench::test
