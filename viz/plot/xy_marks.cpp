#include "viz/plot/xy_marks.h"

#include <qcustomplot.h>

#include <numeric>

namespace twinbench {
namespace {

constexpr qsizetype maxCellLabels = 9;

/// Names the positions 0, 1, 2 and so on; only every `stride`th of them.
void nameTicks(QCPAxis* axis, const QStringList& names, qsizetype stride) {
  const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
  for (qsizetype i = 0; i < names.size(); i += stride) {
    ticker->addTick(static_cast<double>(i), names[i]);
  }
  axis->setTicker(ticker);
  axis->setRange(-0.5, static_cast<double>(names.size()) - 0.5);
  axis->grid()->setVisible(false);
}

void nameCells(QCPAxis* axis, const QList<double>& centres) {
  QStringList names;
  for (const double centre : centres) {
    names << QString::number(centre, 'g', 3);
  }
  nameTicks(axis, names, 1 + (names.size() - 1) / maxCellLabels);
}

/// Along the value axis of `owner`, which has a point for each of the series' values.
void attachErrorBars(const XySeries& series, QCPAbstractPlottable* owner, const QColor& colour) {
  auto* bars = new QCPErrorBars(owner->keyAxis(), owner->valueAxis());
  bars->setDataPlottable(owner);
  bars->setPen(colour);
  bars->setSymbolGap(0);
  bars->setWhiskerWidth(6);
  for (qsizetype i = 0; i < series.low.size(); ++i) {
    bars->addData(series.y.value(i) - series.low[i], series.high.value(i) - series.y.value(i));
  }
}

/// Five stops of viridis, whose lightness rises evenly, also for colour-blind readers.
QCPColorGradient heatColours() {
  QCPColorGradient gradient;
  gradient.setColorStops(
      {{0.0, 0x440154}, {0.25, 0x3B528B}, {0.5, 0x21918C}, {0.75, 0x5EC962}, {1.0, 0xFDE725}});
  gradient.setNanHandling(QCPColorGradient::nhTransparent);
  return gradient;
}

}  // namespace

void addBand(const XySeries& series, QCPAxis* xAxis, QCPAxis* yAxis) {
  const auto edgeAt = [&](const QList<double>& values) {
    auto* edge = new QCPGraph(xAxis, yAxis);
    edge->setData(series.x, values);
    edge->setPen(Qt::NoPen);
    return edge;
  };
  QColor shade = series.colour;
  shade.setAlpha(70);
  QCPGraph* upper = edgeAt(series.high);
  upper->setBrush(shade);
  upper->setChannelFillGraph(edgeAt(series.low));
}

void addErrorBars(const XySeries& series, QCPAxis* xAxis, QCPAxis* yAxis) {
  auto* centres = new QCPCurve(xAxis, yAxis);
  centres->setData(series.x, series.y);
  centres->setLineStyle(QCPCurve::lsNone);
  attachErrorBars(series, centres, series.colour);
}

void addBars(const XyPanel& panel, QCPAxis* xAxis, QCPAxis* yAxis) {
  nameTicks(yAxis, panel.categories, 1);
  yAxis->setRangeReversed(true);
  const auto count = static_cast<double>(panel.series.size());
  const double thickness = 0.7 / count;
  for (std::size_t index = 0; index < panel.series.size(); ++index) {
    const XySeries& series = panel.series[index];
    QList<double> rows(series.y.size());
    std::iota(rows.begin(), rows.end(), thickness * (static_cast<double>(index) - (count - 1) / 2));
    QList<double> lengths = series.y;
    std::replace_if(
        lengths.begin(), lengths.end(), [](double length) { return std::isnan(length); }, 0.0);
    auto* bars = new QCPBars(yAxis, xAxis);
    bars->setData(rows, lengths, true);
    bars->setWidth(0.92 * thickness);
    bars->setPen(Qt::NoPen);
    bars->setBrush(series.colour);
    attachErrorBars(series, bars, yAxis->labelColor());
  }
}

void addHeatMap(const HeatMap& map, QCPAxis* xAxis, QCPAxis* yAxis, QCPColorScale* scale) {
  nameCells(xAxis, map.columns);
  nameCells(yAxis, map.rows);
  const auto columns = static_cast<int>(map.columns.size());
  const auto rows = static_cast<int>(map.rows.size());
  // QCustomPlot gives a single column or row no margin around its centre.
  const auto centresOf = [](int count) { return count > 1 ? QCPRange(0, count - 1) : QCPRange(-0.5, 0.5); };
  auto* cells = new QCPColorMap(xAxis, yAxis);
  cells->data()->setSize(columns, rows);
  cells->data()->setRange(centresOf(columns), centresOf(rows));
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  for (int cell = 0; cell < columns * rows; ++cell) {
    const double value = map.cells.value(cell, qQNaN());
    cells->data()->setCell(cell % columns, cell / columns, value);
    low = std::min(low, value);
    high = std::max(high, value);
  }
  cells->setInterpolate(false);
  cells->setColorScale(scale);
  cells->setGradient(heatColours());
  if (low <= high) {
    const double padding = high > low ? 0.0 : std::max(0.01 * std::abs(low), 1e-12);
    cells->setDataRange({low - padding, high + padding});
  }
  scale->setLabel(map.label);
  scale->setBarWidth(14);
  scale->setRangeDrag(false);
  scale->setRangeZoom(false);
}

}  // namespace twinbench
