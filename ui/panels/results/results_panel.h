#pragma once

#include <QWidget>
#include <string>
#include <vector>

class QLabel;
class QPlainTextEdit;
class QPushButton;
class QTreeWidget;

namespace twinbench {

class Workspace;
struct ShownRun;

/// The stored scores of the ticked runs, side by side, with their findings; and the conditions
/// under which their accuracy, and that of the ticked measurements, was found.
class ResultsPanel : public QWidget {
  Q_OBJECT

 public:
  explicit ResultsPanel(Workspace& workspace, QWidget* parent = nullptr);

 signals:
  /// The user wants to see where this result came from.
  void runActivated(qlonglong id);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void refresh();
  void showFindings(const std::vector<ShownRun>& runs);
  void acceptError();
  void showConditions(const std::vector<ShownRun>& runs);
  void fillTable(const std::vector<ShownRun>& runs);
  [[nodiscard]] QString advice(const std::vector<ShownRun>& runs) const;

  Workspace& workspace_;
  QTreeWidget* table_;
  QPlainTextEdit* conditions_;
  QLabel* advice_;
  QLabel* warnings_;
  QPushButton* accept_;
  std::string acceptable_;  ///< The code of the error that it would accept.
  QStringList listed_;      ///< Identifies the runs in the table, to detect a change.
};

}  // namespace twinbench
