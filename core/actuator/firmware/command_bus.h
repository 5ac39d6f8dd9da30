#pragma once

#include "core/base/fields.h"

namespace twinbench {

/// The bus that brings the reference to the firmware. It lies outside the loop, and so outside the kernel:
/// `CommandStream` applies it.
struct CommandBus {
  double delay = 0.0;
  double jitter = 0.0;
  double loss = 0.0;

  static constexpr auto fields() {
    return std::tuple{
        field(&CommandBus::delay, {"delay", "Command delay", unit::time, atLeast(0).upTo(100),
                                   "How late each command reaches the firmware.", 5e-3, FixedInRun})
            .alsoCalled("latency, dead time, lag"),
        field(&CommandBus::jitter,
              {"jitter", "Command jitter", unit::time, atLeast(0).upTo(100),
               "Each command is delayed further, by a uniform random time up to this value.", 2e-3,
               FixedInRun}),
        field(&CommandBus::loss, {"loss", "Packet loss", unit::none, atLeast(0).upTo(0.99),
                                  "The probability that a command never arrives.", 0.05, FixedInRun})
            .alsoCalled("dropout"),
    };
  }

  bool operator==(const CommandBus&) const = default;
};

}  // namespace twinbench
