#pragma once

#include <QRectF>
#include <QSize>
#include <vector>

#include "viz/scene/scene_content.h"

struct ImGuiContext;

namespace twinbench {

class SceneRenderer;

/// The Dear ImGui window over the viewport. It is made, drawn and destroyed with one OpenGL context current.
class DebugOverlay {
 public:
  explicit DebugOverlay(double pixelRatio);
  ~DebugOverlay();
  DebugOverlay(const DebugOverlay&) = delete;
  DebugOverlay& operator=(const DebugOverlay&) = delete;

  /// Tells it of the pointer, in logical pixels. Returns whether the overlay takes the event for itself.
  bool pointerEvent(QPointF position, bool pressed, float wheelSteps);

  /// Draws into the bound framebuffer, and lets the user change the renderer's flags. Returns whether another
  /// frame is needed to show the effect.
  bool draw(const std::vector<DebugSection>& sections, SceneRenderer& renderer, QSize size,
            double pixelRatio);

 private:
  ImGuiContext* context_;
  QRectF area_;
  bool pressed_ = false;
  bool pressUnseen_ = false;  ///< A click may be over before the next frame.
  int framesToSettle_ = 3;
};

}  // namespace twinbench
