#include "core/analysis/difference.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace twinbench {

void TraceDifference::add(const TraceDifference& later) {
  identical = identical && later.identical;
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
    for (std::size_t i = 0; i < count; ++i) {
      if (std::bit_cast<std::uint64_t>(channel.values[i]) == std::bit_cast<std::uint64_t>(other->values[i])) {
        continue;
      }
      result.identical = false;
      if (const double gap = std::abs(channel.values[i] - other->values[i]); gap > result.largest) {
        result.largest = gap;
        result.channel = channel.name;
      }
    }
  }
  return result;
}

}  // namespace twinbench
