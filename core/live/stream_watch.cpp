#include "core/live/stream_watch.h"

#include <algorithm>
#include <utility>

namespace twinbench {
namespace {

/// Of the rig's clock against the wall's, which leaves room for a simulation.
constexpr double minClockRate = 0.25;
constexpr double overtaking = 0.1;        // s beyond `wait` by which "done" may overtake the last messages.
constexpr double maxLagInTimeouts = 1.5;  // The lag that is remembered of a stall.

}  // namespace

void StreamWatch::hear(double arrived) {
  const double pause = std::max(arrived - std::exchange(heard_, arrived), 0.0);
  if (state_ == State::Running) {
    wallSpan_ += pause;
  } else if (state_ == State::Waiting || arrived > doneAt_ + wait_ + overtaking) {
    if (isDone() && pause > wait_ + overtaking) {
      resumesAt_ = arrived;
    }
    state_ = State::Running;
    followed_ = arrived;
  }
}

void StreamWatch::hearDone(double arrived) {
  if (state_ == State::Running) {
    wallSpan_ += std::max(arrived - heard_, 0.0);
    state_ = State::Done;
    doneAt_ = arrived;
  }
}

bool StreamWatch::follow(const RigFrame& frame) {
  const double step = frame.time - std::exchange(rigTime_, frame.time);
  const bool resumes = frame.arrived >= resumesAt_;
  if (resumes) {
    resumesAt_ = unlimited;
  } else {
    rigSpan_ += step;
  }
  // A clock that moves again makes up for a stall of any length within one timeout.
  const double reached =
      std::max(followed_, frame.arrived - maxLagInTimeouts * timeout_) + step / minClockRate;
  followed_ = std::max(followed_, std::min(reached, frame.arrived));
  return resumes;
}

bool StreamWatch::changesAt(double now) {
  const bool isStalled = state_ == State::Running && lag(now) > (isStalled_ ? timeout_ / 2 : timeout_);
  return std::exchange(isStalled_, isStalled) != isStalled;
}

double StreamWatch::lag(double now) const {
  return std::max(now - wait_ - followed_, 0.0);
}

double StreamWatch::span(double now) const {
  return std::max(rigSpan_, wallSpan_ + (isStalled_ ? std::max(now - heard_, 0.0) : 0.0));
}

}  // namespace twinbench
