#include "app/workflow/robot/log_mapping.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/workflow/experiment/mappings.h"
#include "app/workflow/robot/channel_words.h"
#include "app/workflow/robot/corrections.h"
#include "app/workflow/robot/logged_joints.h"
#include "app/workflow/robot/mapping_checks.h"
#include "core/analysis/log_start.h"
#include "core/base/text.h"
#include "storage/recording/headings.h"
#include "storage/recording/settings.h"
#include "storage/recording/signals/parts.h"
#include "storage/recording/signals/recorded_signals.h"

namespace twinbench {
namespace {

constexpr std::size_t maxFamiliesTried = 12;

/// Nothing unless the first two steps agree, and are each well above the noise.
std::optional<double> initialVelocityOf(const Series& position) {
  constexpr double minSignalToNoise = 6;
  if (position.size() < 3 || position.time[0] > timeTolerance || position.time[2] <= position.time[0]) {
    return std::nullopt;
  }
  const double first = position.value[1] - position.value[0];
  const double second = position.value[2] - position.value[1];
  const double smaller = std::min(std::abs(first), std::abs(second));
  return std::abs(second - first) < smaller && smaller > minSignalToNoise * noiseOf(position, 0)
             ? std::optional((3 * first - second) / (position.time[2] - position.time[0]))
             : std::nullopt;
}

std::vector<JointInfo> listedJointsOf(const Mechanism& mechanism, const JointOrder& order) {
  std::vector<JointInfo> joints;
  std::ranges::transform(order.listed, std::back_inserter(joints),
                         [&](const std::string& name) { return mechanism.joint(name); });
  return joints;
}

std::vector<std::string> signalNamesOf(const Recording& recording) {
  std::vector<std::string> names;
  for (const RecordedChannel* channel : channelsOf(recording)) {
    if (channel->labels.empty() && !mayBeClock(*channel)) {
      names.push_back(channel->name);
    }
  }
  return names;
}

class LogMapper {
 public:
  LogMapper(const Recording& recording, const std::string& file, const Mechanism& mechanism,
            const MappingRequest& request)
      : recording_(recording),
        request_(request),
        clock_(request.clock),
        joints_(listedJointsOf(mechanism, request.joints)),
        corrections_(request.corrections, joints_),
        families_(familiesIn(signalNamesOf(recording), request.joints)) {
    if (!clock_.time && !clock_.rate) {
      clock_ = guessClock(recording, *partsOf(recording).front(), file);
      clock_.where = request.clock.where;
      clock_.run = request.clock.run;
    }
  }

  LogMapping map() {
    auto [commanded, measured] = choosePair();
    dropDisabled(measured);
    LogMapping mapping{commanded.family.pattern, measured.family.pattern};
    const std::vector<Tracking> tracking = trackingOf(commanded, measured);
    for (std::size_t joint = 0; joint < joints_.size(); ++joint) {
      JointMapping& own =
          mapping.joints.emplace_back(JointMapping{joints_[joint].name,
                                                   {.clock = clock_},
                                                   {.clock = clock_},
                                                   gainOf(joint, namesStiffness, unit::stiffness),
                                                   gainOf(joint, namesDamping, unit::damping),
                                                   tracking[joint].error(),
                                                   initialVelocityOf(measured.series[joint])});
      own.commanded.channels[Quantity::Position] =
          corrections_.of(commanded.family.members[joint], joint, LogSide::Commanded);
      own.measured.channels[Quantity::Position] =
          corrections_.of(measured.family.members[joint], joint, LogSide::Measured);
      for (const ChannelFamily& family : families_) {
        if (namesEnable(family.pattern)) {
          own.commanded.enable = {family.members[joint]};
        } else if (const std::optional<Quantity> quantity = quantityNamed(family.pattern);
                   quantity && namesCommand(family.pattern) && !own.commanded.channels[*quantity]) {
          own.commanded.channels[*quantity] =
              corrections_.of(family.members[joint], joint, LogSide::Commanded, *quantity);
        }
      }
    }
    MappingCheck check = checkMapping(joints_, measured.family.members, commanded.series, measured.series);
    mapping.doubts = std::move(check.doubts);
    mapping.excusable = std::move(check.excusable);
    if (clock_.rate != request_.clock.rate || clock_.time != request_.clock.time) {
      mapping.doubts.push_back(Finding::note(
          "unit-inferred", "time",
          clock_.rate
              ? fmt::format("it has no clock, and is taken at the {:g} Hz that its name or a setting gives",
                            *clock_.rate)
              : "its clock states no unit, and is taken in " + clock_.time.value_or(ChannelChoice()).unit));
    }
    return mapping;
  }

 private:
  struct Positions {
    ChannelFamily family;
    std::vector<Series> series;
  };

  Series read(const ChannelChoice& choice, std::string_view siUnit) {
    if (!signals_) {
      signals_.emplace(recording_, clock_, ignored_);
    }
    return signals_->read(choice, siUnit).withoutMissing();
  }

  Positions positionsOf(const ChannelFamily& family, LogSide side) {
    Positions positions{family};
    for (std::size_t i = 0; i < joints_.size(); ++i) {
      positions.series.push_back(
          read(corrections_.of(family.members[i], i, side), unit::position.on(joints_[i].motion)));
    }
    return positions;
  }

  /// A joint whose drive is off follows no command.
  void dropDisabled(Positions& measured) {
    const auto family = std::ranges::find_if(families_, namesEnable, &ChannelFamily::pattern);
    for (std::size_t joint = 0; family != families_.end() && joint < joints_.size(); ++joint) {
      Series& position = measured.series[joint];
      const std::vector<double> enabled = heldValues(read({family->members[joint]}, ""), position.time, 1);
      for (std::size_t i = 0; i < enabled.size(); ++i) {
        position.value[i] = enabled[i] != 0 ? position.value[i] : std::nan("");
      }
      position = position.withoutMissing();
    }
  }

  /// The one that `pattern` gives, or else each that may be positions.
  std::vector<Positions> choicesFor(const std::string& pattern, LogSide side) {
    const char* option = side == LogSide::Commanded ? "--commanded" : "--measured";
    std::vector<Positions> choices;
    if (!pattern.empty()) {
      choices.push_back(
          positionsOf(locateErrors(fmt::format("{} {}", option, pattern),
                                   [&] { return familyOf(pattern, recording_, request_.joints); }),
                      side));
      return choices;
    }
    for (const ChannelFamily& family : families_) {
      const RecordedChannel& first = findChannel(recording_, family.members.front());
      if (quantityNamed(family.pattern) == Quantity::Position && choices.size() < maxFamiliesTried &&
          first.unreadable < first.values.size() &&
          (first.unit.empty() || isCountUnit(first.unit) ||
           isUnitOfKind(first.unit, unit::position.on(joints_.front().motion)))) {
        choices.push_back(positionsOf(family, side));
      }
    }
    return choices;
  }

  static std::vector<Tracking> trackingOf(const Positions& commanded, const Positions& measured,
                                          double delay = 0) {
    std::vector<Tracking> all;
    all.reserve(commanded.series.size());
    for (std::size_t joint = 0; joint < commanded.series.size(); ++joint) {
      all.emplace_back(commanded.series[joint], measured.series[joint], delay);
    }
    return all;
  }

  /// The tracking error over the motion's size.
  static double misfitOf(const Positions& commanded, const Positions& measured, double delay = 0) {
    double error = 0.0;
    double motion = 0.0;
    for (const Tracking& each : trackingOf(commanded, measured, delay)) {
      error += each.error();
      motion += std::sqrt(each.commandDeviation * each.positionDeviation);
    }
    return error > 0 && motion > 0 ? error / motion : unlimited;
  }

  std::pair<Positions, Positions> choosePair() {
    constexpr double usualDelay = 0.02;  // s
    std::vector<Positions> commands = choicesFor(request_.commanded, LogSide::Commanded);
    std::vector<Positions> measurements = choicesFor(request_.measured, LogSide::Measured);
    const auto isCommand = [](const Positions& each) { return namesCommand(each.family.pattern); };
    if (request_.commanded.empty() && std::ranges::any_of(commands, isCommand)) {
      std::erase_if(commands, std::not_fn(isCommand));
    }
    if (request_.measured.empty()) {
      std::erase_if(measurements, isCommand);
    }
    std::optional<std::pair<Positions, Positions>> best;
    double lowest = unlimited;
    for (const Positions& command : commands) {
      for (const Positions& measurement : measurements) {
        // With a delay, the error is lower the right way round.
        if (const double misfit = misfitOf(command, measurement, usualDelay);
            command.family.members != measurement.family.members && (misfit < lowest || !best)) {
          lowest = misfit;
          best = {command, measurement};
        }
      }
    }
    if (!best) {
      throw InputError(describeLack(commands.empty() || measurements.empty()));
    }
    return std::move(*best);
  }

  [[nodiscard]] std::string describeLack(bool lacksBoth) const {
    std::vector<std::string> patterns;
    std::ranges::transform(families_, std::back_inserter(patterns), &ChannelFamily::pattern);
    return fmt::format(
        "{} for the {} joints. {} Name them with --commanded and --measured, as in \"q_des[{{n}}]\" or "
        "\"{{joint}}/position\", and list the logged joints in their order with --joints",
        lacksBoth ? "no commanded and measured positions were found" : "only one set of positions was found",
        joints_.size(),
        patterns.empty()
            ? "No channels have the joints' names, and no numbered ones are as many as the joints."
            : "These have a channel for each: " + join(patterns) + '.');
  }

  /// The joint's own channel or setting, or else one for all joints.
  std::optional<LoggedGain> gainOf(std::size_t joint, bool (*namesGain)(std::string_view), const Unit& unit) {
    const auto memberAmong = [&](const std::vector<ChannelFamily>& families, std::vector<std::string> names) {
      const auto family = std::ranges::find_if(families, namesGain, &ChannelFamily::pattern);
      std::erase_if(names, std::not_fn(namesGain));
      if (family != families.end()) {
        return family->members[joint];
      }
      return names.size() == 1 ? names.front() : "";
    };
    std::vector<std::string> channels;
    std::ranges::transform(channelsOf(recording_), std::back_inserter(channels), &RecordedChannel::name);
    if (const std::string channel = memberAmong(families_, channels); !channel.empty()) {
      const std::vector<double> sent = read({channel}, unit.on(joints_[joint].motion)).value;
      const bool isSteady = !sent.empty() && std::ranges::min(sent) == std::ranges::max(sent);
      return LoggedGain{channel, isSteady ? std::optional(sent.front()) : std::nullopt};
    }
    std::vector<std::string> settings = namesOf(recording_.settings);
    std::erase_if(settings, std::not_fn(namesGain));
    const std::string name = memberAmong(familiesIn(settings, request_.joints), settings);
    const Setting* setting = name.empty() ? nullptr : lookUpSetting(recording_.settings, name);
    if (setting == nullptr || !setting->value) {
      return std::nullopt;
    }
    const double factor =
        setting->unit.empty() ? 1 : conversionFactor(setting->unit, unit.on(joints_[joint].motion));
    return LoggedGain{name, factor * setting->value.value_or(0)};
  }

  const Recording& recording_;
  const MappingRequest& request_;
  RecordingClock clock_;
  std::vector<JointInfo> joints_;
  Corrections corrections_;
  std::vector<ChannelFamily> families_;
  Warnings ignored_;  ///< The experiment's own reading reports them.
  std::optional<RecordedSignals> signals_;
};

}  // namespace

LogMapping mapLog(const Recording& recording, const std::string& file, const Mechanism& mechanism,
                  const MappingRequest& request) {
  MappingRequest narrowed = request;
  narrowed.joints = loggedJoints(recording, signalNamesOf(recording), mechanism, request);
  LogMapping mapping = LogMapper(recording, file, mechanism, narrowed).map();
  std::ranges::copy_if(
      request.joints.listed, std::back_inserter(mapping.unlogged),
      [&](const std::string& joint) { return std::ranges::count(narrowed.joints.listed, joint) == 0; });
  if (!mapping.unlogged.empty()) {
    mapping.doubts.push_back(Finding::note(
        "not-logged", "joints",
        "these joints lack a commanded or a measured position, and are locked: " + join(mapping.unlogged)));
  }
  return mapping;
}

}  // namespace twinbench
