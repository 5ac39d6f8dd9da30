#pragma once

#include <QWidget>

#include "core/study/study_result.h"
#include "viz/plot/xy_plot.h"

class QLabel;

namespace twinbench {

/// What an XyPlot needs to draw it. A value that cannot be drawn, such as infinity, leaves a gap.
XyPanel panelOf(const Chart& chart, const QPalette& palette);

/// A study's chart under its legend. It can be exported.
class ChartView : public QWidget {
  Q_OBJECT

 public:
  ChartView(Chart chart, QWidget* parent);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void redraw();

  Chart chart_;
  QLabel* legend_;
  XyPlot* plot_;
};

}  // namespace twinbench
