#pragma once

#include <QDialog>
#include <QPointer>

class QLineEdit;
class QListWidget;

namespace twinbench {

/// Finds any of a menu bar's actions by words from its menu and its text, and runs it.
class CommandPalette : public QDialog {
  Q_OBJECT

 public:
  CommandPalette(const QWidget& menuBar, QWidget* parent);

  void accept() override;

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void addActionsOf(const QWidget& menu, const QString& path);
  void filter(const QString& words);

  QLineEdit* words_;
  QListWidget* list_;
  QList<QPointer<QAction>> actions_;  ///< One for each row.
};

}  // namespace twinbench
