#pragma once

#include <QColor>
#include <QWidget>
#include <vector>

class QCustomPlot;

namespace twinbench {

struct XySeries {
  enum class Style { Line, Dashed, Points, Crosses };

  Style style = Style::Line;
  QColor colour;
  QList<double> x;
  QList<double> y;
  bool setsRange = true;  ///< Otherwise it is drawn only as far as the others reach.
};

struct XyPanel {
  QString xLabel;
  QString yLabel;
  std::vector<XySeries> series;
  bool isSpatial = false;  ///< Both axes have one scale.
};

/// Panels side by side, each fitted to what it shows. The wheel zooms, dragging pans, and a double click fits
/// again.
class XyPlot : public QWidget {
  Q_OBJECT

 public:
  explicit XyPlot(QWidget* parent = nullptr);

  void setPanels(std::vector<XyPanel> panels);
  [[nodiscard]] const std::vector<XyPanel>& panels() const { return panels_; }

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void redraw();
  void equaliseScales();

  QCustomPlot* plot_;
  std::vector<XyPanel> panels_;
};

}  // namespace twinbench
