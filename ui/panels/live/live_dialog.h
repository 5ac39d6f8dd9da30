#pragma once

#include "ui/document/live_session.h"
#include "ui/widgets/edit_dialog.h"

class QComboBox;

namespace twinbench {

class ConnectionForm;
class Workspace;

/// Sets a live session of the open experiment up, and starts it. The settings keep what was last started for
/// each experiment and role; of the key, only its file's name.
class LiveDialog : public EditDialog {
  Q_OBJECT

 public:
  LiveDialog(Workspace& workspace, LiveSetup::Role role, QWidget* parent);

 private:
  void submit(const Done& done) override;
  void addEndpoint();
  void recall();
  void load(const QString& path);
  void save();
  /// As its file would give it back. Throws InputError.
  [[nodiscard]] Connection checkedConnection() const;
  /// Shows what `action` throws.
  void attempt(const std::function<void()>& action);

  Workspace& workspace_;
  LiveSetup::Role role_;
  ExperimentPtr experiment_;
  QString group_;  ///< In the settings.
  QLineEdit* address_ = nullptr;
  QLineEdit* port_ = nullptr;
  QLineEdit* keyFile_ = nullptr;
  QComboBox* pace_;
  ConnectionForm* connection_;
};

}  // namespace twinbench
