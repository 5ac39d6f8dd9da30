#pragma once

#include <QImage>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QWidget>
#include <memory>

#include "viz/scene/scene_content.h"

class QOpenGLFramebufferObject;
class QSinglePointEvent;
struct mjvCamera_;  // NOLINT(readability-identifier-naming): MuJoCo's name.

namespace twinbench {

class DebugOverlay;
class Grip;
class Mechanism;
class SceneRenderer;

/// A MuJoCo scene. The left button orbits, the right or middle one pans, the wheel zooms and a double click
/// resets the camera. A click picks a joint, and a drag with Ctrl pulls a link. A dark palette gives a dark
/// scene. It draws only when something has changed.
///
/// It renders off the screen and paints the picture. A QOpenGLWidget would send the whole window through
/// OpenGL at every change of a plot or a slider, which on a software renderer takes longer than a preview
/// does.
class Viewport : public QWidget {
  Q_OBJECT

 public:
  explicit Viewport(QWidget* parent = nullptr);
  ~Viewport() override;

  /// Whether this display can give the OpenGL context that a Viewport needs.
  static bool isSupported();

  void setMechanism(std::shared_ptr<const Mechanism> mechanism);
  /// Takes another version of the same mechanism. The camera stays where it is, unless the size has changed
  /// much.
  void reviseMechanism(std::shared_ptr<const Mechanism> mechanism);
  [[nodiscard]] const std::shared_ptr<const Mechanism>& mechanism() const { return mechanism_; }
  void setContent(SceneContent content);
  [[nodiscard]] const SceneContent& content() const { return content_; }

  /// The poses that the camera is to hold from its next reset until the user moves it, and that the floor is
  /// to lie beneath. With none, the camera is as the model has it. With no table, its height is −∞.
  void setPoses(const std::vector<Pose>& poses, bool hasContacts, double tableHeight);

  void setOverlayVisible(bool visible);
  void resetCamera();
  /// Makes the camera start this many times as far away as the model would have it.
  void setDistanceFactor(double factor);

  /// What it shows; null if there is nothing to show.
  const QImage& picture();
  /// The same view at another size, without the overlay and the marks.
  QImage pictureOf(QSize pixels);

  /// The joints that follow when a link is pulled.
  void setPosable(std::vector<std::string> joints) { posable_ = std::move(joints); }

 signals:
  void failed(const QString& reason);
  /// A click has met a link that this joint carries. With Ctrl, it `toggles`.
  void jointPicked(const QString& joint, bool toggles);
  /// A link has been pulled and let go. `positions` has the joints that moved.
  void posed(const std::map<std::string, double>& positions);

 protected:
  void changeEvent(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  void redraw();
  /// Null if it fails.
  QImage drawScene(QSize pixels, bool hasOverlay);
  void drawOverlay();
  void drawLabels();
  void releaseGraphics();
  bool overlayTakes(const QSinglePointEvent& event, float wheelSteps = 0);

  std::shared_ptr<const Mechanism> mechanism_;
  SceneContent content_;
  Staging staging_;
  std::vector<Vector3> corners_;
  std::vector<Vector3> framed_;  ///< The corners that the camera holds at any size, until the user moves it.
  std::unique_ptr<mjvCamera_> camera_;
  std::unique_ptr<SceneRenderer> renderer_;
  std::unique_ptr<DebugOverlay> overlay_;
  std::vector<std::string> posable_;
  std::unique_ptr<Grip> grip_;  ///< While a link is held.
  QOffscreenSurface surface_;
  QOpenGLContext context_;
  std::unique_ptr<QOpenGLFramebufferObject> frame_;
  QImage picture_;
  double framedExtent_ = 1.0;  ///< The model's extent when the camera was last reset.
  double distanceFactor_ = 1.0;
  bool stale_ = true;
  bool software_ = false;
  bool overlayVisible_ = false;
  bool steering_ = false;  ///< A drag that began outside the overlay is moving the camera.
  QPointF pressedAt_;
  QPointF lastPointer_;
};

}  // namespace twinbench
