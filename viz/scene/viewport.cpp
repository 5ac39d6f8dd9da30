#include "viz/scene/viewport.h"

#include <QMouseEvent>
#include <QOpenGLContext>
#include <QOpenGLExtraFunctions>
#include <QRegularExpression>

#include "viz/scene/debug_overlay.h"
#include "viz/scene/scene_renderer.h"

namespace twinbench {
namespace {

QSurfaceFormat compatibilityFormat() {
  QSurfaceFormat format;
  format.setRenderableType(QSurfaceFormat::OpenGL);
  format.setProfile(QSurfaceFormat::CompatibilityProfile);
  return format;
}

}  // namespace

Viewport::Viewport(QWidget* parent) : QOpenGLWidget(parent), camera_(std::make_unique<mjvCamera>()) {
  setFormat(compatibilityFormat());
  setMouseTracking(true);
}

Viewport::~Viewport() {
  disconnect(contextWatch_);
  releaseGraphics();
}

bool Viewport::isSupported() {
  QOpenGLContext probe;
  probe.setFormat(compatibilityFormat());
  return probe.create() && !probe.isOpenGLES() && probe.format().majorVersion() >= 3;
}

void Viewport::setMechanism(std::shared_ptr<const Mechanism> mechanism) {
  if (mechanism != mechanism_) {
    releaseGraphics();
    mechanism_ = std::move(mechanism);
    resetCamera();
  }
}

void Viewport::setContent(SceneContent content) {
  content_ = std::move(content);
  update();
}

void Viewport::setOverlayVisible(bool visible) {
  overlayVisible_ = visible;
  update();
}

void Viewport::resetCamera() {
  if (mechanism_) {
    mjv_defaultFreeCamera(&mechanism_->model(), camera_.get());
    // A model with no light was not staged for viewing, and its extent leaves its links no room to swing.
    camera_->distance *= mechanism_->model().nlight == 0 ? 2.4 : 1.0;
  }
  update();
}

void Viewport::initializeGL() {
  // Floating or docking the widget can replace its context.
  disconnect(contextWatch_);
  contextWatch_ = connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, &Viewport::releaseGraphics);
  const QString renderer(reinterpret_cast<const char*>(context()->functions()->glGetString(GL_RENDERER)));
  software_ = renderer.contains(
      QRegularExpression("llvmpipe|softpipe|software|swrast", QRegularExpression::CaseInsensitiveOption));
}

void Viewport::releaseGraphics() {
  if (renderer_ || overlay_) {
    makeCurrent();
    overlay_.reset();
    renderer_.reset();
    doneCurrent();
  }
}

void Viewport::paintGL() {
  QOpenGLExtraFunctions& gl = *context()->extraFunctions();
  try {
    if (mechanism_) {
      drawScene();
      drawOverlay();
    }
  } catch (const MujocoError& error) {
    mechanism_.reset();
    emit failed(error.what());
  }
  // What is translucent in the scene must not make the window so.
  const QColor background = palette().color(QPalette::Base);
  const GLboolean blank = mechanism_ ? GL_FALSE : GL_TRUE;
  gl.glBindFramebuffer(GL_FRAMEBUFFER, defaultFramebufferObject());
  gl.glDisable(GL_SCISSOR_TEST);
  gl.glColorMask(blank, blank, blank, GL_TRUE);
  gl.glClearColor(background.redF(), background.greenF(), background.blueF(), 1);
  gl.glClear(GL_COLOR_BUFFER_BIT);
  gl.glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

void Viewport::drawScene() {
  if (!renderer_) {
    renderer_ = std::make_unique<SceneRenderer>(*mechanism_, software_);
  }
  // MuJoCo cannot draw into Qt's framebuffer, so it draws into its own, and that is copied.
  const QSize pixels = (size() * devicePixelRatioF()).expandedTo({1, 1});
  const GLuint drawn = renderer_->render(content_, *camera_, pixels);
  QOpenGLExtraFunctions& gl = *context()->extraFunctions();
  gl.glBindFramebuffer(GL_READ_FRAMEBUFFER, drawn);
  gl.glBindFramebuffer(GL_DRAW_FRAMEBUFFER, defaultFramebufferObject());
  gl.glBlitFramebuffer(0, 0, pixels.width(), pixels.height(), 0, 0, pixels.width(), pixels.height(),
                       GL_COLOR_BUFFER_BIT, GL_NEAREST);
  gl.glBindFramebuffer(GL_FRAMEBUFFER, defaultFramebufferObject());
}

void Viewport::drawOverlay() {
  if (!overlayVisible_) {
    overlay_.reset();
    return;
  }
  // ImGui uses whichever texture unit is active, and MuJoCo may leave its shadow map's.
  context()->functions()->glActiveTexture(GL_TEXTURE0);
  if (!overlay_) {
    overlay_ = std::make_unique<DebugOverlay>(devicePixelRatioF());
  }
  if (overlay_->draw(content_.debug, *renderer_, size(), devicePixelRatioF())) {
    update();
  }
}

bool Viewport::overlayTakes(const QSinglePointEvent& event, float wheelSteps) {
  if (!overlay_ || steering_) {
    return false;
  }
  update();
  return overlay_->pointerEvent(event.position(), event.buttons().testFlag(Qt::LeftButton), wheelSteps);
}

void Viewport::mousePressEvent(QMouseEvent* event) {
  steering_ = !overlayTakes(*event);
  lastPointer_ = event->position();
}

void Viewport::mouseMoveEvent(QMouseEvent* event) {
  if (overlayTakes(*event) || !steering_ || !mechanism_) {
    return;
  }
  const QPointF moved = (event->position() - lastPointer_) / height();
  const bool orbits = event->buttons() == Qt::LeftButton && !event->modifiers().testFlag(Qt::ShiftModifier);
  lastPointer_ = event->position();
  mjv_moveCamera(&mechanism_->model(), orbits ? mjMOUSE_ROTATE_V : mjMOUSE_MOVE_V, moved.x(), moved.y(),
                 camera_.get());
  update();
}

void Viewport::mouseReleaseEvent(QMouseEvent* event) {
  steering_ = false;
  overlayTakes(*event);
}

void Viewport::mouseDoubleClickEvent(QMouseEvent* event) {
  if (!overlayTakes(*event)) {
    resetCamera();
  }
}

void Viewport::wheelEvent(QWheelEvent* event) {
  const float steps = static_cast<float>(event->angleDelta().y()) / 120;
  if (!overlayTakes(*event, steps) && mechanism_) {
    mjv_moveCamera(&mechanism_->model(), mjMOUSE_ZOOM, 0, 0.05 * steps, camera_.get());
    update();
  }
}

}  // namespace twinbench
