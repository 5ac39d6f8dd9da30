#pragma once

#include <QWidget>

#include "viz/plot/signal_plot.h"

class QLabel;
class QToolButton;

namespace twinbench {

class Workspace;

/// What lies between the two cursors: how long it is, how far each curve moves, and each run's RMSE there.
class SpanBar : public QWidget {
  Q_OBJECT

 public:
  SpanBar(Workspace& workspace, QWidget* parent);

  /// `residuals` may have no curves. `unit` is that of both lanes.
  void display(const Lane& signal, const Lane& residuals, const std::string& unit);

 private:
  void keep();

  Workspace& workspace_;
  QLabel* readout_;
  QToolButton* keep_;
  QToolButton* clear_;
};

}  // namespace twinbench
