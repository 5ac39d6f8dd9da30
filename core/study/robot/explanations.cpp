#include "core/study/robot/explanations.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/actuator/gain_forms.h"
#include "core/actuator/parameter_set.h"
#include "core/mechanism/body_parameters.h"
#include "core/mechanism/mounting_parameters.h"
#include "core/simulation/setup.h"

namespace twinbench {
namespace {

// The priors' spreads are heuristics of this project. Those of logarithms are ratios: 0.15 is about 15 %.
constexpr double unknownSpread = 1.0;  // Of the logarithm of a value that nothing is known of.
constexpr double ratedSpread = 0.4;    // Of that of a rating.
constexpr double gainSpread = 0.15;
constexpr double massSpread = 0.15;
constexpr double payloadSpread = 0.1;         // Of the arm's mass.
constexpr double payloadCentreSpread = 0.01;  // m
constexpr double momentSpread = 0.4;
constexpr double productSpread = 0.1;     // Of the geometric mean of its two moments.
constexpr double centreSpread = 0.1;      // Of the distance from the joint to the centre of mass.
constexpr double minCentreSpread = 1e-3;  // m
constexpr double frictionSpread = 0.3;    // Of the typical torque.
constexpr double offsetSpread = 0.1;      // Of the typical torque, or tracking error.
constexpr double loadSpread = 0.15;
constexpr double breakawaySpread = 0.7;
constexpr double breakawayOverDry = 1.3;
constexpr double stribeckOverSpeed = 0.2;
constexpr double delaySpread = 0.02;        // s
constexpr double delayWithinRobot = 0.002;  // s
constexpr double tiltSpread = 0.03;         // rad
constexpr double stopSpread = 0.02;         // Of the joint's range.
constexpr double maxStopShift = 0.15;  // Of the joint's range. Further in, it is more likely an obstacle.
constexpr double backlashOverLag = 0.05;
constexpr double confoundedFraction = 0.01;
constexpr double maxStopDistance = 0.25;  // rad or m
constexpr double maxLimitFactor = 1.2;
constexpr double stopOverGain = 15;  // A stop's stiffness, over the servo's.
constexpr double tableOverGain = 5;  // A table's, with the give of the links, over the servos'.

/// Where a value's prior lies. With no `start`, it is the experiment's own value.
struct Prior {
  double spread = 1.0;
  bool isLogarithmic = false;
  std::optional<double> start;
  bool scales = false;
  double max = unlimited;
};

using PriorOf = std::function<std::optional<Prior>(const JointSurvey&)>;

class EffectLister {
 public:
  EffectLister(const RobotProblem& problem, const std::vector<JointSurvey>& joints)
      : problem_(problem), first_(problem.logs.fit.front()), joints_(joints) {}

  Effects list(const std::optional<ToolSurvey>& tool) {
    addBasics();
    addDrives();
    addServoMotors();
    addLinks();
    for (const JointSurvey& joint : joints_) {
      addStops(joint);
    }
    if (tool) {
      addTable(*tool);
    }
    return std::move(all_);
  }

 private:
  [[nodiscard]] double valueOf(const JointSurvey& joint, const std::string& path) const {
    return valueIn(first_, {joint.info.name, path}).value_or(0);
  }

  [[nodiscard]] bool isKnown(const JointSurvey& joint, const std::string& path) const {
    const JointSetup& setup = setupOf(joint);
    return std::ranges::any_of(
        std::array{std::string_view(path), otherFormOf(setup.actuatorKind, setup.parameters, path)},
        [&](std::string_view form) {
          const std::string name = fmt::format("{}:{}", joint.info.name, form);
          return problem_.stated.contains(name) || problem_.logged.contains(name);
        });
  }

  [[nodiscard]] const JointSetup& setupOf(const JointSurvey& joint) const {
    return first_.joints[first_.jointIndex(joint.info.name)];
  }

  [[nodiscard]] std::optional<RegisterGain> registerOf(const JointSurvey& joint,
                                                       const std::string& path) const {
    return registerGainAt(setupOf(joint).actuatorKind, setupOf(joint).parameters, path);
  }

  /// Adds to the last effect. `joint` is null for a value that acts on every limb.
  void add(const JointSurvey* joint, const std::string& path, const Prior& prior) {
    const bool isMechanisms = isMechanismPath(path);
    VariedParameter parameter{isMechanisms ? "" : joint->info.name, path};
    const ParameterInfo* info = findParameter(
        isMechanisms ? first_.mechanism->parameters()
                     : parametersOf(first_.joints[first_.jointIndex(parameter.joint)].actuatorKind),
        path);
    const double start = prior.start.value_or(valueIn(first_, parameter).value_or(0));
    if (info == nullptr || problem_.stated.contains(parameter.name()) || !std::isfinite(start) ||
        (prior.isLogarithmic && start <= 0)) {
      return;
    }
    constexpr double minFraction = 1e-3;  // Of the start, for a value that must stay above zero.
    parameter.low = info->range.excludesLow && !prior.isLogarithmic ? minFraction * start : info->range.low;
    parameter.high = std::min(info->range.high, prior.max);
    parameter.unit = info->unit.on(joint != nullptr ? joint->info.motion : Motion::Rotary);
    parameter.scales = prior.scales;
    parameter.unit = prior.scales ? "" : parameter.unit;
    Adjustable& value = all_.adjustables.emplace_back(
        Adjustable{parameter, start, prior.spread, prior.isLogarithmic, all_.effects.size() - 1});
    if (joint != nullptr) {
      value.limb = joint->limb;
      value.groups = {joint->size, joint->kind};
    }
  }

  void addOnJoints(Explanation effect, const std::string& path, const PriorOf& priorOf) {
    all_.effects.push_back(std::move(effect));
    for (const JointSurvey& joint : joints_) {
      if (const std::optional<Prior> prior = priorOf(joint)) {
        add(&joint, path, *prior);
      }
    }
  }

  /// A gain that is not known is fitted from the start. One that was logged may be a little off.
  void addGain(const std::string& name, const std::string& path, Series Reference::*sent) {
    addOnJoints({.name = "the " + name, .isBasic = true}, path, [&](const JointSurvey& joint) {
      return isKnown(joint, path) || registerOf(joint, path) ? std::nullopt
                                                             : std::optional(Prior{unknownSpread, true});
    });
    addOnJoints({"the real " + name}, path, [&](const JointSurvey& joint) {
      const bool isSteady = std::ranges::all_of(problem_.logs.fit, [&](const Experiment& log) {
        return (log.joints[log.jointIndex(joint.info.name)].reference.*sent).empty();
      });
      return isKnown(joint, path) && isSteady && !registerOf(joint, path)
                 ? std::optional(Prior{gainSpread, true, 1.0, true})
                 : std::nullopt;
    });
  }

  /// The same for a vendor's gain, by its letter. What is off in one that is known is the firmware's factor.
  void addRegister(char letter) {
    const std::string path = fmt::format("register.{}", letter);
    const std::size_t first = all_.adjustables.size();
    addOnJoints({.name = "the gain " + path, .isBasic = true}, path, [&](const JointSurvey& joint) {
      return registerOf(joint, path) && !isKnown(joint, path) ? std::optional(Prior{unknownSpread, true})
                                                              : std::nullopt;
    });
    for (Adjustable& each : std::span(all_.adjustables).subspan(first)) {
      const JointSetup& setup = first_.joints[first_.jointIndex(each.parameter.joint)];
      const RegisterGain gain =
          registerGainAt(setup.actuatorKind, setup.parameters, path).value_or(RegisterGain());
      each.resolution = gain.isPacked ? gain.step : 0.0;
      each.parameter.high = std::min(each.parameter.high, gain.max);
    }
    addOnJoints({"the real gain of " + path}, fmt::format("firmware.{}_factor", letter),
                [&](const JointSurvey& joint) {
                  return registerOf(joint, path) && isKnown(joint, path) && valueOf(joint, path) > 0
                             ? std::optional(Prior{gainSpread, true})
                             : std::nullopt;
                });
  }

  /// With no current loop, the motor's constants and its supply shape the motion.
  void addServoMotors() {
    for (const auto& [name, path, spread] :
         {std::tuple{"the supply voltage", "drive.bus_voltage", gainSpread},
          {"the winding's resistance", "motor.resistance", ratedSpread},
          {"the torque constant", "motor.torque_constant", gainSpread}}) {
      addOnJoints({name}, path, [&, spread = spread](const JointSurvey& joint) {
        return partsOf(actuatorOf(setupOf(joint))).source.dutyTorque > 0 ? std::optional(Prior{spread, true})
                                                                         : std::nullopt;
      });
    }
  }

  void addBasics() {
    const auto torque = [&](const JointSurvey& joint) {
      return typicalOf(joints_, joint, &JointSurvey::torque);
    };
    addOnJoints({.name = "armature", .isBasic = true}, "motor.inertia", [](const JointSurvey& /*any*/) {
      return Prior{unknownSpread, true};
    });
    addOnJoints({.name = "dry friction", .isBasic = true}, "friction.coulomb",
                [&](const JointSurvey& joint) { return Prior{frictionSpread * torque(joint)}; });
    // In a log of positions, viscous friction is a damping gain by another name, so one that is not known
    // takes nearly all of it. A drive that is switched off tells them apart.
    const auto isApart = [&](const JointSurvey& joint) {
      const auto isEverOff = [&](const Experiment& log) {
        const Series& enable = log.joints[log.jointIndex(joint.info.name)].reference.enable;
        return std::ranges::count(std::span(enable.value).first(samplesUpTo(enable.time, log.end)), 0.0) > 0;
      };
      return isKnown(joint, "control.damping") || std::ranges::any_of(problem_.logs.fit, isEverOff) ||
             !valueIn(first_, {joint.info.name, "control.damping"});
    };
    const bool isEverApart = std::ranges::any_of(joints_, isApart);
    addOnJoints({.name = "viscous friction", .isBasic = true, .isTold = isEverApart}, "friction.viscous",
                [&](const JointSurvey& joint) {
                  return Prior{(isApart(joint) ? 1 : confoundedFraction) * frictionSpread * torque(joint) /
                               typicalOf(joints_, joint, &JointSurvey::speed)};
                });
    const std::size_t firstDelay = all_.adjustables.size();
    double delay = 0.0;
    for (const JointSurvey& joint : joints_) {
      delay += valueOf(joint, "control.delay") / static_cast<double>(joints_.size());
    }
    addOnJoints({.name = "delay", .isBasic = true, .deviationWithinGroup = delayWithinRobot / delaySpread},
                "control.delay", [&](const JointSurvey& /*any*/) {
                  return Prior{delaySpread, false, delay};
                });
    for (Adjustable& each : std::span(all_.adjustables).subspan(firstDelay)) {
      each.resolution = 1 / valueIn(first_, {each.parameter.joint, "drive.rate"}).value_or(unlimited);
      each.groups = {"", std::to_string(each.limb.value_or(0))};  // A limb is often one bus.
    }
    addGain("stiffness gain", "control.stiffness", &Reference::stiffness);
    addGain(isEverApart ? "damping gain" : "damping gain, with the viscous friction", "control.damping",
            &Reference::damping);
    // Other firmware has gains of its own, which are zero where its mode does not use them.
    for (const char* gain : {"duty_kp", "duty_kd", "position_kp", "velocity_kp"}) {
      const std::string path = fmt::format("control.{}", gain);
      addOnJoints({.name = fmt::format("the gain {}", gain), .isBasic = true}, path,
                  [&](const JointSurvey& joint) {
                    return registerOf(joint, path) ? std::nullopt : std::optional(Prior{unknownSpread, true});
                  });
    }
    addRegister('p');
    addRegister('d');
    addOnJoints({"torque offsets", Sharing::ByKind}, "friction.offset",
                [&](const JointSurvey& joint) { return Prior{offsetSpread * torque(joint)}; });
  }

  void addDrives() {
    addOnJoints({"load-dependent friction"}, "friction.load",
                [](const JointSurvey& /*any*/) { return Prior{loadSpread}; });
    addStiction();
    addOnJoints({"joint zeros", Sharing::Each}, "sensor.output_offset", [&](const JointSurvey& joint) {
      return Prior{std::max(offsetSpread * joint.lag, std::abs(joint.offset) / 3)};
    });
    addOnJoints({"the stall torque"}, "motor.stall_torque", [](const JointSurvey& /*any*/) {
      return Prior{ratedSpread, true};
    });
    addOnJoints({"the no-load speed"}, "motor.no_load_speed", [](const JointSurvey& joint) {
      return joint.outrunsModel() ? std::nullopt : std::optional(Prior{ratedSpread, true});
    });
    addOnJoints({.name = "the no-load speed of joints that outrun their model's limit", .isBasic = true},
                "motor.no_load_speed", [](const JointSurvey& joint) {
                  return joint.outrunsModel() ? std::optional(Prior{unknownSpread, true}) : std::nullopt;
                });
    // Limits that the twin lacks are tried about the most that was seen.
    addLimit("a torque-speed line", "motor.no_load_speed", &JointSurvey::topSpeed, noLoadOverTopSpeed);
    addLimit("a speed limit", "limit.speed", &JointSurvey::topSpeed, 1.3);
    addLimit("an acceleration limit", "limit.acceleration", &JointSurvey::topAcceleration, 1.3);
    addOnJoints(
        {.name = "backlash", .trials = {-1, 0, 1}, .needsShortStep = true}, "gear.backlash",
        [&](const JointSurvey& joint) {
          return Prior{unknownSpread, true, backlashOverLag * typicalOf(joints_, joint, &JointSurvey::lag)};
        });
  }

  void addStiction() {
    addOnJoints({.name = "breakaway friction", .trials = {-0.5, 0, 0.5, 1}}, "friction.breakaway",
                [&](const JointSurvey& joint) {
                  return Prior{breakawaySpread, true, breakawayOverDry * valueOf(joint, "friction.coulomb")};
                });
    addOnJoints({.name = "load-dependent breakaway", .trials = {0.3, 0.6, 1}}, "friction.breakaway_load",
                [](const JointSurvey& /*any*/) { return Prior{loadSpread}; });
    addOnJoints(
        {.name = "the Stribeck speed", .comesWith = {all_.effects.size() - 2, all_.effects.size() - 1}},
        "friction.stribeck_speed", [&](const JointSurvey& joint) {
          return Prior{unknownSpread, true,
                       stribeckOverSpeed * typicalOf(joints_, joint, &JointSurvey::speed)};
        });
  }

  /// One that lies far above what was seen could only stand in for something else.
  void addLimit(const std::string& name, const std::string& path, double JointSurvey::*seen, double factor) {
    addOnJoints({.name = name, .trials = {-1, -0.5, 0}}, path, [&](const JointSurvey& joint) {
      const double start = factor * typicalOf(joints_, joint, seen);
      return std::isinf(valueOf(joint, path))
                 ? std::optional(Prior{ratedSpread, true, start, false, maxLimitFactor * start})
                 : std::nullopt;
    });
  }

  void addCentre(const JointSurvey& joint, double minSpread) {
    const std::string centre = fmt::format("body.{}.com_", joint.body);
    const double arm =
        std::hypot(valueOf(joint, centre + 'x'), valueOf(joint, centre + 'y'), valueOf(joint, centre + 'z'));
    for (const char axis : std::string_view("xyz")) {
      add(&joint, centre + axis, {std::max(centreSpread * arm, minSpread)});
    }
  }

  /// An arm's last link holds whatever the model leaves out, such as a tool.
  void addLinks() {
    const auto onLinks = [&](Explanation effect, bool isLast,
                             const std::function<void(const JointSurvey&)>& addOwn) {
      all_.effects.push_back(std::move(effect));
      for (const JointSurvey& joint : joints_) {
        if (isFirstOnBody(joint) && (armMassAt(joint) > 0) == isLast) {
          addOwn(joint);
        }
      }
    };
    const auto massOf = [](const JointSurvey& joint) { return fmt::format("body.{}.mass", joint.body); };
    onLinks({"link masses", Sharing::ByKind}, false, [&](const JointSurvey& joint) {
      add(&joint, massOf(joint), {massSpread, true});
    });
    onLinks({"centres of mass", Sharing::Each}, false,
            [&](const JointSurvey& joint) { addCentre(joint, minCentreSpread); });
    onLinks({"extra mass at the arm's end", Sharing::Each}, true, [&](const JointSurvey& joint) {
      add(&joint, massOf(joint), {payloadSpread * armMassAt(joint)});
    });
    onLinks({"the last link's centre of mass", Sharing::Each}, true,
            [&](const JointSurvey& joint) { addCentre(joint, payloadCentreSpread); });
    all_.effects.push_back({"links' inertia tensors", Sharing::ByKind});
    for (const JointSurvey& joint : joints_) {
      if (isFirstOnBody(joint)) {
        addTensor(joint);
      }
    }
    all_.effects.push_back({"the base's tilt", Sharing::Each});
    add(nullptr, "base.roll", {tiltSpread});
    add(nullptr, "base.pitch", {tiltSpread});
  }

  /// The mass of the links of an arm whose last joint this is; 0 for any other joint.
  [[nodiscard]] double armMassAt(const JointSurvey& last) const {
    constexpr int minArmJoints = 4;
    double mass = 0.0;
    int count = 0;
    for (const JointSurvey& joint : joints_) {
      if (joint.limb == last.limb && joint.info.id > last.info.id) {
        return 0;
      }
      if (joint.limb == last.limb && isFirstOnBody(joint)) {
        mass += valueOf(joint, fmt::format("body.{}.mass", joint.body));
        ++count;
      }
    }
    return count >= minArmJoints ? mass : 0;
  }

  /// All six entries, or none. Like links share their moments; a mirror changes the products' signs.
  void addTensor(const JointSurvey& joint) {
    const auto pathOf = [&](std::size_t entry) {
      return fmt::format("body.{}.{}", joint.body, inertiaNames.at(entry));
    };
    const std::size_t first = all_.adjustables.size();
    for (std::size_t axis = 0; axis < 3; ++axis) {
      add(&joint, pathOf(axis), {momentSpread, true});
    }
    for (const auto& [entry, one, other] : {std::array<std::size_t, 3>{3, 0, 1}, {4, 0, 2}, {5, 1, 2}}) {
      add(&joint, pathOf(entry),
          {productSpread * std::sqrt(valueOf(joint, pathOf(one)) * valueOf(joint, pathOf(other)))});
    }
    if (all_.adjustables.size() < first + inertiaNames.size()) {
      all_.adjustables.resize(first);
      return;
    }
    all_.tensors.push_back(first);
    for (std::size_t entry = 0; entry < inertiaNames.size(); ++entry) {
      all_.adjustables[first + entry].groups.back() =
          entry < 3 ? joint.kind + std::string(inertiaNames.at(entry)) : pathOf(entry);
    }
  }

  [[nodiscard]] bool isFirstOnBody(const JointSurvey& joint) const {
    return &*std::ranges::find(joints_, joint.body, &JointSurvey::body) == &joint;
  }

  /// A stop is tried where the joint turned back short of its command, or passed its model's limit.
  void addStops(const JointSurvey& joint) {
    const double range = joint.info.high - joint.info.low;
    std::vector<std::size_t> stops;
    const std::string prefix = fmt::format("joint.{}.", joint.info.name);
    for (const auto& [end, sign, reached, commanded] :
         {std::tuple{"lower", -1.0, joint.lowest, joint.lowestCommand},
          {"upper", 1.0, joint.highest, joint.highestCommand}}) {
      const double shortfall = sign * (valueOf(joint, prefix + end) - reached);
      if (std::isinf(range) || shortfall > std::min(maxStopShift * range, maxStopDistance) ||
          (shortfall > 0 && sign * (commanded - reached) < joint.lag)) {
        continue;
      }
      all_.effects.push_back({.name = fmt::format("the {} stop of {}", end, joint.info.name),
                              .first = Sharing::Each,
                              .trials = {0, -sign / 2, -sign, -2 * sign, -3 * sign}});
      add(&joint, prefix + end, {stopSpread * range, false, reached});
      stops.push_back(all_.effects.size() - 1);
    }
    const double stiffness = stopOverGain * joint.stiffness;
    for (const auto& [name, start] :
         {std::pair{"stiffness", stiffness}, {"damping", std::sqrt(stiffness * joint.inertia) / 2}}) {
      if (!stops.empty()) {
        all_.effects.push_back({.name = fmt::format("the {} of {}'s stop", name, joint.info.name),
                                .first = Sharing::Each,
                                .comesWith = stops});
        add(&joint, prefix + "stop_" + name, {unknownSpread, true, start});
      }
    }
  }

  /// A table is tried a little above the lowest that the tool has been. One whose height is stated has the
  /// rest fitted, if the tool reaches it.
  void addTable(const ToolSurvey& tool) {
    const JointSurvey* joint = &joints_[tool.joint];
    const TableValues given = tableIn(first_.bodyValues);
    Explanation rest{.name = "the table", .first = Sharing::Each};
    if (!problem_.stated.contains(tableHeightPath)) {
      rest.comesWith = {all_.effects.size()};
      all_.effects.push_back({.name = "the table's height",
                              .first = Sharing::Each,
                              .trials = {0, 0.5, 1, 2, 4},
                              .isEvent = true});
      add(joint, tableHeightPath, {tool.lag / tableOverGain, false, tool.lowest});
    } else if (tool.lowest < given.height) {
      rest.isBasic = true;
    } else {
      return;
    }
    all_.effects.push_back(rest);
    add(joint, "table.stiffness", {unknownSpread, true, tableOverGain * tool.stiffness});
    add(joint, "table.friction", {given.friction});
  }

  const RobotProblem& problem_;
  const Experiment& first_;
  const std::vector<JointSurvey>& joints_;
  Effects all_;
};

}  // namespace

Effects explanationsFor(const RobotProblem& problem, const std::vector<JointSurvey>& joints,
                        const std::optional<ToolSurvey>& tool) {
  return EffectLister(problem, joints).list(tool);
}

}  // namespace twinbench
