#pragma once

#include <QTreeWidget>

#include "core/base/table.h"
#include "viz/plot/plot_picture.h"

namespace twinbench {

/// Shows a Table, and offers it as CSV.
class TableView : public QTreeWidget {
  Q_OBJECT

 public:
  TableView(const QString& name, QWidget* parent);

  void setTable(const Table& table);
  /// Makes it as high as its rows, and gives the first column what room the others leave.
  void fitToRows();

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void colourRows();
};

/// The colour of text in this tone.
QColor inkOf(Table::Tone tone, const QPalette& palette);

/// Gives the table a context menu to export it as CSV.
void offerCsvExport(QTreeWidget* table);
/// Gives the plot a context menu to export its picture.
void offerPlotExport(QWidget* plot, const std::function<PlotPicture()>& picture);

}  // namespace twinbench
