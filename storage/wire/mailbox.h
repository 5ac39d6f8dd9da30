#pragma once

#include <functional>

#include "storage/wire/seal.h"
#include "storage/wire/wire.h"

namespace twinbench {

/// A datagram that is authentic, and a JSON object of finite numbers.
struct Message {
  std::string json;
  std::vector<MessageField> fields;
  Endpoint from;
  double arrived = 0.0;
};

/// Messages on a wire. Whatever is not one is counted and dropped, and gets no answer.
class Mailbox {
 public:
  /// It may refuse the message, and has then changed nothing.
  using Handler = std::function<std::optional<Refusal>(const Message&)>;
  /// Told of the first datagram that is dropped for each cause, in a sentence; and of the first few ways in
  /// which they are malformed.
  using DropReporter = std::function<void(const std::string&)>;

  /// What a NaN or an infinity does to its message. A command must be whole, whereas the rest of a rig's
  /// telemetry is still worth watching.
  enum class NonFinite { DropsIt, IsMissing };

  /// With an empty `key` nothing is authenticated. `wire` must outlive this.
  Mailbox(Wire& wire, const std::string& key, Seal::Role role, DropReporter reportDrop,
          NonFinite nonFinite = NonFinite::DropsIt);

  /// Deals with one datagram at most, so that a flood cannot keep its caller from a deadline. Returns whether
  /// there was one.
  bool poll(double deadline, const Handler& handle);
  void send(const Endpoint& to, std::string_view json);

  [[nodiscard]] bool isGreeted() const { return !seal_ || seal_->isGreeted(); }
  [[nodiscard]] std::int64_t accepted() const { return accepted_; }
  /// By `Refusal::Cause`.
  [[nodiscard]] const std::array<std::int64_t, Refusal::names.size()>& dropped() const { return dropped_; }

 private:
  std::optional<Refusal> deliver(Datagram& datagram, const Handler& handle);

  Wire& wire_;
  std::optional<Seal> seal_;
  DropReporter reportDrop_;
  NonFinite nonFinite_;
  std::int64_t accepted_ = 0;
  std::array<std::int64_t, Refusal::names.size()> dropped_{};
  std::vector<std::string> malformedReasons_;  ///< Each has been reported once.
};

}  // namespace twinbench
