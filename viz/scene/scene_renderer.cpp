#include "viz/scene/scene_renderer.h"

#include <GL/gl.h>

#include <algorithm>
#include <span>

#include "viz/scene/scene_surface.h"

namespace twinbench {
namespace {

constexpr int maxGhosts = 8;
constexpr std::size_t maxPaths = 3;
constexpr float ghostOpacity = 0.28F;
constexpr float ghostMargin = 0.005F;  // Fraction of the model's extent: a ghost on the solid shows as a rim.

/// Keeps some of the shape's own lightness, so that its parts can still be told apart.
void tint(mjvGeom& geom, const QColor& colour) {
  const float shade = 0.7F + 0.5F * (geom.rgba[0] + geom.rgba[1] + geom.rgba[2]) / 3;
  geom.rgba[0] = shade * colour.redF();
  geom.rgba[1] = shade * colour.greenF();
  geom.rgba[2] = shade * colour.blueF();
  geom.rgba[3] *= colour.alphaF();
}

bool isMovingShape(const mjvGeom& geom) {
  return geom.objtype == mjOBJ_GEOM && geom.category == mjCAT_DYNAMIC;
}

Vector3 vectorOf(const float* three) {
  return {three[0], three[1], three[2]};
}

/// Across the view, at the depth of `point`.
double pixelsPerMetre(const mjvGLCamera& eye, Vector3 point, QSize size) {
  const double depth = (point - vectorOf(eye.pos)).dot(vectorOf(eye.forward));
  return (eye.orthographic != 0 ? 1.0 : eye.frustum_near / depth) * size.height() /
         (eye.frustum_top - eye.frustum_bottom);
}

/// Whether both are made of the same simple shapes, whatever their sizes, and have the same textures.
bool sharesGraphics(const mjModel& first, const mjModel& second) {
  const auto isSimple = [](const mjModel& model) {
    return model.nmesh + model.nhfield + model.nskin + model.nflex == 0;
  };
  return isSimple(first) && isSimple(second) &&
         std::equal(first.geom_type, first.geom_type + first.ngeom, second.geom_type,
                    second.geom_type + second.ngeom) &&
         std::equal(first.tex_data, first.tex_data + first.ntexdata, second.tex_data,
                    second.tex_data + second.ntexdata);
}

}  // namespace

SceneRenderer::SceneRenderer(const Mechanism& mechanism, bool plain)
    : plain_(plain), firstExtent_(mechanism.extent()) {
  takeModel(mechanism);
  mjv_defaultOption(&options_);
  mjv_defaultScene(&scene_);
  mjr_defaultContext(&context_);
  mjr_makeContext(model_.get(), &context_, mjFONTSCALE_100);
  mjv_makeScene(model_.get(), &scene_,
                5000 + static_cast<int>(maxPaths * ScenePath::maxPieces) +
                    (maxGhosts + 1) * static_cast<int>(model_->ngeom));
  scene_.flags[mjRND_SHADOW] = scene_.flags[mjRND_REFLECTION] = plain ? 0 : 1;
}

SceneRenderer::~SceneRenderer() {
  mjr_freeContext(&context_);
  mjv_freeScene(&scene_);
}

void SceneRenderer::takeModel(const Mechanism& mechanism) {
  model_.reset(mj_copyModel(nullptr, &mechanism.model()));
  data_.reset(mj_makeData(model_.get()));
  if (plain_) {
    model_->vis.quality.offsamples = 0;
    model_->vis.quality.shadowsize = std::min(model_->vis.quality.shadowsize, 2048);
  }
  if (model_->nlight == 0) {
    std::fill_n(model_->vis.headlight.ambient, 3, 0.45F);
    std::fill_n(model_->vis.headlight.diffuse, 3, 0.6F);
  }
}

bool SceneRenderer::revise(const Mechanism& mechanism) {
  // The floor's grid and the shadows' reach were sized for the first model.
  const bool isNear = std::abs(std::log(mechanism.extent() / firstExtent_)) < std::log(1.5);
  if (!isNear || !sharesGraphics(*model_, mechanism.model())) {
    return false;
  }
  takeModel(mechanism);
  return true;
}

std::optional<QPointF> SceneRenderer::pixelOf(Vector3 point, QSize size) const {
  const mjvGLCamera eye = mjv_averageCamera(&scene_.camera[0], &scene_.camera[1]);
  const Vector3 forward = vectorOf(eye.forward);
  const Vector3 up = vectorOf(eye.up);
  const Vector3 ray = point - vectorOf(eye.pos);
  if (ray.dot(forward) < eye.frustum_near) {
    return std::nullopt;
  }
  const double scale = pixelsPerMetre(eye, point, size);
  return QPointF(size.width() / 2.0 + scale * ray.dot(forward.cross(up)),
                 size.height() / 2.0 - scale * ray.dot(up));
}

void SceneRenderer::place(const Pose& pose) {
  const bool fits = pose.coordinates.size() == static_cast<std::size_t>(model_->nq);
  std::copy_n(fits ? pose.coordinates.data() : model_->qpos0, model_->nq, data_->qpos);
  mj_fwdKinematics(model_.get(), data_.get());
}

Vector3 SceneRenderer::movedBy(Vector3 point, QPointF pixels, QSize size) const {
  const mjvGLCamera eye = mjv_averageCamera(&scene_.camera[0], &scene_.camera[1]);
  const Vector3 up = vectorOf(eye.up);
  const double perPixel = 1 / pixelsPerMetre(eye, point, size);
  return point + (perPixel * pixels.x()) * vectorOf(eye.forward).cross(up) - (perPixel * pixels.y()) * up;
}

std::optional<SceneRenderer::Hit> SceneRenderer::hitAt(QPointF pixel, QSize size, const Pose& solid) {
  place(solid);
  std::array<double, 3> point{};
  mjvOption moving = options_;
  moving.flags[mjVIS_STATIC] = 0;  // The floor may be drawn below where the model has it.
  int geom = -1;
  int flex = -1;
  int skin = -1;
  const int body = mjv_select(model_.get(), data_.get(), &moving, 1.0 * size.width() / size.height(),
                              pixel.x() / size.width(), 1 - pixel.y() / size.height(), &scene_, point.data(),
                              &geom, &flex, &skin);
  const int link = body > 0 ? model_->body_weldid[body] : 0;
  if (model_->body_jntnum[link] == 0) {
    return std::nullopt;
  }
  return Hit{body, Vector3::from(point.data()),
             nameOrNumber(*model_, mjOBJ_JOINT, model_->body_jntadr[link])};
}

std::optional<Vector3> SceneRenderer::anchorOf(const std::string& joint, const Pose& solid) {
  const std::ptrdiff_t id = mj_name2id(model_.get(), mjOBJ_JOINT, joint.c_str());
  if (id < 0) {
    return std::nullopt;
  }
  place(solid);
  return Vector3::from(data_->xanchor + 3 * id);
}

/// A wall in the fog's colour, this far in front of the camera. MuJoCo's own background is black.
void SceneRenderer::addBackdrop(double distance) {
  const mjvGLCamera eye = mjv_averageCamera(&scene_.camera[0], &scene_.camera[1]);
  distance = std::min(distance, 0.9 * eye.frustum_far);
  std::array<double, 3> near{};
  std::array<double, 3> far{};
  for (std::size_t axis = 0; axis < near.size(); ++axis) {
    near.at(axis) = eye.pos[axis] + distance * eye.forward[axis];
    far.at(axis) = eye.pos[axis] + 1.01 * distance * eye.forward[axis];
  }
  mjvGeom& wall = scene_.geoms[scene_.ngeom++];
  mjv_initGeom(&wall, mjGEOM_CYLINDER, nullptr, nullptr, nullptr, context_.fogRGBA);
  mjv_connector(&wall, mjGEOM_CYLINDER, 10 * distance, near.data(), far.data());
  wall.category = mjCAT_DECOR;
  wall.rgba[3] = 1;
}

/// It is translucent, since the tool's point sinks in a little, and the rest of the robot passes through.
void SceneRenderer::addTable(double height) {
  constexpr std::array colour{0.76F, 0.6F, 0.42F, 0.6F};
  constexpr double halfThickness = 0.004;  // Of the model's extent.
  const std::array size{0.7 * firstExtent_, 0.7 * firstExtent_, halfThickness * firstExtent_};
  const std::array centre{model_->stat.center[0], model_->stat.center[1], height - size[2]};
  mjvGeom& top = scene_.geoms[scene_.ngeom++];
  mjv_initGeom(&top, mjGEOM_BOX, size.data(), centre.data(), nullptr, colour.data());
  top.category = mjCAT_DECOR;
  top.transparent = 1;
}

/// Where there is no sky to show, the floor fades into a plain backdrop.
void SceneRenderer::stage(const Staging& staging, double distance) {
  constexpr std::array lightBackdrop{0.91F, 0.93F, 0.95F};
  constexpr std::array darkBackdrop{0.11F, 0.12F, 0.14F};
  constexpr float darkFloor = 0.27F;  // Of its own lightness.
  constexpr double clearance =
      0.02;  // Of the model's extent. A robot that sinks less than this stands on the floor.
  const bool hasSky =
      !staging.isDark && std::count(model_->tex_type, model_->tex_type + model_->ntex, mjTEXTURE_SKYBOX) > 0;
  scene_.flags[mjRND_SKYBOX] = scene_.flags[mjRND_HAZE] = hasSky ? 1 : 0;
  scene_.flags[mjRND_FOG] = hasSky ? 0 : 1;
  std::ranges::copy(staging.isDark ? darkBackdrop : lightBackdrop, context_.fogRGBA);
  // MuJoCo gives OpenGL the fog only when it makes its context.
  const auto fogStart = static_cast<float>(2 * distance + firstExtent_);
  glFogf(GL_FOG_START, fogStart);
  glFogf(GL_FOG_END, 3 * fogStart);
  glFogfv(GL_FOG_COLOR, context_.fogRGBA);
  if (!hasSky) {
    addBackdrop(3 * fogStart);
  }
  if (staging.table) {
    addTable(*staging.table);
  }
  for (mjvGeom& geom : std::span(scene_.geoms, scene_.geoms + scene_.ngeom)) {
    if (geom.type != mjGEOM_PLANE || geom.objtype != mjOBJ_GEOM) {
      continue;
    }
    const bool isTouched = staging.hasContacts && (model_->geom_contype[geom.objid] != 0 ||
                                                   model_->geom_conaffinity[geom.objid] != 0);
    if (const auto lowest = static_cast<float>(staging.lowest.value_or(HUGE_VAL) + clearance * firstExtent_);
        !isTouched && lowest < geom.pos[2]) {
      geom.pos[2] = lowest - static_cast<float>(2 * clearance * firstExtent_);
    }
    for (float& part : std::span(geom.rgba, 3)) {
      part *= staging.isDark ? darkFloor : 1.0F;
    }
  }
}

void SceneRenderer::addGhost(const Pose& pose) {
  place(pose);
  const int first = scene_.ngeom;
  mjvOption shapesOnly;
  mjv_defaultOption(&shapesOnly);
  std::copy_n(options_.geomgroup, mjNGROUP, shapesOnly.geomgroup);
  mjvPerturb none;
  mjv_defaultPerturb(&none);
  mjv_addGeoms(model_.get(), data_.get(), &shapesOnly, &none, mjCAT_DYNAMIC, &scene_);
  for (mjvGeom& geom : std::span(scene_.geoms + first, scene_.geoms + scene_.ngeom)) {
    tint(geom, pose.colour.value_or(Qt::gray));
    geom.rgba[3] *= isMovingShape(geom) ? ghostOpacity : 0.0F;
    for (float& size : geom.size) {
      size += ghostMargin * static_cast<float>(model_->stat.extent);
    }
  }
}

void SceneRenderer::addPath(const ScenePath& path) {
  const std::array colour{path.colour.redF(), path.colour.greenF(), path.colour.blueF(), 1.0F};
  for (const auto& [from, to] :
       std::span(*path.pieces).first(std::min(path.pieces->size(), ScenePath::maxPieces))) {
    if (from != to && scene_.ngeom < scene_.maxgeom) {
      mjvGeom& line = scene_.geoms[scene_.ngeom++];
      mjv_initGeom(&line, mjGEOM_LINE, nullptr, nullptr, nullptr, colour.data());
      mjv_connector(&line, mjGEOM_LINE, path.width, std::array{from.x, from.y, from.z}.data(),
                    std::array{to.x, to.y, to.z}.data());
      line.category = mjCAT_DECOR;
    }
  }
}

/// The solid's pose must be in place.
void SceneRenderer::addArrows(const SceneContent& content) {
  constexpr double width = 0.012;  // Of the model's extent.
  std::vector<SceneArrow> arrows = content.arrows;
  for (const auto& [joint, length, colour] : content.jointArrows) {
    if (const std::ptrdiff_t id = mj_name2id(model_.get(), mjOBJ_JOINT, joint.c_str()); id >= 0) {
      const Vector3 anchor = Vector3::from(data_->xanchor + 3 * id);
      arrows.push_back({anchor, anchor + length * Vector3::from(data_->xaxis + 3 * id), colour});
    }
  }
  for (const auto& [from, to, colour] : arrows) {
    // MuJoCo draws an arrow half as long as it is told.
    const Vector3 twice = to + (to - from);
    if ((to - from).norm() > width * model_->stat.extent && scene_.ngeom < scene_.maxgeom) {
      mjvGeom& arrow = scene_.geoms[scene_.ngeom++];
      mjv_initGeom(&arrow, mjGEOM_ARROW, nullptr, nullptr, nullptr,
                   std::array{colour.redF(), colour.greenF(), colour.blueF(), 1.0F}.data());
      mjv_connector(&arrow, mjGEOM_ARROW, width * model_->stat.extent,
                    std::array{from.x, from.y, from.z}.data(), std::array{twice.x, twice.y, twice.z}.data());
      arrow.category = mjCAT_DECOR;
    }
  }
}

unsigned SceneRenderer::render(const SceneContent& content, const Staging& staging, mjvCamera& camera,
                               QSize size) {
  if (context_.offWidth != size.width() || context_.offHeight != size.height()) {
    mjr_resizeOffscreen(size.width(), size.height(), &context_);
  }
  place(content.solid);
  if (options_.flags[mjVIS_CONTACTPOINT] != 0) {
    mj_fwdPosition(model_.get(), data_.get());
  }
  mjv_updateScene(model_.get(), data_.get(), &options_, nullptr, &camera, mjCAT_ALL, &scene_);
  stage(staging, camera.distance);
  for (mjvGeom& geom : std::span(scene_.geoms, scene_.geoms + scene_.ngeom)) {
    if (!isMovingShape(geom)) {
      continue;
    }
    const int link = model_->body_weldid[model_->geom_bodyid[geom.objid]];
    const auto own = content.bodyColours.find(nameOrNumber(*model_, mjOBJ_BODY, link));
    if (content.solid.colour) {
      tint(geom, *content.solid.colour);
    }
    if (own != content.bodyColours.end()) {
      tint(geom, own->second);
    }
  }
  addArrows(content);
  for (const Pose& ghost :
       std::span(content.ghosts).first(std::min<std::size_t>(content.ghosts.size(), maxGhosts))) {
    addGhost(ghost);
  }
  const std::span paths = std::span(content.paths).first(std::min(content.paths.size(), maxPaths));
  for (const ScenePath& path : paths) {
    addPath(path);
  }
  mjr_setBuffer(mjFB_OFFSCREEN, &context_);
  mjr_render({0, 0, size.width(), size.height()}, &scene_, &context_);
  // The first on top: a later one may have the colour of what hides it.
  std::for_each(paths.rbegin(), paths.rend(), drawHiddenParts);
  if (content.surface) {
    content.surface->draw();
  }
  return context_.offFBO;
}

}  // namespace twinbench
