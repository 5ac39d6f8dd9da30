#include "core/analysis/difference.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace twinbench {

void TraceDifference::add(const TraceDifference& later) {
  identical = identical && later.identical;
  position = std::max(position, later.position);
  if (later.largest > largest) {
    largest = later.largest;
    channel = later.channel;
  }
}

TraceDifference compareTraces(const Trace& original, const Trace& repeat) {
  TraceDifference result{.identical = original.size() == repeat.size()};
  const std::size_t count = std::min(original.size(), repeat.size());
  for (const Channel& channel : original.channels) {
    const Channel* other = repeat.find(channel.name);
    if (other == nullptr) {
      result.identical = false;
      continue;
    }
    const bool isPosition = channel.name.ends_with(".position");
    for (std::size_t i = 0; i < count; ++i) {
      if (std::bit_cast<std::uint64_t>(channel.values[i]) == std::bit_cast<std::uint64_t>(other->values[i])) {
        continue;
      }
      result.identical = false;
      const double gap = std::abs(channel.values[i] - other->values[i]);
      if (isPosition) {
        result.position = std::max(result.position, gap);
      }
      if (gap > result.largest) {
        result.largest = gap;
        result.channel = channel.name;
      }
    }
  }
  return result;
}

}  // namespace twinbench
