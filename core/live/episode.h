#pragma once

#include <utility>

#include "core/base/parameter.h"

namespace twinbench {

/// Tells when something begins to happen, so that a joint that bounces on a limit is reported once.
class Episode {
 public:
  /// `time` never decreases.
  bool begins(double time, bool happens) { return happens && time - std::exchange(last_, time) > pause; }

 private:
  static constexpr double pause = 0.5;  // s without it, after which it is reported again.

  double last_ = -unlimited;
};

}  // namespace twinbench
