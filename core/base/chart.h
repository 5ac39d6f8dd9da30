#pragma once

#include <string>
#include <vector>

namespace twinbench {

/// A plot as data, the same for the window, the store and a report.
struct Chart {
  enum class Kind {
    Curves,
    Bars,  ///< Each series has a `y` for each category. `low` and `high` are its error bars, if it has any.
    HeatMap,  ///< Its one series has the centres of the columns in `x` and of the rows in `y`.
  };

  struct Series {
    enum class Style { Line, Dashed, Points, Recorded };

    std::string name;
    Style style = Style::Line;
    std::vector<double> x;
    std::vector<double> y;
    std::vector<double>
        low;  ///< `low` and `high` are empty, or as long as `y`. Around a curve they are a band.
    std::vector<double> high;
    std::vector<double> cells;     ///< A heat map's values, row after row; NaN where there is no value.
    std::string predictedChannel;  ///< The run's channel that this is a prediction band of; else empty.
  };

  Kind kind = Kind::Curves;
  std::string title;
  /// Each axis's label has its unit, as in "Time [s]". A heat map's cells are labelled by its series' name.
  std::string xLabel;
  std::string yLabel;
  bool isLogarithmic = false;  ///< Applies to the x axis.
  std::vector<std::string> categories;
  std::vector<Series> series;
};

}  // namespace twinbench
