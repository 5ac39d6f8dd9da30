#pragma once

#include <QElapsedTimer>
#include <QWidget>

#include "core/base/table.h"

class QCheckBox;
class QLabel;
class QListWidget;
class QPushButton;
class QVBoxLayout;

namespace twinbench {

class LiveSession;
class TableView;

/// Where a live session listens, its status, figures and events, and its controls.
class LivePanel : public QWidget {
  Q_OBJECT

 public:
  explicit LivePanel(LiveSession& session);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  QLayout* makeSwitches();
  QWidget* makeLists();
  void showState();
  void showTables();
  void showEvents();

  LiveSession& session_;
  QLabel* state_;
  QLabel* detail_;
  QCheckBox* arm_;
  QPushButton* standIn_;
  QPushButton* end_;
  QVBoxLayout* tables_;
  QListWidget* events_;
  std::vector<std::pair<QLabel*, TableView*>> sections_;
  std::int64_t eventsShown_ = 0;
  QElapsedTimer sinceTables_;
};

/// Says that a live session is soft real time, and not a safety system.
QLabel* safetyLabel(QWidget* parent);

}  // namespace twinbench
