#pragma once

#include <QWidget>

class QLabel;

#include "ui/figures/tool_paths.h"

namespace twinbench {

class Viewport;
class Workspace;

/// The rig at the playhead's instant. Without OpenGL it says so, and the rest of the window works on.
class ViewportPanel : public QWidget {
  Q_OBJECT

 public:
  explicit ViewportPanel(Workspace& workspace, QWidget* parent = nullptr);

  void setOverlayVisible(bool visible);
  /// Shows the model's own colours in place of the run's.
  void showOwnColours(bool own);
  void resetCamera();

 private:
  void showMechanism();
  void refresh();
  void showLive();

  Workspace& workspace_;
  Viewport* viewport_ = nullptr;
  QLabel* caption_;
  ToolPaths paths_;
  bool ownColours_ = false;
};

}  // namespace twinbench
