#pragma once

#include <QPen>
#include <QPicture>
#include <vector>

class QCustomPlot;

namespace twinbench {

struct LegendEntry {
  QString name;
  QPen pen;
};

/// A plot as vectors, with its legend above it. Its size is in pixels of the screen.
struct PlotPicture {
  QPicture drawing;
  QSize size;

  /// An entry that has no name, or one seen before, is left out.
  static PlotPicture of(QCustomPlot& plot, QSize size, const std::vector<LegendEntry>& legend);

  [[nodiscard]] QByteArray svg() const;

  /// As PNG at twice the size, SVG or PDF, by the name's ending. Throws InputError.
  void save(const QString& path) const;
};

}  // namespace twinbench
