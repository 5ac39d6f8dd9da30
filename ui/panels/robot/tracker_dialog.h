#pragma once

#include "ui/widgets/edit_dialog.h"

class QCheckBox;

namespace twinbench {

class MeasurementList;

/// Asks how a tracker's tables are to be assessed, and stores them.
class TrackerDialog : public EditDialog {
  Q_OBJECT

 public:
  TrackerDialog(MeasurementList& measurements, QStringList paths, QWidget* parent);

 private:
  void submit(const Done& done) override;

  MeasurementList& measurements_;
  QStringList paths_;
  QCheckBox* registers_;
  QLineEdit* band_;
  QLineEdit* speed_;
};

}  // namespace twinbench
