#include "viz/scene/viewport.h"

#include <QApplication>
#include <QMouseEvent>
#include <QOpenGLExtraFunctions>
#include <QOpenGLFramebufferObject>
#include <QPainter>
#include <QRegularExpression>

#include "viz/scene/debug_overlay.h"
#include "viz/scene/framing.h"
#include "viz/scene/grip.h"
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

Viewport::Viewport(QWidget* parent) : QWidget(parent), camera_(std::make_unique<mjvCamera>()) {
  setMouseTracking(true);
  setAttribute(Qt::WA_OpaquePaintEvent);
  context_.setFormat(compatibilityFormat());
  context_.create();
  surface_.setFormat(context_.format());
  surface_.create();
  if (context_.makeCurrent(&surface_)) {
    const QString renderer(reinterpret_cast<const char*>(context_.functions()->glGetString(GL_RENDERER)));
    software_ = renderer.contains(
        QRegularExpression("llvmpipe|softpipe|software|swrast", QRegularExpression::CaseInsensitiveOption));
  }
}

Viewport::~Viewport() {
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
    corners_.clear();
    staging_ = {staging_.isDark};
    resetCamera();
  }
}

void Viewport::setPoses(const std::vector<Pose>& poses, bool hasContacts, double tableHeight) {
  corners_ = mechanism_ ? cornersOf(mechanism_->model(), poses) : std::vector<Vector3>();
  framed_ = framed_.empty() ? framed_ : corners_;
  staging_.hasContacts = hasContacts;
  staging_.table = std::isfinite(tableHeight) ? std::optional(tableHeight) : std::nullopt;
  staging_.lowest =
      corners_.empty() ? std::nullopt : std::optional(std::ranges::min(corners_, {}, &Vector3::z).z);
  redraw();
}

void Viewport::reviseMechanism(std::shared_ptr<const Mechanism> mechanism) {
  if (!mechanism_ || mechanism == mechanism_) {
    return;
  }
  grip_.reset();
  if (!renderer_ || !renderer_->revise(*mechanism)) {
    releaseGraphics();
  }
  const bool staysInView = std::abs(std::log(mechanism->extent() / framedExtent_)) < std::log(1.5);
  mechanism_ = std::move(mechanism);
  if (staysInView) {
    redraw();
  } else {
    resetCamera();
  }
}

void Viewport::setContent(SceneContent content) {
  if (overlayVisible_ || content.solid != content_.solid || content.ghosts != content_.ghosts ||
      content.paths != content_.paths || content.surface != content_.surface ||
      content.labels != content_.labels || content.bodyColours != content_.bodyColours ||
      content.markedJoints != content_.markedJoints || content.arrows != content_.arrows ||
      content.jointArrows != content_.jointArrows) {
    redraw();
  }
  content_ = std::move(content);
}

void Viewport::setOverlayVisible(bool visible) {
  overlayVisible_ = visible;
  redraw();
}

void Viewport::resetCamera() {
  if (mechanism_) {
    framedExtent_ = mechanism_->extent();
    framed_ = corners_;
    mjv_defaultFreeCamera(&mechanism_->model(), camera_.get());
    // A model with no light was not staged for viewing, and its extent leaves its links no room to swing.
    camera_->distance *= distanceFactor_ * (mechanism_->model().nlight == 0 ? 2.4 : 1.0);
  }
  redraw();
}

void Viewport::setDistanceFactor(double factor) {
  distanceFactor_ = factor;
  resetCamera();
}

void Viewport::releaseGraphics() {
  context_.makeCurrent(&surface_);
  grip_.reset();
  overlay_.reset();
  renderer_.reset();
  frame_.reset();
}

void Viewport::redraw() {
  stale_ = true;
  update();
}

const QImage& Viewport::picture() {
  const QSize pixels = (size() * devicePixelRatioF()).expandedTo({1, 1});
  if (std::exchange(stale_, false) || picture_.size() != pixels) {
    picture_ = drawScene(pixels, true);
    drawLabels();
  }
  return picture_;
}

QImage Viewport::pictureOf(QSize pixels) {
  stale_ = true;  // Picking goes by the last picture.
  return drawScene(pixels, false);
}

void Viewport::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) {
    redraw();
  }
  QWidget::changeEvent(event);
}

void Viewport::paintEvent(QPaintEvent* /*event*/) {
  const QImage& shown = picture();
  QPainter painter(this);
  if (shown.isNull()) {
    painter.fillRect(rect(), palette().base());
  } else {
    painter.drawImage(rect(), shown);
  }
}

QImage Viewport::drawScene(QSize pixels, bool hasOverlay) try {
  if (!mechanism_ || !context_.makeCurrent(&surface_)) {
    return {};
  }
  if (!renderer_) {
    renderer_ = std::make_unique<SceneRenderer>(*mechanism_, software_);
  }
  if (!frame_ || frame_->size() != pixels) {
    frame_ = std::make_unique<QOpenGLFramebufferObject>(pixels);
  }
  if (!framed_.empty()) {
    aimAt(framed_, mechanism_->model().vis.global.fovy, 1.0 * pixels.width() / pixels.height(), *camera_);
  }
  staging_.isDark = palette().window().color().lightness() < palette().windowText().color().lightness();
  // The copy from MuJoCo's own buffer also resolves its multisampling.
  const GLuint drawn =
      renderer_->render(grip_ ? SceneContent{grip_->pose()} : content_, staging_, *camera_, pixels);
  QOpenGLExtraFunctions& gl = *context_.extraFunctions();
  gl.glBindFramebuffer(GL_READ_FRAMEBUFFER, drawn);
  gl.glBindFramebuffer(GL_DRAW_FRAMEBUFFER, frame_->handle());
  gl.glBlitFramebuffer(0, 0, pixels.width(), pixels.height(), 0, 0, pixels.width(), pixels.height(),
                       GL_COLOR_BUFFER_BIT, GL_NEAREST);
  gl.glBindFramebuffer(GL_FRAMEBUFFER, frame_->handle());
  if (hasOverlay) {
    drawOverlay();
  }

  // What is translucent in the scene must not make the picture so.
  gl.glDisable(GL_SCISSOR_TEST);
  gl.glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_TRUE);
  gl.glClearColor(0, 0, 0, 1);
  gl.glClear(GL_COLOR_BUFFER_BIT);
  gl.glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
  return frame_->toImage();
} catch (const MujocoError& error) {
  grip_.reset();
  mechanism_.reset();
  emit failed(error.what());
  return {};
}

void Viewport::drawLabels() {
  if (picture_.isNull() || grip_) {
    return;
  }
  std::vector<SceneLabel> labels = content_.labels;
  for (const std::string& joint : content_.markedJoints) {
    if (const std::optional<Vector3> anchor = renderer_->anchorOf(joint, content_.solid)) {
      labels.push_back({*anchor, "", palette().highlight().color()});
    }
  }
  if (labels.empty()) {
    return;
  }
  QPainter painter(&picture_);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.scale(devicePixelRatioF(), devicePixelRatioF());
  painter.setFont(font());
  const double height = fontMetrics().height();
  for (const SceneLabel& label : labels) {
    if (const std::optional<QPointF> pixel = renderer_->pixelOf(label.position, size())) {
      QRectF badge(0, 0, std::max(height, fontMetrics().horizontalAdvance(label.text) + height / 2), height);
      badge.setSize(label.text.isEmpty() ? 0.6 * badge.size() : badge.size());
      badge.moveCenter(*pixel);
      painter.setPen(Qt::white);
      painter.setBrush(label.colour);
      painter.drawRoundedRect(badge, height / 2, height / 2);
      painter.drawText(badge, Qt::AlignCenter, label.text);
    }
  }
}

void Viewport::drawOverlay() {
  if (!overlayVisible_) {
    overlay_.reset();
    return;
  }
  // ImGui uses whichever texture unit is active, and MuJoCo may leave its shadow map's.
  context_.functions()->glActiveTexture(GL_TEXTURE0);
  if (!overlay_) {
    overlay_ = std::make_unique<DebugOverlay>(devicePixelRatioF());
  }
  if (overlay_->draw(content_.debug, *renderer_, size(), devicePixelRatioF())) {
    redraw();
  }
}

bool Viewport::overlayTakes(const QSinglePointEvent& event, float wheelSteps) {
  if (!overlay_ || steering_) {
    return false;
  }
  redraw();
  return overlay_->pointerEvent(event.position(), event.buttons().testFlag(Qt::LeftButton), wheelSteps);
}

void Viewport::mousePressEvent(QMouseEvent* event) {
  steering_ = !overlayTakes(*event);
  pressedAt_ = lastPointer_ = event->position();
  const bool pulls = steering_ && event->button() == Qt::LeftButton &&
                     event->modifiers().testFlag(Qt::ControlModifier) && !posable_.empty() &&
                     !picture().isNull();
  if (const auto hit = pulls ? renderer_->hitAt(pressedAt_, size(), content_.solid) : std::nullopt) {
    grip_ = std::make_unique<Grip>(*mechanism_, content_.solid, hit->body, hit->point, posable_);
  }
}

void Viewport::mouseMoveEvent(QMouseEvent* event) {
  if (overlayTakes(*event) || !steering_ || !mechanism_) {
    return;
  }
  if (grip_) {
    grip_->pullTo(renderer_->movedBy(grip_->start(), event->position() - pressedAt_, size()));
    redraw();
    return;
  }
  const QPointF moved = (event->position() - lastPointer_) / height();
  const bool orbits = event->buttons() == Qt::LeftButton && !event->modifiers().testFlag(Qt::ShiftModifier);
  lastPointer_ = event->position();
  framed_.clear();
  mjv_moveCamera(&mechanism_->model(), orbits ? mjMOUSE_ROTATE_V : mjMOUSE_MOVE_V, moved.x(), moved.y(),
                 camera_.get());
  redraw();
}

void Viewport::mouseReleaseEvent(QMouseEvent* event) {
  const bool isClick = std::exchange(steering_, false) && event->button() == Qt::LeftButton &&
                       (event->position() - pressedAt_).manhattanLength() < QApplication::startDragDistance();
  if (const std::unique_ptr<Grip> grip = std::exchange(grip_, nullptr)) {
    redraw();
    if (!isClick && !grip->moved().empty()) {
      emit posed(grip->moved());
    }
  }
  if (const auto hit = isClick && !picture().isNull()
                           ? renderer_->hitAt(event->position(), size(), content_.solid)
                           : std::nullopt) {
    emit jointPicked(QString::fromStdString(hit->joint), event->modifiers().testFlag(Qt::ControlModifier));
  }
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
    framed_.clear();
    mjv_moveCamera(&mechanism_->model(), mjMOUSE_ZOOM, 0, 0.05 * steps, camera_.get());
    redraw();
  }
}

}  // namespace twinbench
