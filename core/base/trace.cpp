#include "core/base/trace.h"

#include <algorithm>

#include "core/base/series.h"

namespace twinbench {

const Channel* Trace::find(std::string_view name) const {
  const auto found = std::find_if(channels.begin(), channels.end(),
                                  [&](const Channel& channel) { return channel.name == name; });
  return found == channels.end() ? nullptr : &*found;
}

std::size_t Trace::indexAt(double at) const {
  return std::max<std::size_t>(samplesUpTo(time(), at), 1) - 1;
}

void Trace::append(const Trace& chunk, std::size_t first, std::size_t end, std::size_t stride) {
  for (std::size_t i = 0; i < chunk.channels.size(); ++i) {
    const Channel& from = chunk.channels[i];
    std::vector<double>& values =
        (i < channels.size() ? channels[i] : channels.emplace_back(Channel{from.name, from.unit})).values;
    if (stride == 1) {
      values.insert(values.end(), from.values.data() + first, from.values.data() + end);
      continue;
    }
    for (std::size_t sample = first; sample < end; sample += stride) {
      values.push_back(from.values[sample]);
    }
  }
}

void Thinner::take(const Trace& chunk, Trace& kept) {
  kept.append(chunk, (stride_ - seen_ % stride_) % stride_, chunk.size(), stride_);
  seen_ += chunk.size();
}

void Thinner::takeExtremes(const Trace& chunk, Trace& kept) const {
  kept.append(chunk, 0, stride_ == 1 ? chunk.size() : 0);
  for (std::size_t i = 0; stride_ > 1 && i < chunk.channels.size(); ++i) {
    const std::vector<double>& values = chunk.channels[i].values;
    for (auto from = values.begin(); from != values.end();) {
      const auto end = from + std::min(2 * static_cast<std::ptrdiff_t>(stride_), values.end() - from);
      const auto [lowest, highest] = std::minmax_element(from, end);
      kept.channels[i].values.insert(kept.channels[i].values.end(),
                                     {*std::min(lowest, highest), *std::max(lowest, highest)});
      from = end;
    }
  }
}

}  // namespace twinbench
