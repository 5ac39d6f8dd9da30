#include "ui/document/live_feed.h"

#include <algorithm>
#include <utility>

namespace twinbench {
namespace {

/// Old samples are dropped in batches of about an eighth, so that each is moved only a few times.
void appendAndTrim(Trace& trace, const Trace& chunk) {
  if (chunk.size() == 0) {
    return;
  }
  trace.append(chunk);
  const std::size_t size = trace.size();
  const std::size_t maxSamples = LiveFeed::maxBytes / (sizeof(double) * trace.channels.size());
  const std::size_t old = trace.indexAt(trace.time().back() - LiveFeed::span);
  if (size > maxSamples || old > size / 8) {
    const std::size_t dropped = std::max(old, size > maxSamples ? size - maxSamples * 7 / 8 : 0);
    for (Channel& channel : trace.channels) {
      channel.values = {channel.values.begin() + static_cast<std::ptrdiff_t>(dropped), channel.values.end()};
    }
  }
}

void addEvent(std::deque<LiveFeed::Entry>& entries, const LiveEvent& event) {
  const auto isBursty = [](const LiveFeed::Entry& entry) {
    return entry.latest.kind == LiveEvent::Kind::Overrun || entry.latest.kind == LiveEvent::Kind::Dropped;
  };
  if (!entries.empty() && isBursty(entries.back()) && entries.back().latest.kind == event.kind) {
    entries.back() = {event, entries.back().count + 1};
    return;
  }
  if (entries.size() == LiveFeed::maxEvents) {
    const auto bursty = std::ranges::find_if(entries, isBursty);
    entries.erase(bursty != entries.end() ? bursty : entries.begin());
  }
  entries.push_back({event});
}

}  // namespace

void LiveFeed::take(const LiveUpdate& update) {
  appendAndTrim(twin, update.twin);
  appendAndTrim(rig, update.rig);
  for (const LiveEvent& event : update.events) {
    addEvent(events, event);
    if (event.kind == LiveEvent::Kind::Alarm) {
      alarm = event;
    }
    if (event.kind == LiveEvent::Kind::Prediction) {
      prediction = event;
    }
    if (event.kind == LiveEvent::Kind::Stop) {
      stop = event;
    }
    if (event.kind == LiveEvent::Kind::Watchdog) {
      watchdog = event;
    }
    if (event.kind == LiveEvent::Kind::Storage) {
      storage = event;
    }
  }
  eventCount += std::ssize(update.events);
  status = update.status;
  time = update.time;
  isAlarmed = update.isAlarmed;
  isBlind = update.isBlind;
  isDone = update.isDone;
}

void LiveFeed::takeOver(LiveFeed& inbox) {
  appendAndTrim(twin, std::exchange(inbox.twin, {}));
  appendAndTrim(rig, std::exchange(inbox.rig, {}));
  LiveFeed merged = inbox;
  merged.twin = std::move(twin);
  merged.rig = std::move(rig);
  *this = std::move(merged);
}

std::optional<double> latestOf(const Trace& trace, std::string_view channel, double since) {
  const Channel* found = trace.find(channel);
  for (std::size_t end = trace.size(); found != nullptr && end > 0 && trace.time()[end - 1] >= since; --end) {
    if (!std::isnan(found->values[end - 1])) {
      return found->values[end - 1];
    }
  }
  return std::nullopt;
}

}  // namespace twinbench
