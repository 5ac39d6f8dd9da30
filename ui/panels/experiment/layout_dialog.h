#pragma once

#include "app/workflow/experiment/recording_edits.h"
#include "ui/widgets/edit_dialog.h"

class QComboBox;

namespace twinbench {

class Jobs;

/// Shows the top of a log beside how it is read, and lets the user overrule each part of that.
class LayoutDialog : public EditDialog {
  Q_OBJECT

 public:
  /// `layouts` are those that `file` was read with. If it could not be read they are empty, and `problem`
  /// says why. `chosen` gets the recording as it is read anew.
  LayoutDialog(Jobs& jobs, std::string name, Blob file, TableLayouts layouts, const QString& problem,
               std::function<void(const RecordingPtr&)> chosen, QWidget* parent);

  /// The first lines of a text file, each after its number; empty for any other file.
  static QString topOf(const Blob& file);

 private:
  void showTable();
  /// Throws InputError.
  void takeFields();
  void submit(const Done& done) override;

  Jobs& jobs_;
  std::string name_;
  Blob file_;
  TableLayouts layouts_;
  std::string table_;  ///< The one that the fields show.
  std::function<void(const RecordingPtr&)> chosen_;
  QComboBox* tables_;
  std::vector<QLineEdit*> fields_;  ///< For each of `layoutParts`.
};

}  // namespace twinbench
