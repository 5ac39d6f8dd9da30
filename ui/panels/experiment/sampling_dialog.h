#pragma once

#include <QDialog>

class QDialogButtonBox;
class QLabel;
class QLineEdit;
class QListWidget;

namespace twinbench {

class Document;
struct ExperimentBundle;

/// Chooses the physics step, which channels a run records, and how often. Accepting it makes that an edit of
/// the experiment.
class SamplingDialog : public QDialog {
  Q_OBJECT

 public:
  /// An experiment must be open.
  SamplingDialog(Document& document, QWidget* parent);

  void accept() override;

 private:
  void listChannels();
  /// Throws InputError.
  void apply(ExperimentBundle& bundle) const;
  void showSize();

  Document& document_;
  QLineEdit* step_;
  QLineEdit* rate_;
  QListWidget* channels_;
  QLabel* size_;
  QLabel* error_;
  QDialogButtonBox* buttons_;
};

}  // namespace twinbench
