#include "ui/figures/chart_view.h"

#include <QEvent>
#include <QLabel>
#include <QVBoxLayout>
#include <algorithm>
#include <cmath>

#include "ui/document/qt_text.h"
#include "ui/widgets/fields.h"
#include "ui/widgets/table_view.h"
#include "viz/plot/colours.h"

namespace twinbench {
namespace {

using SeriesStyle = Chart::Series::Style;

constexpr std::int64_t colourCount = 6;
constexpr std::size_t maxOpaquePoints = 200;  // More points than this are faint, so that their shape shows.

QList<double> drawable(const std::vector<double>& values, bool isLogarithmic = false) {
  QList<double> drawn;
  for (const double value : values) {
    drawn << (std::isfinite(value) && (value > 0 || !isLogarithmic) ? value : std::nan(""));
  }
  return drawn;
}

XySeries::Style styleOf(SeriesStyle style) {
  switch (style) {
    case SeriesStyle::Dashed:
      return XySeries::Style::Dashed;
    case SeriesStyle::Points:
      return XySeries::Style::Points;
    case SeriesStyle::Recorded:
      return XySeries::Style::Broad;
    default:
      return XySeries::Style::Line;
  }
}

/// A recording is neutral, as everywhere, and so is a lone dashed curve. Several dashed ones take the colours
/// of the solid ones in turn, since they pair with them.
std::vector<XySeries> seriesOf(const Chart& chart, const QPalette& palette) {
  const auto allDashed =
      std::count_if(chart.series.begin(), chart.series.end(),
                    [](const Chart::Series& each) { return each.style == SeriesStyle::Dashed; });
  std::vector<XySeries> all;
  std::int64_t dashed = 0;
  std::int64_t solid = 0;
  for (const Chart::Series& series : chart.series) {
    XySeries drawn{.style = styleOf(series.style),
                   .x = drawable(series.x, chart.isLogarithmic),
                   .y = drawable(series.y),
                   .name = toQt(series.name),
                   .low = drawable(series.low),
                   .high = drawable(series.high)};
    if (series.style == SeriesStyle::Recorded) {
      drawn.colour = recordedColour(palette);
    } else if (series.style == SeriesStyle::Dashed) {
      drawn.colour = allDashed == 1 ? referenceColour(palette) : runColour(++dashed);
    } else {
      drawn.colour = runColour(++solid);
      const bool repeatsColour = solid > colourCount && series.style == SeriesStyle::Line;
      if (repeatsColour) {
        drawn.style = XySeries::Style::Dotted;
      }
    }
    if (series.style == SeriesStyle::Points && series.x.size() > maxOpaquePoints) {
      drawn.colour.setAlpha(110);
    }
    all.push_back(drawn);
  }
  return all;
}

const char* markOf(XySeries::Style style) {
  switch (style) {
    case XySeries::Style::Points:
      return "●";
    case XySeries::Style::Dashed:
      return "╍╍";
    case XySeries::Style::Dotted:
      return "┉┉";
    default:
      return "━━";
  }
}

QString legendOf(const XyPanel& panel) {
  QStringList entries;
  for (const XySeries& series : panel.series) {
    if (!series.name.isEmpty()) {
      entries << legendEntry(panel.categories.isEmpty() ? markOf(series.style) : "■", series.colour,
                             series.name);
    }
  }
  entries.removeDuplicates();
  return entries.join(" &nbsp; ");
}

}  // namespace

XyPanel panelOf(const Chart& chart, const QPalette& palette) {
  XyPanel panel{.xLabel = toQt(chart.xLabel), .yLabel = toQt(chart.yLabel)};
  if (chart.kind == Chart::Kind::HeatMap && !chart.series.empty()) {
    const Chart::Series& map = chart.series.front();
    panel.heatMap = {toQt(map.name), drawable(map.x), drawable(map.y), drawable(map.cells)};
    return panel;
  }
  panel.series = seriesOf(chart, palette);
  if (chart.kind == Chart::Kind::Bars) {
    std::swap(panel.xLabel, panel.yLabel);  // Bars lie on their side, which leaves room for long names.
    std::transform(chart.categories.begin(), chart.categories.end(), std::back_inserter(panel.categories),
                   toQt);
    panel.minRange = {0.0};
  } else {
    panel.isLogarithmic = chart.isLogarithmic;
    panel.sideMargin = 0.02;
  }
  return panel;
}

ChartView::ChartView(Chart chart, QWidget* parent)
    : QWidget(parent), chart_(std::move(chart)), legend_(legendLabel(this)), plot_(new XyPlot(this)) {
  setBackgroundRole(QPalette::Base);
  setAutoFillBackground(true);
  plot_->setObjectName("chart");
  plot_->setAccessibleName(toQt(chart_.title));
  plot_->setMinimumHeight(150);
  offerPlotExport(plot_, [this] { return plot_->picture(plot_->size()); });
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(8, 4, 4, 2);
  layout->setSpacing(0);
  layout->addWidget(legend_);
  layout->addWidget(plot_, 1);
  redraw();
}

void ChartView::redraw() {
  plot_->setPanels({panelOf(chart_, palette())});
  legend_->setText(legendOf(plot_->panels().front()));
}

void ChartView::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) {
    redraw();
  }
  QWidget::changeEvent(event);
}

}  // namespace twinbench
