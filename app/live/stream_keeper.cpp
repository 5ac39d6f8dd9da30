#include "app/live/stream_keeper.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/live/session_summary.h"
#include "core/base/text.h"

namespace twinbench {

StreamKeeper::StreamKeeper(const ExperimentBundle& bundle, const LiveOptions& options)
    : options_(options),
      name_(sessionName(bundle, "shadowed")),
      bundle_(bundle),
      record_(options.record),
      part_(bundle),
      empty_{{{"time", "s"}}} {
  for (const JointSpec& joint : bundle.spec.joints) {
    for (const Signal signal : measuredSignals) {
      empty_.channels.push_back(
          {channelName(joint.name, nameOf(signal)), std::string(unitOf(signal).on(bundle.motionOf(joint)))});
    }
  }
  measured_ = empty_;
}

void StreamKeeper::takeMessage(std::string json) {
  if (!options_.record.empty()) {
    std::ranges::replace_if(
        json, [](char letter) { return letter == '\n' || letter == '\r' || letter == '\0'; }, ' ');
    messages_.append(json).append("\n");
  }
}

void StreamKeeper::takeFrame(const Frame& frame, double gap) {
  if (gap > 0 && !last_.joints.empty()) {
    Frame blank{frame.time - gap / 2, std::vector<JointSignals>(frame.joints.size())};
    for (std::size_t joint = 0; joint < blank.joints.size(); ++joint) {
      blank.joints[joint].setCommand(last_.joints[joint].command());
    }
    add(blank);
  }
  add(frame);
  last_ = frame;
}

void StreamKeeper::add(const Frame& frame) {
  if (!options_.project.empty()) {
    part_.append(frame);
  }
  auto channel = measured_.channels.begin();
  channel->values.push_back(frame.time);
  for (const JointSignals& joint : frame.joints) {
    for (const Signal signal : measuredSignals) {
      (++channel)->values.push_back(joint[signal]);
    }
  }
}

std::function<void()> StreamKeeper::takeWriting(bool synthetic, bool isLast) {
  std::shared_ptr<const SignalLog> whole;
  if (part_.rows() > 1 && (isLast || part_.size() >= options_.partSize || part_.span() > longestRun / 2)) {
    whole = std::make_shared<const SignalLog>(std::exchange(part_, SignalLog(bundle_)));
  }
  return [this, whole, synthetic, isLast, messages = std::exchange(messages_, {})] {
    if (whole) {
      Project project(options_.project, Project::Open::Existing);
      const std::string name =
          isLast && experiments_.empty() ? name_ : fmt::format("{}, part {}", name_, experiments_.size() + 1);
      experiments_.push_back(unusedName(name, namesOf(project.items(FileRole::Experiment))));
      project.saveExperiment(whole->experiment(experiments_.back(), synthetic).snapshot());
    }
    record_.append(messages);
  };
}

}  // namespace twinbench
