// The smallest program that uses the installed core: 1 N·m on 2 kg·m², for 1 s.
#include <iostream>

#include "core/mechanism/model_compiler.h"
#include "core/simulation/runner.h"

int main() {
  using namespace twinbench;
  auto disc = std::make_shared<const std::string>(
      "<mujoco><worldbody><body><joint name='hinge'/><inertial pos='0 0 0' mass='1' diaginertia='2 2 2'/>"
      "</body></worldbody></mujoco>");
  Warnings warnings;
  Experiment experiment;
  experiment.mechanism = std::make_shared<const Mechanism>(compileModel(
      "disc.xml", [&](const std::string& /*name*/) { return disc; }, warnings));
  experiment.end = 1;

  JointSetup& joint = experiment.joints.emplace_back();
  joint.name = "hinge";
  joint.actuatorKind = "ideal-pd";
  joint.parameters = {{"control.stiffness", 100}, {"control.damping", 0}, {"control.torque_limit", 1}};
  joint.reference.series[Quantity::Position].append(0, 10);

  Trace trace;
  runExperiment(experiment, {.trace = &trace});
  std::cout << trace.find("hinge.position")->values.back() << '\n';
}
