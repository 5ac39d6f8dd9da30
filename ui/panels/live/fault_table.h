#pragma once

#include <QWidget>

#include "core/live/faults.h"
#include "ui/document/open_experiment.h"

class QComboBox;
class QLineEdit;
class QTableWidget;

namespace twinbench {

/// A schedule of faults, with a row of fields for each.
class FaultTable : public QWidget {
  Q_OBJECT

 public:
  FaultTable(ExperimentPtr experiment, QWidget* parent);

  void setFaults(const std::vector<Fault>& faults);
  /// Throws InputError, which names the row.
  [[nodiscard]] std::vector<Fault> faults() const;

 private:
  struct Row {
    QComboBox* kind;
    QComboBox* subject;
    QLineEdit* at;
    QLineEdit* duration;
    QLineEdit* value;
  };

  void addRow(const Fault& fault);
  void adaptToKind(const Row& row);
  [[nodiscard]] Fault read(const Row& row) const;

  ExperimentPtr experiment_;
  QTableWidget* table_;
  std::vector<Row> rows_;
};

}  // namespace twinbench
