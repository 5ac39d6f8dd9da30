#include "viz/plot/signal_plot.h"

#include <qcustomplot.h>

#include <algorithm>
#include <cmath>

#include "viz/plot/axis_style.h"
#include "viz/plot/colours.h"
#include "viz/plot/envelope.h"

namespace twinbench {
namespace {

constexpr double minViewLength = 1e-4;  // s
constexpr double dragThreshold = 4;     // Pixels.

QPen penFor(const Curve& curve, const QPalette& palette) {
  if (curve.style == Curve::Style::Reference) {
    return {referenceColour(palette), 1.0, Qt::DashLine};
  }
  // A recording is broad and pale, so that it shows on both sides of a prediction that lies on it.
  if (curve.style == Curve::Style::Recorded) {
    return {curve.colour.isValid() ? curve.colour : recordedColour(palette), 3.5};
  }
  return {curve.colour, 1.4};
}

QCPGraph* addGraph(QCPAxis* timeAxis, QCPAxis* valueAxis, const Series& points) {
  QCPGraph* graph = timeAxis->parentPlot()->addGraph(timeAxis, valueAxis);
  graph->setData({points.time.begin(), points.time.end()}, {points.value.begin(), points.value.end()}, true);
  graph->setAdaptiveSampling(false);
  return graph;
}

QColor fillFor(const Area& area, const QPalette& palette) {
  QColor fill = area.colour.isValid() ? area.colour : recordedColour(palette);
  fill.setAlphaF(isDark(palette) ? 0.45F : 0.3F);
  return fill;
}

void addArea(QCPAxis* timeAxis, QCPAxis* valueAxis, const Outline& sides, const QColor& fill) {
  QCPGraph* low = addGraph(timeAxis, valueAxis, sides.low);
  QCPGraph* high = addGraph(timeAxis, valueAxis, sides.high);
  low->setPen(Qt::NoPen);
  high->setPen(Qt::NoPen);
  high->setBrush(fill);
  high->setChannelFillGraph(low);
  high->setAntialiasedFill(false);  // Smoothing a ragged outline takes longer than all the rest.
}

}  // namespace

QColor Area::tint(const QPalette& palette) const {
  const QColor fill = fillFor(*this, palette);
  return blend(palette.color(QPalette::Base), fill, fill.alphaF());
}

SignalPlot::SignalPlot(QWidget* parent)
    : QWidget(parent), plot_(new QCustomPlot(this)), margins_(new QCPMarginGroup(plot_)) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(plot_);
  plot_->setAttribute(Qt::WA_NoMousePropagation, false);  // Or else no context menu opens.
  plot_->setLocale(QLocale::c());                         // Decimal points, as in the tables and files.
  plot_->plotLayout()->clear();
  plot_->plotLayout()->setRowSpacing(0);
  plot_->setPlottingHint(QCP::phFastPolylines);
  plot_->installEventFilter(this);
}

void SignalPlot::setLanes(std::vector<Lane> lanes) {
  lanes_ = std::move(lanes);
  constexpr std::size_t longSignal = 100'000;
  const auto known = std::exchange(extremes_, {});
  const auto index = [&](const std::shared_ptr<const std::vector<double>>& value) {
    const auto found = known.find(value);
    const bool fits =
        found != known.end() && found->second->blocks() * BlockExtremes::block + longSignal > value->size();
    if (value->size() > longSignal) {
      extremes_[value] = fits ? found->second : std::make_shared<const BlockExtremes>(*value);
    }
  };
  for (const Lane& lane : lanes_) {
    for (const std::vector<Curve>* curves : {&lane.curves, &lane.bands}) {
      for (const Curve& curve : *curves) {
        index(curve.value);
      }
    }
    for (const Area& area : lane.areas) {
      index(area.low);
      index(area.high);
    }
  }
  if (lanes_.size() != rects_.size()) {
    arrangeLanes();
  }
  redraw();
}

void SignalPlot::setLanes(std::vector<Lane> lanes, double from, double to) {
  spanFrom_ = viewFrom_ = from;
  spanTo_ = viewTo_ = to;
  setLanes(std::move(lanes));
}

void SignalPlot::arrangeLanes() {
  plot_->clearItems();
  plot_->clearGraphs();
  plot_->plotLayout()->clear();
  rects_.clear();
  cursors_.clear();
  marks_.clear();
  for (std::size_t row = 0; row < lanes_.size(); ++row) {
    const bool last = row + 1 == lanes_.size();
    QCPAxisRect* rect = rects_.emplace_back(new QCPAxisRect(plot_));
    plot_->plotLayout()->addElement(static_cast<int>(row), 0, rect);
    rect->setMarginGroup(QCP::msLeft | QCP::msRight, margins_);
    rect->setMinimumMargins({isSmall_ ? 44 : 64, 6, isSmall_ ? 6 : 14, 4});
    rect->axis(QCPAxis::atBottom)->setTickLabels(last);
    rect->axis(QCPAxis::atBottom)->setLabel(last && !isSmall_ ? tr("Time [s]") : QString());
    rect->axis(QCPAxis::atBottom)->setLabelPadding(0);
    rect->axis(QCPAxis::atBottom)->ticker()->setTickCount(isSmall_ ? 3 : 8);
    rect->axis(QCPAxis::atLeft)->ticker()->setTickCount(isSmall_ ? 3 : 4);
    rect->axis(QCPAxis::atRight)->setRange(0.5, 0.6);  // For the bands, whose edges lie outside.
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
    QCPItemRect* mark = marks_.emplace_back(new QCPItemRect(plot_));
    mark->setLayer("overlay");
    mark->setClipAxisRect(rect);
    for (QCPItemPosition* corner : mark->positions()) {
      corner->setAxes(rect->axis(QCPAxis::atBottom), rect->axis(QCPAxis::atRight));
    }
  }
  styleLanes();
  setMarkedSpan(marked_);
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
    QColor tint = palette().color(QPalette::Highlight);
    marks_[row]->setPen(tint);
    tint.setAlpha(22);
    marks_[row]->setBrush(tint);
  }
}

const BlockExtremes* SignalPlot::extremesOf(const std::shared_ptr<const std::vector<double>>& value) const {
  const auto found = extremes_.find(value);
  return found == extremes_.end() ? nullptr : found->second.get();
}

void SignalPlot::fillLane(const Lane& lane, QCPAxisRect* rect) {
  QCPAxis* timeAxis = rect->axis(QCPAxis::atBottom);
  QCPAxis* valueAxis = rect->axis(QCPAxis::atLeft);
  const auto columns = static_cast<int>(width() * devicePixelRatioF());
  const auto inView = [&](const Curve& curve) {
    return envelope(*curve.time, *curve.value, viewFrom_, viewTo_, columns, extremesOf(curve.value));
  };
  timeAxis->setRange(viewFrom_, viewTo_);
  valueAxis->setLabel(lane.label);

  for (const Curve& band : lane.bands) {
    constexpr double minGapPixels = 6;  // Its pen would close most of such a gap anyway.
    QCPGraph* graph = addGraph(timeAxis, rect->axis(QCPAxis::atRight),
                               bridged(inView(band), minGapPixels * (viewTo_ - viewFrom_) / width()));
    graph->setLineStyle(QCPGraph::lsStepLeft);
    graph->setBrush(QColor(band.colour.red(), band.colour.green(), band.colour.blue(), 42));
    graph->setPen(QPen(graph->brush(), 3));  // So that a brief one shows.
  }
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  const auto fit = [&](const Series& points) {
    for (const double value : points.value) {
      if (std::isfinite(value)) {
        low = std::min(low, value);
        high = std::max(high, value);
      }
    }
  };
  for (const Area& area : lane.areas) {
    const Outline sides = outline(*area.time, {*area.low, extremesOf(area.low)},
                                  {*area.high, extremesOf(area.high)}, viewFrom_, viewTo_, columns);
    addArea(timeAxis, valueAxis, sides, fillFor(area, palette()));
    fit(sides.low);
    fit(sides.high);
  }
  for (const Curve& curve : lane.curves) {
    const Series points = inView(curve);
    QCPGraph* graph = addGraph(timeAxis, valueAxis, points);
    graph->setPen(penFor(curve, palette()));
    if (curve.style == Curve::Style::Handles) {
      graph->setLineStyle(QCPGraph::lsNone);
      graph->setScatterStyle({QCPScatterStyle::ssCircle, graph->pen(), palette().base(), 8});
    }
    fit(points);
  }
  if (low > high) {
    low = high = 0.0;
  }
  const double margin = high > low ? std::max(0.07 * (high - low), 1e-9 * std::abs(high)) : 1.0;
  if (!held_ || rect != rects_.front()) {
    valueAxis->setRange(low - margin, high + margin);
  }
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
  const double length = std::max(std::min(to - from, spanTo_ - spanFrom_), minViewLength);
  viewFrom_ = std::max(spanFrom_, std::min(from, spanTo_ - length));
  viewTo_ = viewFrom_ + length;
  redraw();
  emit viewChanged(viewFrom_, viewTo_);
}

void SignalPlot::setCursorTime(double time) {
  cursorTime_ = time;
  for (QCPItemStraightLine* cursor : cursors_) {
    cursor->point1->setCoords(time, 0);
    cursor->point2->setCoords(time, 1);
  }
  redrawOverlay();
}

void SignalPlot::setMarkedSpan(std::optional<std::pair<double, double>> span) {
  marked_ = span;
  for (QCPItemRect* mark : marks_) {
    mark->setVisible(span.has_value());
    mark->topLeft->setCoords(span ? span->first : 0, 2);
    mark->bottomRight->setCoords(span ? span->second : 0, -1);
  }
  redrawOverlay();
}

void SignalPlot::redrawOverlay() {
  if (isVisible()) {  // Until then the layer has no buffer.
    plot_->layer("overlay")->replot();
  }
}

QPointF SignalPlot::pixelOf(QPointF point) const {
  return {rects_.at(0)->axis(QCPAxis::atBottom)->coordToPixel(point.x()),
          rects_[0]->axis(QCPAxis::atLeft)->coordToPixel(point.y())};
}

QPointF SignalPlot::pointAt(QPointF pixel) const {
  return {timeAt(pixel.x()), rects_.at(0)->axis(QCPAxis::atLeft)->pixelToCoord(pixel.y())};
}

bool SignalPlot::isInFirstLane(QPointF pixel) const {
  return rects_.at(0)->rect().contains(pixel.toPoint());
}

void SignalPlot::holdFirstLane(bool held) {
  held_ = held;
}

PlotPicture SignalPlot::picture(QSize size) {
  std::vector<LegendEntry> legend;
  for (const Lane& lane : lanes_) {
    for (const Curve& curve : lane.curves) {
      legend.push_back({curve.name, penFor(curve, palette())});
    }
    for (const Curve& band : lane.bands) {
      legend.push_back({band.name, QPen(blend(palette().color(QPalette::Base), band.colour, 0.2F), 9,
                                        Qt::SolidLine, Qt::FlatCap)});
    }
    for (const Area& area : lane.areas) {
      legend.push_back({area.name, QPen(area.tint(palette()), 9, Qt::SolidLine, Qt::FlatCap)});
    }
  }
  plot_->layer("overlay")->setVisible(false);
  const auto restore = qScopeGuard([this] {
    plot_->layer("overlay")->setVisible(true);
    plot_->replot(QCustomPlot::rpQueuedReplot);
  });
  return PlotPicture::of(*plot_, size, legend);
}

bool SignalPlot::takePointer(const QSinglePointEvent& event) {
  const double x = event.position().x();
  if (event.type() == QEvent::MouseButtonPress && event.modifiers().testFlag(Qt::ShiftModifier)) {
    const auto isAt = [&](double time) { return std::abs(pixelOf({time, 0}).x() - x) < 2 * dragThreshold; };
    if (marked_ && isAt(marked_->first)) {
      anchor_ = marked_->second;
    } else if (marked_ && isAt(marked_->second)) {
      anchor_ = marked_->first;
    } else {
      anchor_ = timeAt(x);
    }
  } else if (anchor_ && event.type() == QEvent::MouseMove) {
    // Rounded to the decimal place that one pixel resolves.
    const double scale = std::pow(10, -std::floor(std::log10((viewTo_ - viewFrom_) / width())));
    const auto rounded = [&](double time) {
      return std::round(std::clamp(time, spanFrom_, spanTo_) * scale) / scale;
    };
    if (const auto [from, to] = std::minmax({rounded(*anchor_), rounded(timeAt(x))}); to > from) {
      emit spanMarked(from, to);
    }
  }
  const bool isMarking = anchor_.has_value();
  if (event.type() == QEvent::MouseButtonRelease) {
    anchor_.reset();
  }
  return isMarking;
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
  if (pointer->button() == Qt::RightButton || takePointer(*pointer)) {
    return true;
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
