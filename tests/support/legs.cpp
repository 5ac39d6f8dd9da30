#include "tests/support/legs.h"

#include <fmt/core.h>

#include <numbers>
#include <random>

#include "app/workflow/experiment/edits.h"
#include "tests/support/rig.h"

namespace twinbench::test {
namespace {

constexpr double logRate = 100;  // Hz

std::string jointName(int joint) {
  return fmt::format("leg{}_{}", joint / 2, joint % 2 == 0 ? "hip" : "knee");
}

/// For each joint, three sines of random phase and frequency.
std::vector<std::vector<double>> commandsOf(const LegsLog& log, std::mt19937& random) {
  std::uniform_real_distribution<double> uniform;
  std::vector<std::vector<double>> commands(
      2 * static_cast<std::size_t>(log.legs),
      std::vector<double>(static_cast<std::size_t>(log.duration * logRate) + 1));
  for (std::vector<double>& command : commands) {
    for (const auto& [amplitude, frequency] : {std::pair{0.55, 0.4}, {0.25, 1.3}, {0.1, 3.0}}) {
      const double rate = 2 * std::numbers::pi * frequency * (0.8 + 0.4 * uniform(random));
      const double phase = 2 * std::numbers::pi * uniform(random);
      for (std::size_t row = 0; row < command.size(); ++row) {
        const double time = static_cast<double>(row) / logRate;
        command[row] += log.amplitude * amplitude * std::min(time, 1.0) * std::sin(rate * time + phase);
      }
    }
  }
  return commands;
}

}  // namespace

std::string legsModel(int legs, bool isChain) {
  const std::string link =
      "<inertial pos='0 0 -0.1' mass='0.6' diaginertia='0.002 0.002 0.0002'/>"
      "<geom type='capsule' fromto='0 0 0 0 0 -0.2' size='0.01' contype='0'/>";
  std::string bodies;
  for (int leg = legs - 1; leg >= 0; --leg) {
    bodies = fmt::format(
        "<body name='thigh{0}' pos='{1}'><joint name='leg{0}_hip'/>{2}"
        "<body name='calf{0}' pos='0 0 -0.2'><joint name='leg{0}_knee'/>{2}{3}</body></body>{4}",
        leg, isChain ? "0 0 -0.2" : fmt::format("0 {} 1", 0.2 * leg), link, isChain ? bodies : "",
        isChain ? "" : bodies);
  }
  return "<mujoco><compiler angle='radian'/><default><joint axis='0 1 0' range='-1.5 0.7' "
         "actuatorfrcrange='-10 10'/></default><worldbody>" +
         bodies + "</worldbody></mujoco>";
}

std::string LegsLog::text() const {
  std::mt19937 random(seed);
  const std::vector<std::vector<double>> commands = commandsOf(*this, random);
  const auto tableWith = [&](const std::function<double(std::size_t, double)>& positionAt) {
    std::string table = "# Synthetic\ntime,kp,kd";
    for (std::size_t joint = 0; joint < commands.size(); ++joint) {
      table += fmt::format(",q{0}_des,q{0}", joint);
    }
    for (std::size_t row = 0; row < commands.front().size(); ++row) {
      const double time = static_cast<double>(row) / logRate;
      table += fmt::format("\n{},{},{}", time, stiffness, damping);
      for (std::size_t joint = 0; joint < commands.size(); ++joint) {
        table += fmt::format(",{},{}", commands[joint][row], positionAt(joint, time));
      }
    }
    return table + '\n';
  };
  std::string experiment =
      "[mechanism]\nmodel = 'legs.xml'\n[simulation]\nrecord_rate = 100\nchannels = ['position']\n";
  for (int joint = 0; joint < 2 * legs; ++joint) {
    experiment += fmt::format(
        "[[joint]]\nname = '{}'\nactuator = 'generic-joint'\ninitial_position = 0\n"
        "reference = {{ kind = 'recorded', file = 'log.csv', position = 'q{}_des', stiffness = 'kp', damping "
        "= 'kd' }}\n"
        "parameters = {{ motor.inertia = 0.004, friction.coulomb = 0.15, friction.viscous = 0.03, "
        "control.delay = 0.006 }}\n",
        jointName(joint), joint);
  }
  ExperimentBundle bundle =
      bundleOf(experiment, {{"legs.xml", legsModel(legs, isChain)},
                            {"log.csv", tableWith([](std::size_t, double) { return 0.0; })}});
  for (const std::string& assignment : truth) {
    applyAssignment(bundle, assignment);
  }
  const Result run = simulate(bundle);
  std::normal_distribution<double> normal;
  return tableWith([&](std::size_t joint, double time) {
    const double position =
        run.at(jointName(static_cast<int>(joint)) + ".position", time + 1e-6) + noise * normal(random);
    return alter ? alter(joint, time, position) : position;
  });
}

}  // namespace twinbench::test
