#pragma once

#include <QWidget>

#include "core/study/identify/identification.h"

class QComboBox;
class QLabel;
class QPlainTextEdit;
class QTabWidget;

namespace twinbench {

class TableView;
class XyPlot;

/// What an identification found, and how far it can be trusted.
class IdentifyReview : public QWidget {
  Q_OBJECT

 public:
  explicit IdentifyReview(QWidget* parent);

  void showResult(const Identification& result);

 private:
  void plotResiduals();

  QLabel* summary_;
  QTabWidget* tabs_;
  TableView* joints_;
  QPlainTextEdit* account_;
  TableView* estimates_;
  QPlainTextEdit* warnings_;
  TableView* trials_;
  TableView* structures_;
  QComboBox* entry_;
  XyPlot* plot_;
  std::vector<Residuals> residuals_;
};

}  // namespace twinbench
