#include "core/base/trace.h"

#include <algorithm>

namespace twinbench {

const Channel* Trace::find(std::string_view name) const {
  const auto found = std::find_if(channels.begin(), channels.end(),
                                  [&](const Channel& channel) { return channel.name == name; });
  return found == channels.end() ? nullptr : &*found;
}

std::size_t Trace::indexAt(double at) const {
  const auto next = std::upper_bound(time().begin(), time().end(), at);
  return next == time().begin() ? 0 : static_cast<std::size_t>(next - time().begin()) - 1;
}

void Trace::append(const Trace& chunk) {
  if (channels.empty()) {
    channels = chunk.channels;
    return;
  }
  for (std::size_t i = 0; i < channels.size(); ++i) {
    const std::vector<double>& more = chunk.channels[i].values;
    channels[i].values.insert(channels[i].values.end(), more.begin(), more.end());
  }
}

}  // namespace twinbench
