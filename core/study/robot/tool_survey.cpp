#include "core/study/robot/tool_survey.h"

#include <algorithm>
#include <cmath>

#include "core/robot/anatomy.h"

namespace twinbench {
namespace {

constexpr double maxPoses = 20'000;  // Over all logs.
constexpr double lowQuantile = 1e-3;
constexpr double minLag = 1e-4;  // m

struct Pass {
  double height = 0.0;
  Moment moment;
};

/// The lowest come first.
std::vector<Moment> dipsAmong(const std::vector<Pass>& passes) {
  constexpr std::size_t maxDips = 3;
  constexpr double minGap = 5;  // s
  std::vector<Moment> dips;
  for (const Pass& pass : passes) {
    if (dips.size() < maxDips && std::ranges::none_of(dips, [&](const Moment& dip) {
          return dip.log == pass.moment.log && std::abs(dip.time - pass.moment.time) < minGap;
        })) {
      dips.push_back(pass.moment);
    }
  }
  return dips;
}

/// Σ(Jᵢ²/kᵢ) in the present pose, where Jᵢ is the tool's rise per unit of joint i's motion.
double verticalComplianceOf(const Kinematics& kinematics, const std::vector<JointSurvey>& joints) {
  double compliance = 0.0;
  for (const JointSurvey& joint : joints) {
    compliance += std::pow(kinematics.twistOf(joint.info).linear.z, 2) / joint.stiffness;
  }
  return compliance;
}

}  // namespace

ToolPlaces::ToolPlaces(const Experiment& log)
    : log_(log), kinematics_(*log.mechanism, log.fittings.tool.value_or(Tool())) {}

Vector3 ToolPlaces::at(const std::function<double(std::size_t)>& positionOf) {
  std::map<std::string, double> pose;
  for (std::size_t i = 0; i < log_.joints.size(); ++i) {
    pose[log_.joints[i].name] = positionOf(i);
  }
  kinematics_.place(startingPose(*log_.mechanism, log_.fittings, pose));
  return kinematics_.tool().position;
}

Vector3 ToolPlaces::at(const std::vector<Series>& positions, double time) {
  return at([&](std::size_t i) {
    return positions[i].empty() ? log_.joints[i].initialPosition
                                : interpolate(positions[i].time, positions[i].value, time);
  });
}

std::vector<Series> measuredPositionsOf(const Experiment& log) {
  std::vector<Series> positions;
  std::ranges::transform(log.joints, std::back_inserter(positions), [](const JointSetup& joint) {
    return joint.measured.series[Quantity::Position].withoutMissing();
  });
  return positions;
}

std::optional<Tool> armToolOf(const Experiment& log) {
  constexpr std::ptrdiff_t minArmJoints = 4;
  if (log.fittings.tool) {
    return log.fittings.tool;
  }
  const Tool tool{guessToolFrame(*log.mechanism)};
  if (tool.frame.empty()) {
    return std::nullopt;
  }
  const Kinematics kinematics(*log.mechanism, tool);
  const std::ptrdiff_t carriers = std::ranges::count_if(log.joints, [&](const JointSetup& joint) {
    return kinematics.carriesTool(log.mechanism->joint(joint.name));
  });
  return carriers >= std::clamp<std::ptrdiff_t>(std::ssize(log.joints) / 2 + 1, 2, minArmJoints)
             ? std::optional(tool)
             : std::nullopt;
}

std::optional<ToolSurvey> surveyTool(const std::vector<Experiment>& logs,
                                     const std::vector<JointSurvey>& joints) {
  const Experiment& first = logs.front();
  if (!first.fittings.tool) {
    return std::nullopt;
  }
  double total = 0.0;
  for (const Experiment& log : logs) {
    total += log.end - log.start;
  }
  const double period = std::max(total / maxPoses, joints.front().period);
  ToolPlaces places(first);
  ToolSurvey survey{first.fittings.tool->frame};
  std::vector<Pass> passes;
  double compliance = 0.0;
  for (std::size_t i = 0; i < logs.size(); ++i) {
    const Experiment log = withSignals(logs[i]);
    const std::vector<Series> measured = measuredPositionsOf(log);
    std::vector<Series> commanded;
    std::ranges::transform(log.joints, std::back_inserter(commanded), [](const JointSetup& joint) {
      return joint.reference.series[Quantity::Position];
    });
    for (int sample = 0; sample * period <= log.end - log.start; ++sample) {
      const double time = log.start + sample * period;
      const double wanted = places.at(commanded, time).z;
      const double height = places.at(measured, time).z;
      passes.push_back({height, {i, time}});
      survey.lag += std::pow(wanted - height, 2);
      compliance += verticalComplianceOf(places.kinematics(), joints);
    }
  }
  const auto count = static_cast<double>(passes.size());
  std::ranges::stable_sort(passes, {}, &Pass::height);
  survey.lag = std::max(std::sqrt(survey.lag / count), minLag);
  survey.lowest = passes[static_cast<std::size_t>(lowQuantile * count)].height;
  survey.stiffness = count / compliance;
  survey.dips = dipsAmong(passes);
  const auto carrier = std::ranges::find_if(
      joints, [&](const JointSurvey& joint) { return places.kinematics().movesTool(joint.info); });
  survey.joint = static_cast<std::size_t>(carrier - joints.begin());
  const bool rises = passes.back().height - passes.front().height > minLag;
  return carrier == joints.end() || !rises ? std::nullopt : std::optional(survey);
}

}  // namespace twinbench
