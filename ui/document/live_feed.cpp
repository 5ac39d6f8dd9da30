#include "ui/document/live_feed.h"

#include <algorithm>
#include <utility>

namespace twinbench {
namespace {

/// Old samples go in batches, so that each is moved only a few times.
void roll(Trace& trace, const Trace& chunk) {
  if (chunk.size() == 0) {
    return;
  }
  trace.append(chunk);
  const std::size_t size = trace.size();
  const std::size_t most = LiveFeed::maxBytes / (sizeof(double) * trace.channels.size());
  const std::size_t old = trace.indexAt(trace.time().back() - LiveFeed::span);
  if (size > most || old > size / 8) {
    const std::size_t dropped = std::max(old, size > most ? size - most * 7 / 8 : 0);
    for (Channel& channel : trace.channels) {
      channel.values = {channel.values.begin() + static_cast<std::ptrdiff_t>(dropped), channel.values.end()};
    }
  }
}

void list(std::deque<LiveFeed::Entry>& entries, const LiveEvent& event) {
  const auto floods = [](const LiveFeed::Entry& entry) {
    return entry.latest.kind == LiveEvent::Kind::Overrun || entry.latest.kind == LiveEvent::Kind::Dropped;
  };
  if (!entries.empty() && floods(entries.back()) && entries.back().latest.kind == event.kind) {
    entries.back() = {event, entries.back().count + 1};
    return;
  }
  if (entries.size() == LiveFeed::maxEvents) {
    const auto flood = std::ranges::find_if(entries, floods);
    entries.erase(flood != entries.end() ? flood : entries.begin());
  }
  entries.push_back({event});
}

}  // namespace

void LiveFeed::take(const LiveUpdate& update) {
  roll(twin, update.twin);
  roll(rig, update.rig);
  for (const LiveEvent& event : update.events) {
    list(events, event);
    alarm = event.kind == LiveEvent::Kind::Alarm ? event : alarm;
    prediction = event.kind == LiveEvent::Kind::Prediction ? event : prediction;
    stop = event.kind == LiveEvent::Kind::Stop ? event : stop;
    watchdog = event.kind == LiveEvent::Kind::Watchdog ? event : watchdog;
    storage = event.kind == LiveEvent::Kind::Storage ? event : storage;
  }
  eventCount += std::ssize(update.events);
  status = update.status;
  time = update.time;
  isAlarmed = update.isAlarmed;
  isBlind = update.isBlind;
  isDone = update.isDone;
}

void LiveFeed::takeOver(LiveFeed& inbox) {
  roll(twin, std::exchange(inbox.twin, {}));
  roll(rig, std::exchange(inbox.rig, {}));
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
