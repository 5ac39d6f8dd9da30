#pragma once

#include "core/simulation/tolerance.h"
#include "ui/document/open_experiment.h"
#include "ui/widgets/edit_dialog.h"

class QComboBox;
class QTableWidget;

namespace twinbench {

class Document;

/// Edits the open experiment's tolerances, a row each.
class ToleranceDialog : public EditDialog {
  Q_OBJECT

 public:
  ToleranceDialog(Document& document, QWidget* parent);

 private:
  void submit(const Done& done) override;
  void addRow(const Tolerance& tolerance);
  [[nodiscard]] Tolerance toleranceIn(int row) const;

  Document& document_;
  ExperimentPtr experiment_;
  QTableWidget* rows_;
};

}  // namespace twinbench
