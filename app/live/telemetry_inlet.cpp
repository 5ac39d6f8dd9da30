#include "app/live/telemetry_inlet.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace twinbench {
namespace {

bool saysDone(const Message& message) {
  const auto flag = std::ranges::find(message.fields, "done", &MessageField::path);
  return flag != message.fields.end() && flag->value == 1;
}

}  // namespace

TelemetryInlet::TelemetryInlet(const ExperimentBundle& bundle, Wire& wire, const LiveOptions& options,
                               Sinks sinks)
    : wire_(wire),
      sinks_(std::move(sinks)),
      timeout_(options.connection.times.timeout),
      mailbox_(
          wire, options.key, Seal::Role::Listener,
          [this](const std::string& text) {
            sinks_.onEvent({time_, LiveEvent::Kind::Dropped, text});
          },
          Mailbox::NonFinite::IsMissing),
      map_(bundle, options.connection, sinks_.note),
      order_(options.connection.times.wait, sinks_.onEvent),
      stream_(timeout_, options.connection.times.wait) {}

void TelemetryInlet::listen(double wait, double turn) {
  const Mailbox::Handler handle = std::bind_front(&TelemetryInlet::take, this);
  bool more = mailbox_.poll(wire_.now() + wait, handle);
  if (more) {
    lastDatagram_ = wire_.now();
  }
  for (const double until = wire_.now() + turn; more && wire_.now() < until;) {
    more = mailbox_.poll(-unlimited, handle);
  }
}

std::optional<Refusal> TelemetryInlet::take(const Message& message) {
  auto read = map_.read(message);
  if (!std::holds_alternative<std::monostate>(read)) {
    rig_ = std::holds_alternative<Refusal>(read) ? rig_.value_or(message.from) : message.from;
    stream_.hear(message.arrived);
  }
  if (saysDone(message)) {
    stream_.hearDone(message.arrived);
  } else {
    firstHeard_ = std::min(firstHeard_, message.arrived);
  }
  if (const Refusal* refusal = std::get_if<Refusal>(&read)) {
    return *refusal;
  }
  if (auto* sample = std::get_if<TelemetryMap::Sample>(&read)) {
    lastSample_ = message.arrived;
    order_.add(sample->stamp, sample->unit, message.arrived, std::move(sample->frame));
  }
  sinks_.record(message.json);
  return std::nullopt;
}

std::string_view TelemetryInlet::whyStalled(bool isBusy) const {
  const double recently = checked_ - timeout_ / 2;
  if (isBusy) {
    return "the twin does not keep up with the rig";
  }
  if (lastSample_ > recently) {
    return "the rig's stamps do not keep time. Its clock may be frozen, or shadow.time may have the wrong "
           "key or unit";
  }
  return lastDatagram_ > recently ? "what comes is dropped, or has none of the signals"
                                  : "the rig has fallen silent, and has not said that it is done";
}

std::optional<TelemetryInlet::Next> TelemetryInlet::next(bool all) {
  std::optional<RigFrame> frame = order_.next(all ? unlimited : wire_.now());
  if (!frame) {
    return std::nullopt;
  }
  time_ = frame->time;
  map_.unwrap(*frame);
  const bool resumes = stream_.follow(*frame);
  return Next{std::move(*frame), resumes};
}

bool TelemetryInlet::check(bool isBusy) {
  checked_ = wire_.now();
  const bool changes = stream_.changesAt(checked_);
  if (changes && isStalled()) {
    sinks_.onEvent(
        {time_, LiveEvent::Kind::Alarm,
         fmt::format("The shadow has been unable to watch for {:g} s: {}.", timeout_, whyStalled(isBusy))});
  } else if (changes && !isDone()) {
    sinks_.onEvent({time_, LiveEvent::Kind::Note, "The shadow follows the rig again."});
  }
  if (std::exchange(wasDone_, isDone()) != isDone()) {
    sinks_.onEvent({time_, LiveEvent::Kind::Note,
                    isDone() ? "The rig has said that it is done." : "The rig has begun again."});
  }
  return changes && isStalled();
}

double TelemetryInlet::elapsed() const {
  const double lag = stream_.lag(checked_);
  return time_ + (lag > timeout_ ? lag : 0.0);
}

void TelemetryInlet::addTo(StudyResult& result, std::vector<NamedCount> counts) const {
  const Resequencer::Counts& own = order_.counts();
  addSpreads({{"delay", "Delay, beyond the quickest message's", &own.delay}}, result);
  counts.insert(counts.end(), {{"gaps", "Gaps", own.gaps},
                               {"lost", "Lost in them, about", own.lost},
                               {"reordered", "Put back in order", own.reordered},
                               {"late", "Too late to use", own.late},
                               {"off_clock", "With an implausible time", own.offClock}});
  addCounts(mailbox_, std::move(counts), result);
}

Warnings TelemetryInlet::findings() const {
  const std::int64_t offClock = order_.counts().offClock;
  if (2 * offClock <= mailbox_.accepted()) {
    return {};
  }
  return {Finding::warning(
      "telemetry-unusable", "",
      fmt::format(
          "{} of {} messages had a stamp that fits no clock. Check the key and the unit of shadow.time.",
          offClock, mailbox_.accepted()))};
}

}  // namespace twinbench
