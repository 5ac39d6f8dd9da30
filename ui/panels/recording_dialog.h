#pragma once

#include <QDialog>

#include "ui/document/open_experiment.h"
#include "ui/document/run_list.h"

class QCheckBox;
class QComboBox;
class QDialogButtonBox;
class QGridLayout;
class QLabel;
class QLineEdit;
class QPushButton;

namespace twinbench {

class Document;
class SignalPlot;

/// Says which channels of a recording the shown joint is scored against, with a preview in SI beside the
/// reference. Accepting it makes that an edit of the experiment.
class RecordingDialog : public QDialog {
  Q_OBJECT

 public:
  /// An experiment must be open.
  RecordingDialog(Document& document, std::string name, std::shared_ptr<const LoadedRecording> recording,
                  QWidget* parent);

  /// Draws this run in the preview, and offers to shift the recording onto it.
  void showRun(const ShownRun& run);

  void accept() override;

 private:
  struct Row {
    QComboBox* channel = nullptr;
    QLineEdit* unit = nullptr;
    QLineEdit* scale = nullptr;   ///< For the time: the rate.
    QLineEdit* offset = nullptr;  ///< For the time: the shift.
  };

  Row addRow(QGridLayout* grid, const QString& name, const QString& label, const QString& none);
  void showChoice(const Row& row, const std::optional<ChannelChoice>& choice);
  [[nodiscard]] RecordingUse initialUse() const;
  /// These throw InputError.
  [[nodiscard]] RecordingUse chosenUse() const;
  void apply(ExperimentBundle& bundle) const;
  void preview();
  void align();

  Document& document_;
  ExperimentPtr experiment_;
  std::size_t joint_;
  std::string name_;
  std::shared_ptr<const LoadedRecording> recording_;
  Row time_;
  PerQuantity<Row> rows_;
  QCheckBox* synthetic_;
  SignalPlot* plot_;
  QLabel* warnings_;
  QLabel* error_;
  QDialogButtonBox* buttons_;
  QPushButton* align_;
  std::vector<ShownRun> runs_;  ///< None or one.
};

}  // namespace twinbench
