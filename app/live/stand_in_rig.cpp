#include <fmt/core.h>

#include <algorithm>

#include "app/live/journal.h"
#include "app/live/metronome.h"
#include "app/live/session_summary.h"
#include "core/actuator/parts/noise.h"
#include "core/base/text.h"
#include "storage/resolve/resolve.h"

namespace twinbench {
namespace {

constexpr double greetingPeriod = 0.1;  // s
constexpr int maxGreetings = 50;
constexpr int doneMessages = 3;  // One may be lost.

Experiment planOf(const ExperimentBundle& bundle) {
  Experiment plan = resolve(bundle);
  if (plan.start != 0) {
    throw InputError(
        "a stand-in rig plays an experiment from time zero; leave out simulation.start_at_window");
  }
  plan.recordRate = 1;
  return plan;
}

class StandInRig {
 public:
  StandInRig(const ExperimentBundle& bundle, Wire& wire, Endpoint shadow, const LiveOptions& options,
             const SyntheticOptions& telemetry)
      : wire_(wire),
        shadow_(std::move(shadow)),
        options_(options),
        telemetry_(telemetry),
        plan_(planOf(bundle)),
        rate_(std::min(options.connection.rate.value_or(bundle.spec.simulation.referenceRate), maxWallRate)),
        journal_(options),
        plant_(plan_, rate_, options.connection.watchdog, options.connection.faults, journal_.sink()),
        mailbox_(wire, options.key, Seal::Role::Caller,
                 [this](const std::string& text) {
                   journal_.addEvent({plant_.time(), LiveEvent::Kind::Dropped, text});
                 }),
        noise_(noiseState(telemetry.seed, 0)) {}

  StudyResult run() {
    const Mailbox::Handler handle = std::bind_front(&StandInRig::take, this);
    greet(handle);
    Metronome metronome(wire_, rate_, journal_.sink());
    const std::int64_t stride = std::max<std::int64_t>(1, std::llround(rate_ / telemetry_.rate));
    const double end = std::isinf(options_.duration) ? plan_.end : options_.duration;
    for (std::int64_t period = 0;
         !journal_.isEnding() && plant_.time() <= end + timeTolerance && !plant_.run().hasFailed();) {
      const bool begins = metronome.awaitPeriod(mailbox_, handle);
      if (stop_) {
        break;
      }
      if (begins) {
        step(period++ % stride == 0);
        metronome.endPeriod();
      }
      if (journal_.isDue(wire_.now())) {
        journal_.publish({plant_.time(), plant_.run().takeChunk()});
      }
    }
    return conclude();
  }

 private:
  void greet(const Mailbox::Handler& handle) {
    for (int tries = 0; !mailbox_.isGreeted() && !journal_.isEnding(); ++tries) {
      if (tries == maxGreetings) {
        throw WorkError(
            fmt::format("{} does not answer. Start the shadow first, with the same key", shadow_.text()));
      }
      mailbox_.send(shadow_, "{}");
      mailbox_.poll(wire_.now() + greetingPeriod, handle);
    }
  }

  std::optional<Refusal> take(const Message& message) {
    const auto flag = std::ranges::find(message.fields, "stop", &MessageField::path);
    if (flag == message.fields.end() || flag->value != 1) {
      return Refusal{Refusal::Cause::Malformed, "it is no stop message"};
    }
    const auto reason = std::ranges::find(message.fields, "reason", &MessageField::path);
    stop_ = stop_.value_or(reason == message.fields.end() ? "" : reason->text);
    return std::nullopt;
  }

  void step(bool sends) {
    Frame frame = plant_.sensed();
    frame.time = plant_.time();
    for (std::size_t joint = 0; joint < frame.joints.size(); ++joint) {
      frame.joints[joint].setCommand(plannedCommand(plan_.joints[joint].reference, frame.time));
      plant_.command(joint, frame.joints[joint].command());
    }
    if (sends && !plant_.losesPacket()) {
      mailbox_.send(shadow_, telemetryOf(frame));
    }
    plant_.step();
  }

  std::string telemetryOf(Frame& frame) {
    MessageText message;
    message.number("time", frame.time);
    message.number("plan_time", frame.time);
    message.flag("synthetic", true);
    for (std::size_t i = 0; i < frame.joints.size(); ++i) {
      JointSignals& joint = frame.joints[i];
      for (const Quantity quantity : quantities) {
        joint[measurementOf(quantity)] += telemetry_.noise[quantity] * drawNoise(noise_);
      }
      joint[Signal::LoadCell] += telemetry_.noise[Quantity::Torque] * drawNoise(noise_);
      MessageText text = measurementsText(joint);
      for (const Signal signal : commandSignals) {
        if (joint.has(signal)) {
          text.number(nameOf(signal), joint[signal]);
        }
      }
      message.object(plan_.joints[i].name, text);
    }
    return message.json();
  }

  StudyResult conclude() {
    const std::string failure = plant_.run().outcome().failure;
    for (int sent = 0; sent < doneMessages && failure.empty() && mailbox_.isGreeted(); ++sent) {
      mailbox_.send(shadow_, R"({"done": true})");
    }
    journal_.close({plant_.time()});
    journal_.waitForReader();
    StudyResult result{.data = {{{"simulated_seconds"}, plant_.time()},
                                {{"stopped"}, stop_.has_value()},
                                {{"reason"}, stop_.value_or("")}},
                       .warnings = journal_.losses(),
                       .succeeded = failure.empty()};
    addUnique(result.warnings, plant_.run().outcome().warnings);
    addCounts(mailbox_, {{"overruns", "Overruns", journal_.count(LiveEvent::Kind::Overrun)}}, result);
    result.tables.clear();  // It gets no messages but a stop, so the counts are only for programs.
    result.summary =
        trim(stop_ ? fmt::format("The stand-in rig was told to stop, and did at {:.3f} s. {}", plant_.time(),
                                 *stop_)
                   : fmt::format("The stand-in rig played {:.1f} s. {}", plant_.time(), failure));
    return result;
  }

  Wire& wire_;
  Endpoint shadow_;
  const LiveOptions& options_;
  SyntheticOptions telemetry_;
  Experiment plan_;
  double rate_;
  Journal journal_;
  ServedPlant plant_;
  Mailbox mailbox_;
  double noise_;
  std::optional<std::string> stop_;  ///< The reason that the stop message gave.
};

}  // namespace

StudyResult standIn(const ExperimentBundle& bundle, Wire& wire, const Endpoint& shadow,
                    const LiveOptions& options, const SyntheticOptions& telemetry) {
  requireKeyBeyondLoopback(shadow, options.key);
  return std::make_unique<StandInRig>(bundle, wire, shadow, options, telemetry)->run();
}

}  // namespace twinbench
