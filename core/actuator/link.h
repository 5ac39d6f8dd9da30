#pragma once

#include "core/base/fields.h"

namespace twinbench {

/// The bus that brings the reference to the firmware. It lies outside the loop, and so outside the kernel:
/// `CommandStream` applies it.
struct Link {
  double delay = 0.0;
  double jitter = 0.0;
  double loss = 0.0;

  static constexpr auto fields() {
    return std::tuple{
        field(&Link::delay, {"delay", "Delay", unit::time, atLeast(0).upTo(100),
                             "How late each command reaches the firmware.", 5e-3, FixedInRun}),
        field(&Link::jitter, {"jitter", "Jitter", unit::time, atLeast(0).upTo(100),
                              "Each command is later still, by an even draw up to this.", 2e-3, FixedInRun}),
        field(&Link::loss, {"loss", "Lost share", unit::none, atLeast(0).upTo(0.99),
                            "The chance that a command never arrives.", 0.05, FixedInRun}),
    };
  }

  bool operator==(const Link&) const = default;
};

}  // namespace twinbench
