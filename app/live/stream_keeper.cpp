#include "app/live/stream_keeper.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/live/session_summary.h"
#include "app/workflow/storing.h"
#include "core/base/text.h"

namespace twinbench {
namespace {

constexpr std::size_t maxPartsHeld = 3;
constexpr std::size_t maxMessageBytes = 200'000'000;

}  // namespace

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

void StreamKeeper::store(Journal& journal, bool synthetic, bool isLast) {
  if (journal.isWritingBehind() && !isLast) {
    dropIfFull(journal);
    return;
  }
  if (!messages_.empty()) {
    journal.store("The rest of the messages",
                  [this, messages = std::exchange(messages_, {})] { record_.append(messages); });
  }
  std::optional<Part> whole;
  if (part_.rows() > 1 &&
      (isLast || part_.size() >= options_.partSize || part_.span() > maxRunDuration / 2)) {
    ++parts_;
    whole = {isLast && parts_ == 1 ? name_ : fmt::format("{}, part {}", name_, parts_),
             std::make_shared<const SignalLog>(std::exchange(part_, SignalLog(bundle_)))};
  }
  if (whole || isLast) {
    journal.store("The stream", [this, &journal, whole, synthetic, isLast] {
      if (whole) {
        unsaved_.push_back(*whole);
      }
      saveParts(journal, synthetic, isLast);
    });
  }
}

void StreamKeeper::dropIfFull(Journal& journal) {
  if (part_.size() > maxPartsHeld * options_.partSize || messages_.size() > maxMessageBytes) {
    part_ = SignalLog(bundle_);
    messages_.clear();
    journal.reportLoss(
        notStored(fmt::format("The stream before {:.1f} s", last_.time), "the disk does not keep up"));
  }
}

/// A full disk or a locked project may recover, so a part that is refused is tried again with the next.
void StreamKeeper::saveParts(Journal& journal, bool synthetic, bool isLast) {
  for (; !unsaved_.empty(); unsaved_.pop_front()) {
    const Part& part = unsaved_.front();
    Warnings lost;
    const bool isSaved = tryToStore("The recording " + inQuotes(part.name), lost, [&] {
      Project project(options_.project, Project::Open::Existing);
      const std::string name = unusedName(part.name, namesOf(project.items(FileRole::Experiment)));
      project.saveExperiment(part.log->experiment(name, synthetic).snapshot());
      experiments_.push_back(name);
    });
    if (!isSaved && !isLast && unsaved_.size() <= maxPartsHeld) {
      journal.reportDelay(lost.front().text + " It will be tried again.");
      return;
    }
    if (!isSaved) {
      journal.reportLoss(lost.front());
    }
  }
}

}  // namespace twinbench
