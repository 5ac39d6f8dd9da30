#pragma once

#include <QColor>
#include <QString>
#include <QWidget>
#include <memory>
#include <vector>

class QCPAxisRect;
class QCPItemStraightLine;
class QCPMarginGroup;
class QCustomPlot;

namespace twinbench {

struct Curve {
  enum class Style { Simulated, Recorded, Reference };

  QString name;
  Style style = Style::Simulated;
  QColor colour;  ///< Of a simulated curve; the others take theirs from the theme.
  std::shared_ptr<const std::vector<double>> time;
  std::shared_ptr<const std::vector<double>> value;
};

/// One of the stacked plots. Later curves are drawn over earlier ones.
struct Lane {
  QString label;
  std::vector<Curve> curves;
  std::vector<Curve> bands;  ///< Shaded wherever their value is above zero.
  int height = 1;            ///< Relative to the other lanes.
};

/// Stacked plots with one time axis and one cursor. The wheel zooms, dragging pans, a click picks a time and
/// a double click shows everything. Each value axis fits what is in view.
class SignalPlot : public QWidget {
  Q_OBJECT

 public:
  explicit SignalPlot(QWidget* parent = nullptr);

  void setLanes(std::vector<Lane> lanes);
  [[nodiscard]] const std::vector<Lane>& lanes() const { return lanes_; }

  /// The whole span of time, in s. The view goes back to it when it changes.
  void setSpan(double from, double to);
  void showWholeSpan();
  [[nodiscard]] std::pair<double, double> view() const { return {viewFrom_, viewTo_}; }

  void setCursorTime(double time);

 signals:
  void timePicked(double time);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;
  void changeEvent(QEvent* event) override;

 private:
  void arrangeLanes();
  void styleLanes();
  void fillLane(const Lane& lane, QCPAxisRect* rect);
  void redraw();
  void setView(double from, double to);
  [[nodiscard]] double timeAt(double x) const;

  QCustomPlot* plot_;
  QCPMarginGroup* margins_;
  std::vector<QCPAxisRect*> rects_;
  std::vector<QCPItemStraightLine*> cursors_;
  std::vector<Lane> lanes_;
  double spanFrom_ = 0.0;
  double spanTo_ = 1.0;
  double viewFrom_ = 0.0;
  double viewTo_ = 1.0;
  double cursorTime_ = 0.0;
  double pressedAt_ = 0.0;    ///< Pixels.
  double grabbedTime_ = 0.0;  ///< The time that stays under the pointer while it drags.
  bool dragged_ = false;
};

}  // namespace twinbench
