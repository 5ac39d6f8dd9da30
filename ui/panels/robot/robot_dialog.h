#pragma once

#include "app/workflow/experiment/robot_defaults.h"
#include "ui/widgets/edit_dialog.h"

class QCheckBox;
class QComboBox;
class QPlainTextEdit;
class QTableWidget;

namespace twinbench {

class Document;

/// Gives each joint of a robot an actuator or a state, and the robot a tool and a payload. It shows at once
/// whether each actuator can hold its joint.
class RobotDialog : public EditDialog {
  Q_OBJECT

 public:
  struct Import {
    ExperimentBundle loaded;  ///< As `loadRobot` gave it.
    QString projectPath;
  };

  /// With an `import`, the robot is a new one that goes into that project. Without one it is the open
  /// experiment.
  RobotDialog(Document& document, ImportedRobot robot, std::optional<Import> import, QWidget* parent);

 signals:
  /// The dialog has closed, and the robot is to be read again with this folder too.
  void meshFolderChosen(const QString& folder);

 private:
  void addJoints();
  void addTool();
  void addNotes();
  void chooseRole(QComboBox* chooser);
  /// Shows the robot's role and position in each row, and its fittings, unless the user has changed them.
  void showDefaults();
  /// What an import chooses depends on the tool, so it chooses again when that has changed. Throws
  /// InputError.
  void followTool();
  [[nodiscard]] Tool typedTool() const;
  /// The bundle as the fields have it. Throws InputError.
  [[nodiscard]] ExperimentBundle draft() const;
  void showLoads();
  void submit(const Done& done) override;

  Document& document_;
  ImportedRobot robot_;
  std::optional<Import> import_;
  QTableWidget* joints_;
  std::vector<QComboBox*>
      roles_;  ///< `roles_` and `positions_` have an entry for each of the mechanism's joints.
  std::vector<QLineEdit*> positions_;
  QLabel* overloads_;
  QPlainTextEdit* notes_;
  QComboBox* frame_;
  QLineEdit* offset_ = nullptr;
  QLineEdit* payload_ = nullptr;
  QLineEdit* payloadCentre_ = nullptr;
  QCheckBox* contacts_;
  QCheckBox* fixedBase_;
  QCheckBox* addsDynamics_;
  QCheckBox* fitGains_;
};

}  // namespace twinbench
