#include "core/robot/robot_compiler.h"

#include <fmt/core.h>
#include <mujoco/mujoco.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "core/base/text.h"
#include "core/robot/overlaps.h"
#include "core/robot/unit_slips.h"
#include "core/robot/urdf_builder.h"
#include "core/robot/urdf_shapes.h"

namespace twinbench {
namespace {

using Bytes = std::shared_ptr<const std::string>;

constexpr const char* urdfStage = R"(<mujoco>
  <visual>
    <global azimuth="65" elevation="-20"/>
    <headlight ambient="0.4 0.4 0.42" diffuse="0.45 0.45 0.45" specular="0.05 0.05 0.05"/>
  </visual>
  <worldbody>
    <light directional="true" pos="-1 -1 3" dir="0.3 0.4 -0.87" diffuse="0.45 0.45 0.43" specular="0.1 0.1 0.1"/>
    <geom type="plane" size="0 0 0.5" rgba="0.88 0.9 0.93 1" contype="0" conaffinity="0"/>
  </worldbody>
</mujoco>)";

/// MuJoCo frames the model's own pose, but an arm goes anywhere around its base. The factors only set the
/// camera's view.
void centreViewOnWorkspace(mjModel& model) {
  const Vector3 centre = Vector3::from(model.stat.center);
  const double reach = centre.norm() + model.stat.extent / 2;
  mju_copy3(model.stat.center,
            std::array{0.25 * reach, 0.0, (centre.z < -0.2 * reach ? -0.3 : 0.25) * reach}.data());
  model.stat.extent = 0.75 * reach;
}

CompiledRobot compileUrdf(const std::string& name, const std::string& text, const AssetFinder& find,
                          Warnings& warnings) {
  const UrdfRobot robot = readUrdf(text, name, warnings);
  CompiledRobot compiled;
  compiled.model = compileModel(
      "stage.xml", [](const std::string& /*name*/) { return std::make_shared<const std::string>(urdfStage); },
      warnings,
      {[&](mjSpec& spec) { compiled.visualMeshes = buildUrdf(robot, spec, find, warnings); },
       [&](mjSpec& spec, const mjModel& model) {
         return excludeOverlaps(spec, model, OverlapRule::AllNeighbours, warnings);
       }});
  addUnique(warnings, unitMistakesInUrdf(*compiled.model.model));
  centreViewOnWorkspace(*compiled.model.model);
  return compiled;
}

bool givesMass(const mjsGeom& geom) {
  const mjsBody& body = *mjs_getParent(geom.element);
  return !body.explicitinertial && geom.mass != 0 && geom.density != 0 &&
         std::string_view(mjs_getString(mjs_getName(body.element))) != "world";
}

std::vector<mjsGeom*> usersOf(mjSpec& spec, const mjsMesh& mesh) {
  const std::string named = mjs_getString(mjs_getName(mesh.element));
  const std::string name =
      named.empty() ? std::filesystem::path(mjs_getString(mesh.file)).stem().string() : named;
  std::vector<mjsGeom*> users;
  for (mjsElement* geom : elementsOf(spec, mjOBJ_GEOM)) {
    if (mjs_getString(mjs_asGeom(geom)->meshname) == name) {
      users.push_back(mjs_asGeom(geom));
    }
  }
  return users;
}

/// Turns the geoms of missing meshes into small boxes, unless a body takes its mass from one. `missing` are
/// the paths that MuJoCo has asked for in vain.
void replaceMeshes(mjSpec& spec, const std::set<std::string>& missing, Warnings& warnings) {
  for (mjsElement* element : elementsOf(spec, mjOBJ_MESH)) {
    const mjsMesh& mesh = *mjs_asMesh(element);
    const std::filesystem::path wanted = assetPath(*element, mjs_getString(mesh.file));
    const std::vector<mjsGeom*> users =
        missing.contains(wanted) ? usersOf(spec, mesh) : std::vector<mjsGeom*>();
    if (!missing.contains(wanted) ||
        std::ranges::any_of(users, [](const mjsGeom* geom) { return givesMass(*geom); })) {
      continue;
    }
    std::vector<std::string> tried(missing.begin(), missing.end());
    std::erase_if(tried,
                  [&](const std::filesystem::path& path) { return path.filename() != wanted.filename(); });
    bool collides = false;
    for (mjsGeom* geom : users) {
      collides = collides || (geom->contype | geom->conaffinity) != 0;
      makePlaceholder(*geom);
    }
    mjs_delete(&spec, element);
    warnings.push_back(missingMesh(wanted.filename(), "was not found. Tried: " + join(tried), collides));
  }
}

/// MuJoCo alone knows under which names it reads files. So it tries first, and is given placeholders if it
/// fails.
CompiledRobot compileMjcf(const std::string& name, const ModelFileReader& read, Warnings& warnings) {
  std::set<std::string> missing;
  const ModelFileReader watched = [&](const std::string& file) {
    Bytes bytes = read(file);
    if (!bytes) {
      missing.insert(std::filesystem::path(file).lexically_normal());
    }
    return bytes;
  };
  CompiledRobot compiled;
  bool inDegrees = false;
  while (!compiled.model.model) {
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): `watched` adds to the original.
    const std::set<std::string> known = missing;
    try {
      warnings.clear();
      compiled.model = compileModel(name, watched, warnings,
                                    {[&](mjSpec& spec) {
                                       replaceMeshes(spec, known, warnings);
                                       inDegrees = spec.compiler.degree;
                                     },
                                     [&](mjSpec& spec, const mjModel& model) {
                                       return excludeOverlaps(spec, model, OverlapRule::JammedBase, warnings);
                                     }});
    } catch (const InputError&) {
      if (missing == known) {
        throw;
      }
    }
  }
  const mjModel& model = *compiled.model.model;
  if (inDegrees) {
    addUnique(warnings, radiansTakenForDegrees(model));
  }
  for (int geom = 0; geom < model.ngeom; ++geom) {
    if (model.geom_type[geom] == mjGEOM_MESH && model.geom_group[geom] < hiddenGroup) {
      ++compiled.visualMeshes;
    }
  }
  return compiled;
}

}  // namespace

CompiledRobot compileRobot(const std::string& name, const ModelFileReader& read, const AssetFinder& find,
                           Warnings& warnings) {
  const Bytes text = read(name);
  Warnings found;
  const std::string root = text ? rootElementOf(*text) : "";
  CompiledRobot compiled = root == "robot" || root == "sdf" || root == "COLLADA"
                               ? compileUrdf(name, *text, find, found)
                               : compileMjcf(name, read, found);
  addUnique(warnings, foundIn(name, found));
  return compiled;
}

}  // namespace twinbench
