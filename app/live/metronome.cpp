#include "app/live/metronome.h"

#include <fmt/core.h>

#include <algorithm>

namespace twinbench {
namespace {

constexpr double maxBacklog = 0.25;  // s; more than this is given up, and not made up in a rush.
constexpr int maxWhileLate = 4;      // Datagrams in one period.

}  // namespace

Metronome::Metronome(Wire& wire, double rate, EventSink onEvent)
    : wire_(wire), rate_(rate), onEvent_(std::move(onEvent)), origin_(wire.now()) {}

bool Metronome::awaitPeriod(Mailbox& mailbox, const Mailbox::Handler& handle) {
  const double due = origin_ + simulated();
  const double until = std::min(due, wire_.now() + maxPollWait);
  int taken = 0;
  if (wire_.now() >= due) {
    while (taken < maxWhileLate && mailbox.poll(due, handle)) {
      ++taken;
    }
  }
  while (wire_.now() < until) {
    mailbox.poll(until, handle);
  }
  began_ = wire_.now();
  if (began_ >= due) {
    jitter_.add(began_ - due);
  }
  return began_ >= due;
}

void Metronome::endPeriod() {
  const double time = simulated();
  ++periods_;
  const double now = wire_.now();
  work_.add(now - began_);
  const double late = now - (origin_ + simulated());
  if (late > 0) {
    onEvent_({time, LiveEvent::Kind::Overrun,
              fmt::format("The period ended {:.3f} ms late. Its work took {:.3f} ms.{}", 1e3 * late,
                          1e3 * (now - began_), late > maxBacklog ? " That time is given up." : "")});
    if (late > maxBacklog) {
      origin_ += late;
    }
  }
}

}  // namespace twinbench
