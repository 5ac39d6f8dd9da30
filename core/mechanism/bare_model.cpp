#include "core/mechanism/bare_model.h"

#include <mujoco/mujoco.h>

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/mechanism/model_source.h"

namespace twinbench {
namespace {

/// MuJoCo moves the frame of a free body with `align` to its centre of mass, and its shapes to match.
bool hasSameFrames(const mjModel& one, const mjModel& other) {
  return one.nbody == other.nbody && std::equal(one.body_pos, one.body_pos + 3 * one.nbody, other.body_pos) &&
         std::equal(one.body_quat, one.body_quat + 4 * one.nbody, other.body_quat);
}

/// Null if something else needs the meshes.
std::shared_ptr<const Mechanism> compileBare(const Mechanism& mechanism) {
  constexpr double radius = 1e-3;  // m
  const mjModel& model = mechanism.model();
  SpecHandle spec = mechanism.source().copySpec();
  spec->stat.extent = model.stat.extent;
  spec->compiler.inertiafromgeom = mjINERTIAFROMGEOM_FALSE;
  for (int id = 1; id < model.nbody; ++id) {
    mjsBody& body = *mjs_asBody(elementOf(*spec, model, mjOBJ_BODY, id));
    body.explicitinertial = 1;
    body.mass = model.body_mass[id];
    body.fullinertia[0] = std::nan("");  // MuJoCo's mark for one that is not given.
    body.ialt.type = mjORIENTATION_QUAT;
    mju_copy3(body.ipos, model.body_ipos + std::ptrdiff_t{3} * id);
    mju_copy4(body.iquat, model.body_iquat + std::ptrdiff_t{4} * id);
    mju_copy3(body.inertia, model.body_inertia + std::ptrdiff_t{3} * id);
  }
  for (mjsElement* element : elementsOf(*spec, mjOBJ_GEOM)) {
    if (mjsGeom& geom = *mjs_asGeom(element); *mjs_getString(geom.meshname) != '\0') {
      geom.type = mjGEOM_SPHERE;
      geom.size[0] = radius;
      mjs_setString(geom.meshname, "");
    }
  }
  for (mjsElement* mesh : elementsOf(*spec, mjOBJ_MESH)) {
    mjs_delete(spec.get(), mesh);
  }
  try {
    spec = mechanism.source().copyOf(*spec);  // A spec keeps what is deleted from it, and a copy does not.
    auto bare = std::make_shared<const Mechanism>(mechanism.source().compile(std::move(spec)));
    return hasSameFrames(bare->model(), model) ? bare : nullptr;
  } catch (const InputError&) {
    return nullptr;
  }
}

}  // namespace

std::shared_ptr<const Mechanism> withoutMeshes(const std::shared_ptr<const Mechanism>& mechanism) {
  const mjModel& model = mechanism->model();
  if (model.nmesh == 0 || model.opt.density > 0 || model.opt.viscosity > 0) {
    return mechanism;
  }
  const auto bare = mechanism->source().bareVariant([&] { return compileBare(*mechanism); });
  return bare ? bare : mechanism;
}

}  // namespace twinbench
