#pragma once

// What an XyPlot draws besides curves and points.

#include "viz/plot/xy_plot.h"

class QCPAxis;
class QCPColorScale;

namespace twinbench {

/// Between the series' `low` and `high`.
void addBand(const XySeries& series, QCPAxis* xAxis, QCPAxis* yAxis);
void addErrorBars(const XySeries& series, QCPAxis* xAxis, QCPAxis* yAxis);

/// A row for each category, the first on top, with a bar for each series.
void addBars(const XyPanel& panel, QCPAxis* xAxis, QCPAxis* yAxis);

/// The cells are all of one size, however their centres are spaced.
void addHeatMap(const HeatMap& map, QCPAxis* xAxis, QCPAxis* yAxis, QCPColorScale* scale);

}  // namespace twinbench
