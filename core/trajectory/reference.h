#pragma once

#include <cstddef>

#include "core/base/quantity.h"
#include "core/base/series.h"

namespace twinbench {

/// What is streamed to one joint. No value is missing. An empty signal is zero, and an empty `enable` is on.
struct Reference {
  PerQuantity<Series> series;
  Series enable;
};

}  // namespace twinbench
