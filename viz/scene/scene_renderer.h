#pragma once

#include <mujoco/mujoco.h>

#include <QPointF>
#include <QSize>

#include "core/mechanism/mechanism.h"
#include "viz/scene/scene_content.h"

namespace twinbench {

/// MuJoCo's renderer for one model. It is made, used and destroyed with one OpenGL context current, which
/// must have a compatibility profile. Throws MujocoError.
class SceneRenderer {
 public:
  /// `plain` leaves out shadows, reflections and multisampling, which are too slow on a software renderer.
  SceneRenderer(const Mechanism& mechanism, bool plain);
  ~SceneRenderer();
  SceneRenderer(const SceneRenderer&) = delete;
  SceneRenderer& operator=(const SceneRenderer&) = delete;

  /// Takes another version of its model, if what it has given to OpenGL suits that too, and says whether so.
  bool revise(const Mechanism& mechanism);

  /// Draws into MuJoCo's offscreen buffer, and returns that framebuffer. `size` is in device pixels.
  unsigned render(const SceneContent& content, const Staging& staging, mjvCamera& camera, QSize size);

  struct Hit {
    int body = 0;  ///< MuJoCo's index.
    Vector3 point;
    std::string joint;  ///< The one that carries it.
  };
  /// What the last picture, of this size, has at a pixel; nothing if no joint carries that.
  [[nodiscard]] std::optional<Hit> hitAt(QPointF pixel, QSize size, const Pose& solid);
  /// `point`, moved across the view by some pixels of the last picture.
  [[nodiscard]] Vector3 movedBy(Vector3 point, QPointF pixels, QSize size) const;
  /// Nothing if there is no such joint.
  [[nodiscard]] std::optional<Vector3> anchorOf(const std::string& joint, const Pose& solid);

  /// Where the last picture, of this size, has a point; nothing if that is behind the camera.
  [[nodiscard]] std::optional<QPointF> pixelOf(Vector3 point, QSize size) const;

  /// MuJoCo's display flags.
  mjvOption& options() { return options_; }
  mjvScene& scene() { return scene_; }

 private:
  void takeModel(const Mechanism& mechanism);
  void place(const Pose& pose);
  void addBackdrop(double distance);
  void addTable(double height);
  void stage(const Staging& staging, double distance);
  void addGhost(const Pose& pose);
  void addPath(const ScenePath& path);
  void addArrows(const SceneContent& content);

  bool plain_;
  double firstExtent_;
  ModelHandle model_;
  DataHandle data_;
  mjvOption options_{};
  mjvScene scene_{};
  mjrContext context_{};
};

}  // namespace twinbench
