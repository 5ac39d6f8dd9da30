#pragma once

#include <QTimer>
#include <QWidget>
#include <vector>

class QComboBox;
class QGridLayout;
class QLabel;

namespace twinbench {

class SignalPlot;
class Workspace;

/// A small plot of one signal for every joint, on one span of time. A click chooses that joint and instant.
/// It is drawn only while it is seen.
class JointGrid : public QWidget {
  Q_OBJECT

 public:
  explicit JointGrid(Workspace& workspace, QWidget* parent = nullptr);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  struct Cell {
    QLabel* title = nullptr;
    SignalPlot* plot = nullptr;
  };

  void arrange(std::size_t joints);
  void refresh();
  void showCursor();

  Workspace& workspace_;
  QComboBox* signal_;
  QLabel* legend_;
  QGridLayout* grid_;
  std::vector<Cell> cells_;
  QTimer refreshTimer_;
};

}  // namespace twinbench
