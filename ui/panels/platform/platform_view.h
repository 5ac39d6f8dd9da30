#pragma once

#include <QWidget>

#include "ui/document/platform_draft.h"

class QCheckBox;
class QLabel;

namespace twinbench {

class SceneSurface;
class Viewport;

/// A draft in its pose, inside its workspace, and that workspace's legend. Without OpenGL it has the legend
/// only.
class PlatformView : public QWidget {
  Q_OBJECT

 public:
  PlatformView(PlatformDraft& draft, QWidget* parent);

  /// For a design of another size.
  void resetCamera();

 private:
  void refresh();
  [[nodiscard]] QStringList legendLines() const;

  PlatformDraft& draft_;
  Viewport* viewport_ = nullptr;
  QLabel* legend_;
  QCheckBox* showsWorkspace_;
  std::shared_ptr<const SceneSurface> surface_;
};

}  // namespace twinbench
