#pragma once

#include <map>

#include "app/live/connection.h"
#include "storage/wire/mailbox.h"

namespace twinbench {

/// Only some joints have a load cell, or take their gains from their commands.
bool hasSignal(const ExperimentBundle& bundle, const std::string& joint, Signal signal);

/// Gives a rig's messages the meanings that a recording with the same keys would have. Keys are learnt as
/// they come, since each message may carry only some.
class TelemetryMap {
 public:
  struct Sample {
    RigFrame frame;  ///< In SI, and with no time yet.
    long double stamp = 0;
    double unit = 0.0;  ///< As `Resequencer::add` takes it.
  };

  /// `note` is told of what the user should know, once.
  TelemetryMap(const ExperimentBundle& bundle, const Connection& connection,
               std::function<void(const Finding&)> note);

  /// Nothing if the message has none of the signals.
  std::variant<std::monostate, Sample, Refusal> read(const Message& message);

  /// Unwraps the angles that wrap. Frames come in order of time.
  void unwrap(Frame& frame);

  /// The rig has said that it is a simulation.
  [[nodiscard]] bool isSynthetic() const { return synthetic_; }
  /// Some of the keys that have come, for a message about one that has not.
  [[nodiscard]] std::string keysSeen() const;

 private:
  struct Binding {
    std::size_t joint = 0;
    Signal signal = Signal::Position;
    std::string unit;
    std::vector<ChannelChoice> candidates;
    bool isBound = false;
    double factor = 1.0;
    ChannelChoice choice;
    double turn = 0.0;          ///< In SI; 0 if it is not unwrapped.
    bool isTurnStated = false;  ///< Any jump of over half a turn is then a wrap.
    std::string channel;
    double last = noValue;
    double lastStep = 0.0;
    double turns = 0.0;
  };

  static bool wraps(const Binding& binding, double step);
  void learn(const std::vector<MessageField>& fields);
  void bind(std::size_t index);
  void bindTime();
  const RecordedChannel* find(const std::string& name);
  void noteOnce(const Finding& finding);
  double valueFor(const Binding& binding, const MessageField& field);

  std::optional<ChannelChoice> timeChoice_;
  std::function<void(const Finding&)> note_;
  std::size_t jointCount_;
  std::vector<Binding> bindings_;
  Recording keys_;                                        ///< A channel for each, with no values.
  std::map<std::string, std::vector<std::size_t>> uses_;  ///< Each key's bindings.
  std::optional<std::string> timeKey_;
  double timeUnit_ = 0.0;
  bool usesArrival_ = false;
  bool synthetic_ = false;
  Warnings noted_;
};

}  // namespace twinbench
