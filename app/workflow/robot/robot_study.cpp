#include "app/workflow/robot/robot_study.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "app/workflow/experiment/edits.h"
#include "app/workflow/experiment/loading.h"
#include "app/workflow/experiment/recording_edits.h"
#include "app/workflow/experiment/robots.h"
#include "app/workflow/robot/corrections.h"
#include "core/actuator/gain_forms.h"
#include "core/base/figures.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/mechanism/body_parameters.h"
#include "core/mechanism/mounting_parameters.h"
#include "core/robot/anatomy.h"
#include "storage/experiment/set_sources.h"
#include "storage/file/files.h"
#include "storage/recording/settings.h"
#include "storage/resolve/resolve.h"

namespace twinbench {
namespace {

/// The robot in the air, with the listed joints driven and the rest locked.
ExperimentBundle hungRobot(const RobotRequest& request, JointOrder& order) {
  ExperimentBundle bundle = loadRobot(request.model, request.packagePaths);
  const Mechanism& mechanism = *bundle.model->mechanism;
  const Anatomy anatomy = anatomyOf(mechanism, guessToolFrame(mechanism));
  order = {request.joints, namesOf(mechanism.joints()), !request.joints.empty(), anatomy.driven};
  if (!order.isStated) {
    std::ranges::copy_if(order.all, std::back_inserter(order.listed), [&](const std::string& joint) {
      return mechanism.mimicOf(joint) == nullptr && std::ranges::count(anatomy.passive, joint) == 0;
    });
  }
  bundle.spec.fittings = {.contacts = false, .fixedBase = mechanism.floats()};
  for (const std::string& code : request.accepted) {
    if (std::ranges::count(errorCodes(), code) == 0) {
      throw InputError(
          fmt::format("--accept {}: is no error's code. {}", code, suggestion(code, errorCodes())));
    }
  }
  bundle.spec.accepted = request.accepted;
  bundle.spec.otherJoints = IdleState::Locked;
  bundle.spec.simulation.recordRate = robotRecordRate;
  for (const std::string& name : anatomy.passive) {
    bundle.spec.fittings.idleJoints.push_back({name, IdleState::Passive});
  }
  for (const std::string& joint : order.listed) {
    if (std::ranges::count(order.listed, joint) > 1) {
      throw InputError(fmt::format("--joints: {} is listed twice", joint));
    }
    assignRole(bundle, joint, defaultActuator);
  }
  if (order.listed.empty()) {
    throw InputError(request.model + ": has no hinge or slide to drive");
  }
  for (const std::string& choice : request.actuators) {
    locateErrors("--actuator " + choice, [&] { applyRoleChoice(bundle, choice); });
  }
  // A residual holds only beside the physics that it was learned with.
  const auto isLearned = [&](const auto& entry) {
    return !request.keepsLearned && entry.first.starts_with("learned.");
  };
  for (auto& [name, set] : bundle.parameterSets) {
    std::erase_if(set.sources, isLearned);
    if (std::erase_if(set.values, isLearned) > 0) {
      dropIdentification(set, "fitted beside a learned residual");
    }
  }
  if (bundle.spec.joints.size() != order.listed.size()) {
    throw InputError(
        "--actuator: must name an actuator for a listed joint. To lock one, leave it out of --joints");
  }
  return bundle;
}

/// What a folder has that may be a log by itself: its folders, or else its files.
std::vector<std::string> entriesOf(const std::string& folder) {
  std::vector<std::string> files;
  std::vector<std::string> folders;
  for (const std::string& entry : filesMatching("", (std::filesystem::path(folder) / "*").string())) {
    const std::string ending = lowerCase(std::filesystem::path(entry).extension().string());
    if (std::filesystem::is_directory(entry)) {
      folders.push_back(entry);
    } else if (!ending.empty() && !isAmongWords(ending, ".md .toml .yaml .yml .png .jpg .pdf .py") &&
               !isModelFile(entry)) {
      files.push_back(entry);
    }
  }
  return folders.empty() ? files : folders;
}

/// A joint may stick, or be outrun, throughout a short log. Its match stands if most logs bear it out.
void excuseRareDoubts(std::vector<MappedLog>& logs) {
  std::map<std::string, std::size_t> doubting;
  for (const MappedLog& log : logs) {
    for (const Finding& doubt : log.mapping.doubts) {
      ++doubting[doubt.subject];
    }
  }
  for (MappedLog& log : logs) {
    std::erase_if(log.mapping.doubts, [&](const Finding& doubt) {
      return log.mapping.excusable.contains(doubt.subject) && 2 * doubting[doubt.subject] < logs.size();
    });
  }
}

void requireSameJoints(const std::vector<MappedLog>& logs) {
  const auto fullest =
      std::ranges::min_element(logs, {}, [](const MappedLog& log) { return log.mapping.unlogged.size(); });
  for (const MappedLog& log : logs) {
    for (const std::string& joint : log.mapping.unlogged) {
      if (std::ranges::count(fullest->mapping.unlogged, joint) == 0) {
        throw InputError(fmt::format("{}: lacks {}, which {} has. List the joints to fit with --joints",
                                     log.path, joint, fullest->path));
      }
    }
  }
}

class RobotMapper {
 public:
  explicit RobotMapper(const RobotRequest& request)
      : request_(request),
        mapping_{.commanded = request.commanded,
                 .measured = request.measured,
                 .clock = request.clock,
                 .corrections = request.corrections},
        robot_(hungRobot(request, mapping_.joints)) {}

  RobotStudy map() {
    std::vector<std::string> paths = logsIn(request_.logs);
    const std::size_t fitted = paths.size();
    std::ranges::copy(logsIn(request_.validate), std::back_inserter(paths));
    if (fitted == 0 || paths.size() > maxRobotLogs) {
      throw InputError(
          fmt::format("a fit takes from 1 to {} logs, and there are {}", maxRobotLogs, paths.size()));
    }
    RobotStudy study{.request = request_};
    RecordingShelf shelf(request_.heldBytes);
    study.logs = inParallel(paths.size(), request_.threads, [&](std::size_t i) {
      MappedLog log = mapped(paths[i]);
      for (auto& [name, loaded] : log.bundle.recordings) {
        loaded = shelf.keep(loaded);
      }
      return log;
    });
    requireSameJoints(study.logs);
    excuseRareDoubts(study.logs);
    std::vector<std::string> names;
    for (MappedLog& log : study.logs) {
      log.validates = names.size() >= fitted;
      // All lack the same joints, so the first speaks for them.
      std::erase_if(log.mapping.doubts,
                    [&](const Finding& each) { return each.code == "not-logged" && !names.empty(); });
      log.bundle.spec.name = names.emplace_back(unusedName(log.bundle.spec.name, names));
      addUnique(study.doubts, foundIn(log.bundle.spec.name, log.mapping.doubts));
    }
    acceptErrors(study.doubts, request_.accepted);
    findKnown(study);
    return study;
  }

 private:
  /// A folder is one log, unless its first entry is one by itself. A ROS bag's folder always is one.
  [[nodiscard]] std::vector<std::string> logsIn(const std::vector<std::string>& paths) const {
    std::vector<std::string> logs;
    for (const std::string& path : paths) {
      const bool isFolder = std::filesystem::is_directory(path) && !fileExists(path + "/metadata.yaml");
      const std::vector<std::string> entries = isFolder ? entriesOf(path) : std::vector<std::string>();
      if (!entries.empty() && (std::filesystem::is_directory(entries.front()) || isLog(entries.front()))) {
        logs.insert(logs.end(), entries.begin(), entries.end());
      } else {
        logs.push_back(path);
      }
    }
    return logs;
  }

  [[nodiscard]] bool isLog(const std::string& path) const {
    try {
      return !mapped(path).path.empty();
    } catch (const InputError&) {
      return false;
    }
  }

  static void takeGain(ExperimentBundle& bundle, std::size_t joint, std::string_view sent,
                       std::optional<LoggedGain>& gain, std::optional<ChannelChoice>& channel) {
    const std::string path = sentGainPath(bundle.setOf(bundle.spec.joints[joint]).kind, sent);
    if (findParameter(parametersOf(bundle.setOf(bundle.spec.joints[joint]).kind), path) == nullptr) {
      gain.reset();
    } else if (gain && gain->value) {
      locateErrors(gain->source, [&] { setParameter(bundle, joint, path, *gain->value); });
      bundle.spec.joints[joint].overrides[path] =
          *gain->value;  // Even if it is the set's: it is not assumed.
    } else if (gain) {
      channel = {gain->source};
    }
  }

  /// Positions alone cannot give a pendulum's mass, so it must be stated or logged, and so must its length.
  void takeLoad(const Recording& recording, ExperimentBundle& bundle) const {
    for (const auto& [name, path, unit, sign] :
         {std::tuple{"mass", "body.load.mass", "kg", 1}, {"length", "body.load.com_z", "m", -1}}) {
      const auto states = [path = path](const std::string& each) { return each.starts_with(path); };
      if (const Setting* setting = lookUpSetting(recording.settings, name);
          setting != nullptr && setting->value) {
        setParameter(bundle, 0, path,
                     sign * setting->value.value_or(0) *
                         (setting->unit.empty() ? 1 : conversionFactor(setting->unit, unit)));
      } else if (std::ranges::none_of(request_.assignments, states)) {
        throw InputError(fmt::format("has no setting `{}`. Give it with --set {}={}VALUE", name, path,
                                     sign < 0 ? "-" : ""));
      }
    }
  }

  [[nodiscard]] MappedLog mapped(const std::string& path) const {
    const RecordingPtr loaded = loadRecording(path, request_.layouts);
    MappedLog log{path, {}, robot_};
    ExperimentBundle& bundle = log.bundle;
    const std::filesystem::path name =
        std::filesystem::path(absolutePath(path) + '/').lexically_normal().parent_path();
    bundle.spec.name = stemOf(name.string());
    locateErrors(path, [&] {
      log.mapping = mapLog(loaded->recording(), name.filename().string(), *bundle.model->mechanism, mapping_);
      for (const std::string& joint : log.mapping.unlogged) {
        assignRole(bundle, joint, "locked");
      }
      for (JointMapping& mapping : log.mapping.joints) {
        const std::size_t joint = bundle.jointIndex(mapping.joint);
        mapping.commanded.file = mapping.measured.file =
            addRecording(bundle, name.filename().string(), loaded);
        takeGain(bundle, joint, "control.stiffness", mapping.stiffness, mapping.commanded.stiffness);
        takeGain(bundle, joint, "control.damping", mapping.damping, mapping.commanded.damping);
        bundle.spec.joints[joint].reference = mapping.commanded;
        bundle.spec.joints[joint].measured = mapping.measured;
        bundle.spec.joints[joint].homePosition.reset();
        bundle.spec.joints[joint].initialVelocity = mapping.initialVelocity;
      }
    });
    if (request_.model == "point-mass") {
      locateErrors(path, [&] { takeLoad(loaded->recording(), bundle); });
    }
    for (const std::string& assignment : request_.assignments) {
      locateErrors("--set " + assignment, [&] { applyAssignment(bundle, assignment); });
    }
    return log;
  }

  void findKnown(RobotStudy& study) const {
    if (isBenchName(request_.model)) {
      study.stated = {"body.load.mass", "body.load.com_x", "body.load.com_y", "body.load.com_z"};
    }
    for (const std::string& assignment : request_.assignments) {
      for (const ParameterTarget& target :
           findTargets(robot_, trim(assignment.substr(0, assignment.rfind('='))))) {
        const std::string& path = target.info->path;
        study.stated.insert(isMechanismPath(path) ? path
                                                  : robot_.spec.joints[target.joint].name + ':' + path);
      }
    }
    for (const auto& [path, gain] : {std::pair{"control.stiffness", &JointMapping::stiffness},
                                     {"control.damping", &JointMapping::damping}}) {
      for (std::size_t joint = 0; joint < study.logs.front().mapping.joints.size(); ++joint) {
        const std::string& listed = study.logs.front().mapping.joints[joint].joint;
        const std::string sent =
            sentGainPath(robot_.setOf(robot_.spec.joints[robot_.jointIndex(listed)]).kind, path);
        const std::string name = fmt::format("{}:{}", listed, sent);
        const auto lacks = [&, gain = gain](const MappedLog& log) {
          return !(log.mapping.joints[joint].*gain);
        };
        // A servo with no damping gain is damped by its back-EMF, which goes when its drive is off.
        const auto isUndamped = [&, gain = gain](const MappedLog& log) {
          return gain == &JointMapping::damping && !lacks(log) &&
                 (log.mapping.joints[joint].*gain)->value == 0;
        };
        if (sent == path && std::ranges::all_of(study.logs, isUndamped)) {
          continue;
        }
        if (const auto lacking = std::ranges::find_if(study.logs, lacks); lacking == study.logs.end()) {
          study.logged.insert(name);
        } else if (!std::ranges::all_of(study.logs, lacks) && !study.stated.contains(name)) {
          throw InputError(
              fmt::format("{}: does not give {}, as other logs do. State it with --set, or leave the log out",
                          lacking->path, name));
        }
      }
    }
  }

  const RobotRequest& request_;
  MappingRequest mapping_;
  ExperimentBundle robot_;
};

std::string textOf(const std::optional<LoggedGain>& gain, const ExperimentBundle& bundle,
                   const std::string& joint, std::string_view sent) {
  const JointSpec& spec = bundle.spec.joints[bundle.jointIndex(joint)];
  const std::string path = sentGainPath(bundle.setOf(spec).kind, sent);
  const ParameterValues values = withBothForms(bundle.setOf(spec).kind, bundle.valuesOf(spec));
  const auto own = values.find(path);
  if (own == values.end()) {
    return "";
  }
  if (gain && gain->value.value_or(own->second) == own->second) {
    return gain->value ? fmt::format("{} = {:g}", gain->source, own->second) : gain->source;
  }
  return gain || spec.overrides.contains(path) ? fmt::format("set to {:g}", own->second) : "not logged";
}

}  // namespace

RobotStudy mapRobot(const RobotRequest& request) {
  return RobotMapper(request).map();
}

void requireSoundMapping(const RobotStudy& study) {
  constexpr std::size_t maxShown = 6;
  if (firstError(study.doubts) != nullptr) {
    Warnings shown = ranked(study.doubts);
    shown.resize(std::min(shown.size(), maxShown));
    throw InputError(
        "the data does not bear out the match of channels to joints.\n" + join(shown, "\n") +
        "\nList the joints in the log's order with --joints, name the channels with --commanded "
        "and --measured, or give a sign, unit or zero with --correct, as in knee:scale=-1. If the "
        "match is right, give --accept doubtful-mapping");
  }
}

Table mappingTable(const MappedLog& log) {
  constexpr std::size_t textColumns = 5;
  Table table{{"Joint", "Commanded", "Measured", "Stiffness gain", "Damping gain", "Tracking error"},
              {},
              textColumns};
  for (const JointMapping& joint : log.mapping.joints) {
    std::vector<std::string> commands;
    const auto& [position, velocity, torque] = joint.commanded.channels.values;
    for (const std::optional<ChannelChoice>& choice : {position, velocity, torque, joint.commanded.enable}) {
      if (choice) {
        commands.push_back(describeChoice(*choice));
      }
    }
    const Motion motion = log.bundle.model->mechanism->joint(joint.joint).motion;
    const bool isInDoubt = std::ranges::count(log.mapping.doubts, joint.joint, &Finding::subject) > 0;
    table.rows.push_back(
        {{joint.joint, join(commands),
          describeChoice(joint.measured.channels[Quantity::Position].value_or(ChannelChoice())),
          textOf(joint.stiffness, log.bundle, joint.joint, "control.stiffness"),
          textOf(joint.damping, log.bundle, joint.joint, "control.damping"),
          formatFigure(joint.trackingError, unit::position.on(motion))},
         isInDoubt ? Table::Tone::Bad : Table::Tone::Plain});
  }
  return table;
}

}  // namespace twinbench
