#pragma once

#include "ui/widgets/edit_dialog.h"

class QComboBox;
class QTableWidget;

namespace twinbench {

class Document;
struct Move;

/// Edits the lines, circles and waypoints of the open experiment's tool, as one edit.
class TaskDialog : public EditDialog {
  Q_OBJECT

 public:
  /// An experiment must be open.
  TaskDialog(Document& document, QWidget* parent);

 private:
  void addRow(const Move& move);
  void enableCells();
  [[nodiscard]] Move moveIn(int row) const;
  void submit(const Done& done) override;

  Document& document_;
  QLineEdit* start_;
  QLineEdit* angles_;
  QLineEdit* hold_;
  QLineEdit* cycles_;
  QComboBox* orientation_;
  QTableWidget* moves_;
};

}  // namespace twinbench
