#pragma once

#include <QDialog>
#include <functional>

#include "ui/document/stored_designs.h"

class QComboBox;
class QLabel;
class QPushButton;

namespace twinbench {

class DesignForm;
class PlatformDraft;
class PlatformView;
class Workspace;

/// The Stewart platform's designer: a draft's form, picture and pose, and the ways to keep it.
class DesignerDialog : public QDialog {
  Q_OBJECT

 public:
  /// `name` is the design's file in the project at `projectPath`, which need not exist yet. Throws
  /// InputError.
  DesignerDialog(Workspace& workspace, const PlatformDesign& design, std::string name, QString projectPath,
                 QWidget* parent);

  /// Asks first, if that would lose edits.
  void reject() override;

 private:
  QLayout* makeButtons();
  void addExports(QPushButton* button);
  void listVersions();
  void openVersion(int index);
  void showState();
  /// The draft's index in `versions_`; −1 if the draft is none of them.
  [[nodiscard]] int versionShown() const;
  /// Shows any error under the panels.
  void attempt(const std::function<void()>& action);
  void save();
  void apply();
  void startExperiment();

  Workspace& workspace_;
  std::string name_;
  QString projectPath_;
  PlatformDesign kept_;  ///< What was last opened or exported, which closing would not lose.
  std::vector<StoredDesign> versions_;
  PlatformDraft* draft_;
  DesignForm* form_;
  PlatformView* view_;
  QComboBox* versionChooser_;
  QLabel* error_;
  QLabel* status_;
  std::vector<QPushButton*> needValidDesign_;
  QPushButton* undo_ = nullptr;
  QPushButton* save_ = nullptr;
  QPushButton* apply_ = nullptr;
};

}  // namespace twinbench
