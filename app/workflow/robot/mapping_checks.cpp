#include "app/workflow/robot/mapping_checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/base/statistics.h"
#include "core/base/text.h"

namespace twinbench {
namespace {

// Heuristics. A soft servo under load may lag and sag a good deal, so only gross faults count.
constexpr double minCommandMotion = 0.01;  // rad or m of standard deviation; less says nothing.
constexpr double clearCorrelation = 0.7;
constexpr double maxScaleFactor = 5;
constexpr double maxZeroOffset = 0.5;     // rad or m
constexpr double maxErrorOverOthers = 3;  // Of the error from its own command, over that from another's.
constexpr double maxTrackingError = 1.2;  // rad
constexpr double maxDeadBand =
    0.15;  // rad or m from its command, at which friction or a table may hold a joint.
constexpr double copyTolerance = 1e-5;
constexpr double limitMargin = 0.1;  // Of the joint's range.

struct Doubt {
  std::string text;
  bool isExcusable = false;
};

/// Whether a servo's usual lag may be a quarter of its period or more, so that the joint hardly resembles it.
bool isFast(const Series& command) {
  return std::ranges::any_of(std::array{0.025, 0.05, 0.1, 0.2},  // s
                             [&](double lag) { return Tracking(command, command, lag).correlation() < 0; });
}

Doubt doubtFromCommands(std::size_t joint, const std::vector<JointInfo>& joints,
                        const std::vector<Series>& commands, const Series& position) {
  const Tracking own(commands[joint], position);
  const bool moves = own.commandDeviation > minCommandMotion;
  const double scale = own.positionDeviation / own.commandDeviation;
  const bool isNear = own.error() < maxDeadBand;
  const auto isExcusable = [&] { return isNear || isFast(commands[joint]); };
  for (std::size_t other = 0; other < joints.size(); ++other) {
    // A joint that sags a little may rest at another's command by chance.
    const Tracking crossed(commands[other], position);
    if (own.error() > minCommandMotion && own.error() > maxErrorOverOthers * crossed.error() &&
        (!isNear || crossed.correlation() > clearCorrelation) && own.correlation() < clearCorrelation) {
      return {
          fmt::format("follows the command of {} and not its own, so the order is wrong", joints[other].name),
          isExcusable()};
    }
  }
  if (moves && own.correlation() < -clearCorrelation) {
    return {"moves against its command, so one of the two has the wrong sign", isExcusable()};
  }
  if (moves && own.error() < copyTolerance * own.commandDeviation) {
    return {"is a copy of its command, and so no measurement"};
  }
  const bool isSmall = moves && scale < 1 / maxScaleFactor;
  if (isSmall || (scale > maxScaleFactor && own.correlation() > clearCorrelation &&
                  own.positionDeviation > minCommandMotion)) {
    return {
        fmt::format(
            "moves {:.3g} times as far as its command, so {}, or one of the two has the wrong unit or scale",
            scale, isSmall && isNear ? "friction holds it" : "it is stuck"),
        isSmall && isExcusable()};
  }
  if (std::abs(own.offset) > std::max(maxZeroOffset, own.positionDeviation)) {
    return {fmt::format("stays {} from its command, so the two have different zeros",
                        formatQuantity(own.offset, unit::position.on(joints[joint].motion), 3))};
  }
  if (joints[joint].motion == Motion::Rotary && own.error() > maxTrackingError) {
    return {fmt::format("is {:.3g} rad from its command, as an RMS, so both may be in degrees", own.error())};
  }
  return {};
}

std::string doubtFromLimits(const JointInfo& joint, const Series& position) {
  constexpr double tail = 0.02;
  const double low = quantileOf(position.value, tail);
  const double high = quantileOf(position.value, 1 - tail);
  const double margin = limitMargin * (joint.high - joint.low);
  const auto fits = [&](double factor) {
    return std::min(factor * low, factor * high) >= joint.low - margin &&
           std::max(factor * low, factor * high) <= joint.high + margin;
  };
  if (fits(1)) {
    return {};
  }
  std::string cause = "its place in the order, or its zero, may be wrong";
  if (fits(-1)) {
    cause = "its sign, or its place in the order, may be wrong";
  } else if (joint.motion == Motion::Rotary && std::max(-low, high) > 2 * std::numbers::pi &&
             fits(std::numbers::pi / 180)) {
    cause = "it may be in degrees";
  }
  return fmt::format("runs from {:.3g} to {:.3g}, and the model's limits are {:.3g} and {:.3g}: {}", low,
                     high, joint.low, joint.high, cause);
}

}  // namespace

Tracking::Tracking(const Series& command, const Series& position, double delay) {
  constexpr std::size_t maxSamples = 2000;
  if (command.empty() || position.size() < 2) {
    return;
  }
  std::vector<double> sent;
  std::vector<double> reached;
  for (std::size_t i = 0; i < position.size(); i += position.size() / maxSamples + 1) {
    sent.push_back(heldValue(command, position.time[i] - delay, command.value.front()));
    reached.push_back(position.value[i]);
  }
  const double meanSent = meanOf(sent);
  offset = meanOf(reached) - meanSent;
  commandDeviation = deviationOf(sent);
  positionDeviation = deviationOf(reached);
  for (std::size_t i = 0; i < sent.size(); ++i) {
    covariance +=
        (sent[i] - meanSent) * (reached[i] - meanSent - offset) / static_cast<double>(sent.size() - 1);
  }
}

double Tracking::error() const {
  return std::sqrt(std::max(
      std::pow(offset, 2) + std::pow(commandDeviation, 2) + std::pow(positionDeviation, 2) - 2 * covariance,
      0.0));
}

double Tracking::correlation() const {
  return covariance == 0 ? 0.0 : covariance / (commandDeviation * positionDeviation);
}

MappingCheck checkMapping(const std::vector<JointInfo>& joints, const std::vector<std::string>& channels,
                          const std::vector<Series>& commands, const std::vector<Series>& positions) {
  MappingCheck check;
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    const std::string& name = joints[joint].name;
    Doubt doubt = doubtFromCommands(joint, joints, commands, positions[joint]);
    if (doubt.text.empty() && !positions[joint].empty()) {
      doubt.text = doubtFromLimits(joints[joint], positions[joint]);
    }
    if (!doubt.text.empty()) {
      check.doubts.push_back(
          Finding::error("doubtful-mapping", name,
                         fmt::format("{}, as {}, {}.", inQuotes(channels[joint]), name, doubt.text)));
    }
    if (doubt.isExcusable) {
      check.excusable.insert(name);
    }
  }
  return check;
}

}  // namespace twinbench
