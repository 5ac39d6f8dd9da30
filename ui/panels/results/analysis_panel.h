#pragma once

#include <QWidget>

#include "ui/figures/analysis_views.h"

class QLabel;

namespace twinbench {

class TableView;
class Workspace;

/// One analysis of the shown joint, for its recording and every ticked run, within the chosen span of time.
class AnalysisPanel : public QWidget {
  Q_OBJECT

 public:
  AnalysisPanel(Workspace& workspace, AnalysisKind kind, const QString& name);

 protected:
  void showEvent(QShowEvent* event) override;
  void changeEvent(QEvent* event) override;

 private:
  void refresh();
  void display();

  Workspace& workspace_;
  AnalysisKind kind_;
  QLabel* legend_;
  XyPlot* plot_;
  TableView* table_;
  std::optional<JointAnalyses> analyses_;
  bool outdated_ = false;  ///< Something changed while a job was at work.
};

}  // namespace twinbench
