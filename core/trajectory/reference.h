#pragma once

#include <cstddef>

#include "core/base/quantity.h"
#include "core/base/series.h"

namespace twinbench {

/// What is streamed to one joint. No value is missing. An empty signal is zero, and an empty `enable` is on.
struct Reference {
  PerQuantity<Series> series;
  Series enable;
  Series disturbance;  ///< Added to the demanded torque.
  Series load;         ///< On the joint, from outside.
  Series stiffness;    ///< Gains that are sent with the commands. If empty, the firmware has its own.
  Series damping;
  double period = 0.0;  ///< s after which a value that has not changed is sent again; 0 if it never is.
};

}  // namespace twinbench
