#include "tests/core/engine/random_rig.h"

#include <fmt/core.h>

#include <cmath>
#include <random>

#include "core/loop/gain_suggestion.h"
#include "storage/resolve/resolve.h"
#include "tests/support/rig.h"

namespace twinbench::test {
namespace {

/// The standard's distributions differ between libraries, and so does the order in which arguments are worked
/// out.
class Dice {
 public:
  explicit Dice(unsigned seed) : generator_(seed) {}

  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(generator_()) / 4294967296.0;
  }
  bool chance(double share) { return between(0, 1) < share; }
  std::string oneOf(const std::vector<std::string>& choices) {
    return choices[generator_() % choices.size()];
  }

  /// Replaces each "{low high}" by a number between the two.
  std::string fill(std::string text) {
    for (auto open = text.find('{'); open != std::string::npos; open = text.find('{')) {
      std::size_t used = 0;
      const double low = std::stod(text.substr(open + 1), &used);
      const double high = std::stod(text.substr(open + 1 + used));
      text.replace(open, text.find('}', open) + 1 - open, fmt::format("{:.6f}", between(low, high)));
    }
    return text;
  }

  std::string sometimes(double share, const std::string& text) { return chance(share) ? fill(text) : ""; }

 private:
  std::mt19937 generator_;
};

std::string randomBody(Dice& dice, int index, bool slides) {
  std::string body = fmt::format("<body name='b{}' ", index);
  body += dice.fill(
      "pos='{-.2 .2} {-.2 .2} {-.2 .2}' euler='{-3 3} {-3 3} {-3 3}'>"
      "<inertial pos='{-.15 .15} {-.15 .15} {-.15 .15}' mass='{.2 2.5}' diaginertia='{.006 .01} {.006 .01} "
      "{.006 .01}'/>"
      "<joint axis='{-1 1} {-1 1} {.1 1}' pos='{-.1 .1} 0 0' ref='{-.1 .1}'");
  body += dice.sometimes(0.3, " stiffness='{0 30}' springref='{-1 1}'");
  body += dice.sometimes(0.3, " damping='{0 2}' armature='{0 .05}' frictionloss='{0 .5}'");
  body += dice.sometimes(0.15, " range='{-2 -.4} {.4 2}' margin='{0 .05}'");
  return body + fmt::format(" name='j{}' type='{}'/>", index, slides ? "slide" : "hinge");
}

std::string randomJoint(Dice& dice, const std::string& actuator, bool slides, bool lone) {
  std::string text = fmt::format("actuator = '{}'\n", actuator);
  text += dice.fill("initial_position = {-.3 .3}\n");
  text += dice.sometimes(0.3, "initial_velocity = {-1 1}\n");
  const double size = slides ? 0.3 : 2.5;
  const std::string value = fmt::format("{{{} {}}}", -size, size);
  text += dice.fill(dice.chance(0.5)
                        ? fmt::format("reference.kind = 'steps'\nreference.values = [{0}, {0}, {0}]\n", value)
                        : fmt::format("reference.kind = 'ramps'\nreference.from = 0\nreference.to = "
                                      "{}\nreference.durations = [{{.2 .6}}]\n",
                                      value));
  text += dice.fill("reference.hold = {.1 .5}\n[joint.parameters]\n");
  text +=
      fmt::format("control.mode = '{}'\n", lone ? dice.oneOf({"position", "impedance", "velocity", "torque"})
                                                : dice.oneOf({"position", "impedance"}));
  if (actuator != "ideal-pd") {
    text += dice.fill(slides ? "gear.ratio = {30 100}\n" : "gear.ratio = {5 20}\n");
    text += dice.sometimes(0.7, "friction.coulomb = {0 1.5}\nfriction.viscous = {0 .2}\n");
    text += dice.sometimes(0.5, "drive.bus_voltage = {24 60}\ndrive.current_limit = {10 30}\n");
    const std::string bits = lone ? dice.oneOf({"0", "12", "14", "17", "20"}) : dice.oneOf({"0", "17", "20"});
    text += dice.sometimes(0.8, fmt::format("sensor.output_bits = {0}\nsensor.motor_bits = {0}\n", bits));
  }
  return text;
}

/// Effects that every kind with sensors has.
std::string randomEffects(Dice& dice) {
  std::string text = dice.sometimes(0.4, "friction.load = {0 .15}\n");
  text += dice.sometimes(0.2, "friction.breakaway = {1.5 2}\nfriction.asymmetry = {-.3 .3}\n");
  text += dice.sometimes(0.2, "sensor.latency = {0 5e-4}\nsensor.output_noise = {0 1e-4}\n");
  text += dice.sometimes(0.2, "limit.speed = {2 8}\nlimit.slew = {500 3000}\n");
  text += dice.sometimes(0.15, "gear.backlash = {0 .005}\n");
  return text + dice.sometimes(0.4, "control.delay = {0 .01}\n");
}

std::string mixedJoint(Dice& dice, bool slides) {
  const std::string actuator =
      dice.oneOf({"pulse115", "ak80-6", slides ? "pulse115" : "generic-dc", "generic-joint", "ideal-pd"});
  const bool isGeared = actuator != "generic-joint" && actuator != "ideal-pd";
  std::string text = randomJoint(dice, isGeared ? actuator : "ideal-pd", slides, true);
  text.replace(0, text.find('\n'), fmt::format("actuator = '{}'", actuator));
  text += actuator != "ideal-pd" ? randomEffects(dice) : "";
  text += actuator == "generic-joint"
              ? dice.fill("motor.stall_torque = {20 60}\nmotor.no_load_speed = {5 30}\n")
              : "";
  return text + "drive.rate = " + dice.oneOf({"10000", "10000", "5000", isGeared ? "20000" : "1000"}) + "\n";
}

void drawGains(Dice& dice, Experiment& experiment) {
  const double slack =
      dice.chance(0.3) ? std::exp(dice.between(-3.5, 0)) : 1.0;  // Down to hardly any damping.
  const GainSuggestion gains = suggestGains(experiment, dice.between(1, 5));
  for (std::size_t joint = 0; joint < experiment.joints.size(); ++joint) {
    for (const auto& [path, value] : gains.joints[joint].values) {
      experiment.joints[joint].parameters[path] =
          value * dice.between(0.6, 1.5) *
          (path == "control.damping" || path == "control.velocity_kp" ? slack : 1.0);
    }
  }
}

}  // namespace

Experiment randomExperiment(unsigned seed, int joints, Population population) {
  Dice dice(seed);
  const std::string actuator = dice.oneOf({"pulse115", "pulse115", "ak80-6", "ideal-pd"});
  const std::string rate = dice.oneOf({"10000", "10000", "5000", "20000"});
  std::string model = dice.fill("<mujoco><compiler angle='radian'/><option gravity='{-3 3} {-3 3} {-10 0}' ");
  model += fmt::format("integrator='{}'/><worldbody>", dice.oneOf({"Euler", "implicitfast"}));
  std::string text =
      "simulation = { duration = 1.5, record_rate = 1000 }\n[mechanism]\nmodel = "
      "'model.xml'\nadd_joint_dynamics = true\n";
  const bool touches = population == Population::Touching;
  if (touches) {
    model +=
        "<geom type='plane' size='1 1 1' contype='0'/><body pos='0 0 .6'><geom type='box' size='.2 .2 .05' "
        "mass='5' conaffinity='0'/>";
    model += dice.chance(0.5) ? "<freejoint/>" : "";
  }
  std::string equalities;
  int depth = touches ? 1 : 0;
  for (int index = 0; index < joints; ++index, ++depth) {
    for (; depth > (touches ? 1 : 0) && dice.chance(0.2); --depth) {
      model += "</body>";
    }
    const bool slides = dice.chance(0.15);
    model += randomBody(dice, index, slides) + (touches ? "<geom size='.08' conaffinity='0'/>" : "");
    const std::string heading = fmt::format("[[joint]]\nname = 'j{}'\n", index);
    if (population == Population::Plain) {
      text += heading +
              fmt::format("{}drive.rate = {}\n", randomJoint(dice, actuator, slides, joints == 1), rate);
    } else if (index == 0 || dice.chance(0.75)) {
      text += heading + mixedJoint(dice, slides);
    } else if (dice.chance(0.4)) {
      equalities += dice.fill(
          fmt::format("<joint joint1='j{}' joint2='j0' polycoef='0 {{-.5 .5}} {{-.05 .05}} 0 0'/>", index));
    } else {
      text += heading + fmt::format("state = '{}'\n", dice.oneOf({"passive", "passive", "held"}));
    }
  }
  for (; depth > 0; --depth) {
    model += "</body>";
  }
  model += "</worldbody><equality>" + equalities + "</equality></mujoco>";

  Experiment experiment = resolve(bundleOf(text, {{"model.xml", model}}));
  drawGains(dice, experiment);
  std::reverse(experiment.joints.begin(), experiment.joints.end());  // Not in the model's order.
  return experiment;
}

}  // namespace twinbench::test
