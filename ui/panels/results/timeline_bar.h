#pragma once

#include <QWidget>

class QLabel;
class QProgressBar;
class QSlider;
class QToolButton;

namespace twinbench {

class Workspace;

/// The playhead's controls, the speed of the run, and the progress of any work in the background.
class TimelineBar : public QWidget {
  Q_OBJECT

 public:
  explicit TimelineBar(Workspace& workspace, QWidget* parent = nullptr);

 private:
  void showTime();
  void showStatus();

  Workspace& workspace_;
  QToolButton* play_;
  QSlider* slider_;
  QLabel* time_;
  QLabel* status_;
  QProgressBar* progress_;
  QToolButton* cancel_;
};

}  // namespace twinbench
