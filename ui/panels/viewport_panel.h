#pragma once

#include <QWidget>

class QLabel;

namespace twinbench {

class Viewport;
class Workspace;

/// The rig at the playhead's instant. Without OpenGL it says so, and the rest of the window works on.
class ViewportPanel : public QWidget {
  Q_OBJECT

 public:
  explicit ViewportPanel(Workspace& workspace, QWidget* parent = nullptr);

  void setOverlayVisible(bool visible);
  void resetCamera();

 private:
  void refresh();

  Workspace& workspace_;
  Viewport* viewport_ = nullptr;
  QLabel* caption_;
};

}  // namespace twinbench
