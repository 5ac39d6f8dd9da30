#pragma once

#include <QElapsedTimer>
#include <QObject>
#include <QTimer>
#include <optional>

#include "core/analysis/prediction_error.h"

namespace twinbench {

/// The one instant that the timeline, the plots' cursor and the viewport all show. Times are in s.
class Playhead : public QObject {
  Q_OBJECT

 public:
  Playhead();

  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] double from() const { return from_; }
  [[nodiscard]] double to() const { return to_; }
  [[nodiscard]] bool isPlaying() const { return timer_.isActive(); }

  /// Kept within the span.
  void setTime(double time);
  void setSpan(double from, double to);
  /// Playing stops at the end, and starts from the beginning if it is there.
  void setPlaying(bool playing);
  void setSpeed(double speed) { speed_ = speed; }

  /// The span between two more cursors, which the analyses keep to.
  [[nodiscard]] const std::optional<TimeWindow>& window() const { return window_; }
  void setWindow(std::optional<TimeWindow> window) {
    window_ = std::move(window);
    emit windowChanged();
  }

 signals:
  void windowChanged();
  void timeChanged();
  void spanChanged();
  void playingChanged();

 private:
  double time_ = 0.0;
  double from_ = 0.0;
  double to_ = 1.0;
  double speed_ = 1.0;
  std::optional<TimeWindow> window_;
  QTimer timer_;
  QElapsedTimer sinceFrame_;
};

}  // namespace twinbench
