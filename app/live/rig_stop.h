#pragma once

#include "core/live/live_event.h"
#include "storage/wire/mailbox.h"

namespace twinbench {

/// Tells a rig to stop. A datagram can be lost, and a rig that is not heard may still hear, so the message is
/// sent again and again.
class RigStop {
 public:
  /// `mailbox` must outlive this.
  explicit RigStop(Mailbox& mailbox) : mailbox_(mailbox) {}

  [[nodiscard]] bool isRaised() const { return !message_.empty(); }
  /// Sends the stop at once. `now` is on the wall clock.
  void raise(const Endpoint& to, const LiveEvent& reason, double now);
  void withdraw() { message_.clear(); }
  /// Sends the stop again, if it is raised and that is due.
  void repeat(const Endpoint& to, double now);
  /// Sends a raised stop a few times at once, as the session ends.
  void repeatFinally(const Endpoint& to);

 private:
  Mailbox& mailbox_;
  std::string message_;
  double due_ = 0.0;
};

}  // namespace twinbench
