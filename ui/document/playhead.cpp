#include "ui/document/playhead.h"

#include <algorithm>

namespace twinbench {

Playhead::Playhead() {
  constexpr int frameInterval = 16;  // ms: about 60 frames a second.
  timer_.setInterval(frameInterval);
  connect(&timer_, &QTimer::timeout, this, [this] {
    setTime(time_ + speed_ * 1e-3 * static_cast<double>(sinceFrame_.restart()));
    if (time_ == to_) {
      setPlaying(false);
    }
  });
}

void Playhead::setTime(double time) {
  if (const double kept = std::clamp(time, from_, to_); kept != time_) {
    time_ = kept;
    emit timeChanged();
  }
}

void Playhead::setSpan(double from, double to) {
  if (from != from_ || to != to_) {
    from_ = from;
    to_ = to;
    emit spanChanged();
    setTime(time_);
  }
}

void Playhead::setPlaying(bool playing) {
  if (playing == isPlaying()) {
    return;
  }
  if (playing) {
    setTime(time_ == to_ ? from_ : time_);
    sinceFrame_.start();
    timer_.start();
  } else {
    timer_.stop();
  }
  emit playingChanged();
}

}  // namespace twinbench
