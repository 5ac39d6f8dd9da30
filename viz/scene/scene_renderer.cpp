#include "viz/scene/scene_renderer.h"

#include <algorithm>
#include <span>

namespace twinbench {
namespace {

constexpr int mostGhosts = 8;
constexpr std::size_t mostPaths = 3;
constexpr float ghostOpacity = 0.28F;
constexpr float ghostSwell = 0.005F;  // Of the model's extent: a ghost that lies on the solid shows as a rim.

/// Keeps some of the shape's own lightness, so that its parts can still be told apart.
void tint(mjvGeom& geom, const QColor& colour) {
  const float shade = 0.7F + 0.5F * (geom.rgba[0] + geom.rgba[1] + geom.rgba[2]) / 3;
  geom.rgba[0] = shade * colour.redF();
  geom.rgba[1] = shade * colour.greenF();
  geom.rgba[2] = shade * colour.blueF();
}

bool isMovingShape(const mjvGeom& geom) {
  return geom.objtype == mjOBJ_GEOM && geom.category == mjCAT_DYNAMIC;
}

}  // namespace

SceneRenderer::SceneRenderer(const Mechanism& mechanism, bool plain)
    : model_(mj_copyModel(nullptr, &mechanism.model())), data_(mj_makeData(model_.get())) {
  if (plain) {
    model_->vis.quality.offsamples = 0;
    model_->vis.quality.shadowsize = std::min(model_->vis.quality.shadowsize, 2048);
  }
  if (model_->nlight == 0) {
    std::fill_n(model_->vis.headlight.ambient, 3, 0.45F);
    std::fill_n(model_->vis.headlight.diffuse, 3, 0.6F);
  }
  mjv_defaultOption(&options_);
  mjv_defaultScene(&scene_);
  mjr_defaultContext(&context_);
  mjr_makeContext(model_.get(), &context_, mjFONTSCALE_100);
  mjv_makeScene(model_.get(), &scene_,
                5000 + static_cast<int>(mostPaths * ScenePath::mostPieces) +
                    (mostGhosts + 1) * static_cast<int>(model_->ngeom));
  scene_.flags[mjRND_SHADOW] = scene_.flags[mjRND_REFLECTION] = plain ? 0 : 1;
}

SceneRenderer::~SceneRenderer() {
  mjr_freeContext(&context_);
  mjv_freeScene(&scene_);
}

void SceneRenderer::place(const Pose& pose) {
  const bool fits = pose.coordinates.size() == static_cast<std::size_t>(model_->nq);
  std::copy_n(fits ? pose.coordinates.data() : model_->qpos0, model_->nq, data_->qpos);
  mj_fwdKinematics(model_.get(), data_.get());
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
      size += ghostSwell * static_cast<float>(model_->stat.extent);
    }
  }
}

void SceneRenderer::addPath(const ScenePath& path) {
  const std::array colour{path.colour.redF(), path.colour.greenF(), path.colour.blueF(), 1.0F};
  for (const auto& [from, to] :
       std::span(*path.pieces).first(std::min(path.pieces->size(), ScenePath::mostPieces))) {
    if (from != to && scene_.ngeom < scene_.maxgeom) {
      mjvGeom& line = scene_.geoms[scene_.ngeom++];
      mjv_initGeom(&line, mjGEOM_LINE, nullptr, nullptr, nullptr, colour.data());
      mjv_connector(&line, mjGEOM_LINE, path.width, std::array{from.x, from.y, from.z}.data(),
                    std::array{to.x, to.y, to.z}.data());
      line.category = mjCAT_DECOR;
    }
  }
}

unsigned SceneRenderer::render(const SceneContent& content, mjvCamera& camera, QSize size) {
  if (context_.offWidth != size.width() || context_.offHeight != size.height()) {
    mjr_resizeOffscreen(size.width(), size.height(), &context_);
  }
  place(content.solid);
  if (options_.flags[mjVIS_CONTACTPOINT] != 0) {
    mj_fwdPosition(model_.get(), data_.get());
  }
  mjv_updateScene(model_.get(), data_.get(), &options_, nullptr, &camera, mjCAT_ALL, &scene_);
  for (mjvGeom& geom : std::span(scene_.geoms, scene_.geoms + scene_.ngeom)) {
    if (content.solid.colour && isMovingShape(geom)) {
      tint(geom, *content.solid.colour);
    }
  }
  for (const Pose& ghost :
       std::span(content.ghosts).first(std::min<std::size_t>(content.ghosts.size(), mostGhosts))) {
    addGhost(ghost);
  }
  for (const ScenePath& path : std::span(content.paths).first(std::min(content.paths.size(), mostPaths))) {
    addPath(path);
  }
  mjr_setBuffer(mjFB_OFFSCREEN, &context_);
  mjr_render({0, 0, size.width(), size.height()}, &scene_, &context_);
  return context_.offFBO;
}

}  // namespace twinbench
