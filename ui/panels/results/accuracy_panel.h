#pragma once

#include <QWidget>

#include "app/workflow/runs/accuracy_table.h"
#include "ui/figures/accuracy_plots.h"

class QComboBox;
class QLabel;
class QTreeWidget;

namespace twinbench {

class Workspace;

/// The tool's accuracy in the ticked runs and measurements, side by side: one test's table, and the plots of
/// its chosen row.
class AccuracyPanel : public QWidget {
  Q_OBJECT

 public:
  explicit AccuracyPanel(Workspace& workspace, QWidget* parent = nullptr);

 signals:
  /// `relevant` is true when the panel gets something new to show, and false when it has nothing left.
  void relevanceChanged(bool relevant);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void refresh();
  void gatherSources();
  void fillTable();
  void fillPlot();

  Workspace& workspace_;
  QComboBox* test_;
  QLabel* caption_;
  QTreeWidget* table_;
  XyPlot* plot_;
  QLabel* advice_;
  std::vector<AccuracySource> sources_;
  std::vector<AccuracyTable> tables_;
  QStringList listed_;  ///< Identifies the sources, to detect a change.
  std::string subject_;
  bool relevant_ = false;
};

}  // namespace twinbench
