#include "viz/plot/signal_plot.h"

#include <qcustomplot.h>

#include <algorithm>
#include <cmath>

#include "viz/plot/axis_style.h"
#include "viz/plot/colours.h"
#include "viz/plot/envelope.h"

namespace twinbench {
namespace {

constexpr double shortestView = 1e-4;  // s
constexpr double dragThreshold = 4;    // Pixels.

QPen penFor(const Curve& curve, const QPalette& palette) {
  if (curve.style == Curve::Style::Reference) {
    return {referenceColour(palette), 1.0, Qt::DashLine};
  }
  // A recording is broad and pale, so that it shows on both sides of a prediction that lies on it.
  return curve.style == Curve::Style::Recorded ? QPen(recordedColour(palette), 3.5) : QPen(curve.colour, 1.4);
}

QCPGraph* addGraph(QCPAxis* timeAxis, QCPAxis* valueAxis, const Series& points) {
  QCPGraph* graph = timeAxis->parentPlot()->addGraph(timeAxis, valueAxis);
  graph->setData({points.time.begin(), points.time.end()}, {points.value.begin(), points.value.end()}, true);
  graph->setAdaptiveSampling(false);
  return graph;
}

}  // namespace

SignalPlot::SignalPlot(QWidget* parent)
    : QWidget(parent), plot_(new QCustomPlot(this)), margins_(new QCPMarginGroup(plot_)) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(plot_);
  plot_->plotLayout()->clear();
  plot_->plotLayout()->setRowSpacing(0);
  plot_->setPlottingHint(QCP::phFastPolylines);
  plot_->installEventFilter(this);
}

void SignalPlot::setLanes(std::vector<Lane> lanes) {
  lanes_ = std::move(lanes);
  if (lanes_.size() != rects_.size()) {
    arrangeLanes();
  }
  redraw();
}

void SignalPlot::arrangeLanes() {
  plot_->clearItems();
  plot_->clearGraphs();
  plot_->plotLayout()->clear();
  rects_.clear();
  cursors_.clear();
  for (std::size_t row = 0; row < lanes_.size(); ++row) {
    const bool last = row + 1 == lanes_.size();
    QCPAxisRect* rect = rects_.emplace_back(new QCPAxisRect(plot_));
    plot_->plotLayout()->addElement(static_cast<int>(row), 0, rect);
    rect->setMarginGroup(QCP::msLeft | QCP::msRight, margins_);
    rect->setMinimumMargins({64, 6, 14, 4});
    rect->axis(QCPAxis::atBottom)->setTickLabels(last);
    rect->axis(QCPAxis::atBottom)->setLabel(last ? tr("Time [s]") : QString());
    rect->axis(QCPAxis::atBottom)->setLabelPadding(0);
    rect->axis(QCPAxis::atBottom)->ticker()->setTickCount(8);
    rect->axis(QCPAxis::atLeft)->ticker()->setTickCount(4);
    rect->axis(QCPAxis::atRight)->setRange(0, 1);  // For the bands.
    for (QCPAxis* axis : rect->axes()) {
      axis->setLayer("axes");
      axis->grid()->setLayer("grid");
    }
    QCPItemStraightLine* cursor = cursors_.emplace_back(new QCPItemStraightLine(plot_));
    cursor->setLayer("overlay");
    cursor->setClipAxisRect(rect);
    for (QCPItemPosition* end : cursor->positions()) {
      end->setType(QCPItemPosition::ptPlotCoords);
      end->setAxes(rect->axis(QCPAxis::atBottom), rect->axis(QCPAxis::atRight));
    }
  }
  styleLanes();
  setCursorTime(cursorTime_);
}

void SignalPlot::styleLanes() {
  QFont small = font();
  small.setPointSizeF(0.9 * small.pointSizeF());
  plot_->setBackground(palette().base());
  for (std::size_t row = 0; row < rects_.size(); ++row) {
    styleAxis(rects_[row]->axis(QCPAxis::atBottom), palette(), small);
    styleAxis(rects_[row]->axis(QCPAxis::atLeft), palette(), small);
    cursors_[row]->setPen(palette().color(QPalette::Text));
  }
}

void SignalPlot::fillLane(const Lane& lane, QCPAxisRect* rect) {
  QCPAxis* timeAxis = rect->axis(QCPAxis::atBottom);
  QCPAxis* valueAxis = rect->axis(QCPAxis::atLeft);
  const auto inView = [&](const Curve& curve) {
    return envelope(*curve.time, *curve.value, viewFrom_, viewTo_,
                    static_cast<int>(width() * devicePixelRatioF()));
  };
  timeAxis->setRange(viewFrom_, viewTo_);
  valueAxis->setLabel(lane.label);

  for (const Curve& band : lane.bands) {
    QCPGraph* graph = addGraph(timeAxis, rect->axis(QCPAxis::atRight), inView(band));
    graph->setLineStyle(QCPGraph::lsStepLeft);
    graph->setPen(Qt::NoPen);
    graph->setBrush(QColor(band.colour.red(), band.colour.green(), band.colour.blue(), 42));
  }
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  for (const Curve& curve : lane.curves) {
    const Series points = inView(curve);
    addGraph(timeAxis, valueAxis, points)->setPen(penFor(curve, palette()));
    for (const double value : points.value) {
      low = std::isfinite(value) ? std::min(low, value) : low;
      high = std::isfinite(value) ? std::max(high, value) : high;
    }
  }
  if (low > high) {
    low = high = 0.0;
  }
  const double margin = high > low ? std::max(0.07 * (high - low), 1e-9 * std::abs(high)) : 1.0;
  valueAxis->setRange(low - margin, high + margin);
}

void SignalPlot::redraw() {
  plot_->clearGraphs();
  for (std::size_t row = 0; row < lanes_.size(); ++row) {
    // The last lane also holds the time axis's labels.
    const double extra = row + 1 == lanes_.size() ? 0.8 : 0.0;
    plot_->plotLayout()->setRowStretchFactor(static_cast<int>(row), lanes_[row].height + extra);
    fillLane(lanes_[row], rects_[row]);
  }
  plot_->replot(QCustomPlot::rpQueuedReplot);
}

void SignalPlot::setSpan(double from, double to) {
  if (from != spanFrom_ || to != spanTo_) {
    spanFrom_ = from;
    spanTo_ = to;
    showWholeSpan();
  }
}

void SignalPlot::showWholeSpan() {
  setView(spanFrom_, spanTo_);
}

void SignalPlot::setView(double from, double to) {
  const double length = std::max(std::min(to - from, spanTo_ - spanFrom_), shortestView);
  viewFrom_ = std::max(spanFrom_, std::min(from, spanTo_ - length));
  viewTo_ = viewFrom_ + length;
  redraw();
}

void SignalPlot::setCursorTime(double time) {
  cursorTime_ = time;
  for (QCPItemStraightLine* cursor : cursors_) {
    cursor->point1->setCoords(time, 0);
    cursor->point2->setCoords(time, 1);
  }
  plot_->layer("overlay")->replot();
}

double SignalPlot::timeAt(double x) const {
  return rects_.front()->axis(QCPAxis::atBottom)->pixelToCoord(x);
}

bool SignalPlot::eventFilter(QObject* watched, QEvent* event) {
  const auto* pointer = dynamic_cast<QSinglePointEvent*>(event);
  if (event->type() == QEvent::Resize) {
    redraw();
  }
  if (pointer == nullptr || rects_.empty()) {
    return QWidget::eventFilter(watched, event);
  }
  const double x = pointer->position().x();
  const double time = timeAt(x);
  if (const auto* wheel = dynamic_cast<QWheelEvent*>(event)) {
    const double factor = std::pow(0.8, wheel->angleDelta().y() / 120.0);
    setView(time + factor * (viewFrom_ - time), time + factor * (viewTo_ - time));
  } else if (event->type() == QEvent::MouseButtonPress) {
    pressedAt_ = x;
    grabbedTime_ = time;
    dragged_ = false;
  } else if (event->type() == QEvent::MouseMove && pointer->buttons() != Qt::NoButton &&
             (dragged_ || std::abs(x - pressedAt_) > dragThreshold)) {
    dragged_ = true;
    setView(viewFrom_ + grabbedTime_ - time, viewTo_ + grabbedTime_ - time);
  } else if (event->type() == QEvent::MouseButtonRelease && !dragged_) {
    emit timePicked(time);
  } else if (event->type() == QEvent::MouseButtonDblClick) {
    dragged_ = true;  // Its release picks nothing.
    showWholeSpan();
  }
  return true;
}

void SignalPlot::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange) {
    styleLanes();
    redraw();
  }
  QWidget::changeEvent(event);
}

}  // namespace twinbench
