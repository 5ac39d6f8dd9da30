#pragma once

#include <QWidget>
#include <vector>

class QLabel;
class QPlainTextEdit;
class QTreeWidget;

namespace twinbench {

class Workspace;
struct ShownRun;

/// The stored scores of the ticked runs, side by side, with their failures and warnings; and the conditions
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
  void showConditions(const std::vector<ShownRun>& runs);
  void fillTable(const std::vector<ShownRun>& runs);
  [[nodiscard]] QString advice(const std::vector<ShownRun>& runs) const;

  Workspace& workspace_;
  QTreeWidget* table_;
  QPlainTextEdit* conditions_;
  QLabel* advice_;
  QLabel* warnings_;
  QStringList listed_;  ///< Stands for the runs in the table.
};

}  // namespace twinbench
