#include "core/robot/urdf_shapes.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/mechanism/mujoco_arrays.h"

namespace twinbench {
namespace {

constexpr int visualGroup = 1;
constexpr Colour plainColour{0.75F, 0.76F, 0.78F, 1};
constexpr Colour placeholderColour{0.95F, 0.2F, 0.75F, 0.7F};
constexpr double placeholderEdge = 0.04;  // m

/// MuJoCo collides a mesh as its convex hull, and a flat one has none. So a small tetrahedron at one vertex
/// gives it a volume, of a size that no other mesh notices.
MeshPart solidOf(const std::vector<MeshPart>& parts) {
  MeshPart solid;
  for (const MeshPart& part : parts) {
    const auto first = static_cast<int>(solid.vertices.size() / 3);
    solid.vertices.insert(solid.vertices.end(), part.vertices.begin(), part.vertices.end());
    std::transform(part.faces.begin(), part.faces.end(), std::back_inserter(solid.faces),
                   [&](int vertex) { return first + vertex; });
  }
  const auto [low, high] = std::minmax_element(solid.vertices.begin(), solid.vertices.end());
  constexpr float relativeEdge = 1e-4F;  // A fraction of the mesh's size.
  const float edge = relativeEdge * (*high - *low);
  const auto corner = static_cast<int>(solid.vertices.size() / 3);
  for (int axis = 0; axis < 3; ++axis) {
    for (int coordinate = 0; coordinate < 3; ++coordinate) {
      solid.vertices.push_back(solid.vertices[coordinate] + (coordinate == axis ? edge : 0.0F));
    }
  }
  solid.faces.insert(solid.faces.end(), {corner, corner + 1, corner + 2});
  return solid;
}

}  // namespace

void makePlaceholder(mjsGeom& geom) {
  geom.type = mjGEOM_BOX;
  geom.contype = geom.conaffinity = 0;
  mjs_setString(geom.meshname, "");
  mjs_setString(geom.material, "");
  std::fill_n(geom.size, 3, placeholderEdge / 2);
  std::copy_n(placeholderColour.data(), 4, geom.rgba);
}

Finding missingMesh(const std::string& mesh, const std::string& clause, bool collides) {
  const std::string text = fmt::format("a placeholder stands for the mesh {}, which {}.", mesh, clause);
  return collides ? Finding::warning("mesh-missing", mesh, text + " Nothing collides with it.")
                  : Finding::note("mesh-missing", mesh, text);
}

void writePlacement(const Placement& placement, double* position, double* quaternion) {
  store(placement.position, position);
  store(placement.rotation, quaternion);
}

ShapeBuilder::ShapeBuilder(mjSpec& spec, const UrdfRobot& robot, const AssetFinder& find, Warnings& warnings)
    : spec_(spec), robot_(robot), find_(find), warnings_(warnings) {
  for (const UrdfLink& link : robot.links) {
    hasVisuals_ = hasVisuals_ || !link.visuals.empty();
    hasShapes_ = hasShapes_ || hasVisuals_ || !link.collisions.empty();
  }
}

void ShapeBuilder::addShapesOf(const UrdfLink& link, mjsBody& body) {
  for (const bool collides : {false, true}) {
    for (const UrdfShape& shape : collides ? link.collisions : link.visuals) {
      if (shape.kind == UrdfShape::Kind::Mesh) {
        addMesh(shape, body, collides);
      } else {
        addPrimitive(shape, body, collides);
      }
    }
  }
  const auto isMissing = [&](const UrdfShape& shape) {
    return shape.kind == UrdfShape::Kind::Mesh && partsOf(shape.mesh).empty();
  };
  if (!hasShapes_ || std::any_of(link.visuals.begin(), link.visuals.end(), isMissing)) {
    addSkeleton(link, body);
  }
}

mjsGeom& ShapeBuilder::addGeom(const UrdfShape& shape, mjsBody& body, bool collides) const {
  mjsGeom& geom = *mjs_addGeom(&body, nullptr);
  writePlacement(shape.origin, geom.pos, geom.quat);
  geom.contype = geom.conaffinity = collides ? 1 : 0;
  geom.group = collides && hasVisuals_ ? hiddenGroup : visualGroup;
  std::copy_n(shape.colour.value_or(plainColour).data(), 4, geom.rgba);
  return geom;
}

void ShapeBuilder::addPrimitive(const UrdfShape& shape, mjsBody& body, bool collides) const {
  mjsGeom& geom = addGeom(shape, body, collides);
  constexpr std::array types{mjGEOM_BOX, mjGEOM_CYLINDER, mjGEOM_CAPSULE, mjGEOM_SPHERE};
  geom.type = types.at(static_cast<std::size_t>(shape.kind));
  geom.size[0] = geom.type == mjGEOM_BOX ? shape.size.x / 2 : shape.size.x;
  geom.size[1] = geom.type == mjGEOM_SPHERE ? 0.0 : shape.size.y / 2;
  geom.size[2] = geom.type == mjGEOM_BOX ? shape.size.z / 2 : 0.0;
}

/// Rods from the link's origin to its centre of mass and to the joints that it carries.
void ShapeBuilder::addSkeleton(const UrdfLink& link, mjsBody& body) const {
  std::vector<Vector3> ends{link.centre.position};
  for (const UrdfJoint& joint : robot_.joints) {
    if (joint.parent == link.name) {
      ends.push_back(joint.origin.position);
    }
  }
  addPrimitive({.kind = UrdfShape::Kind::Sphere, .size = {placeholderEdge / 2}}, body, false);
  for (const Vector3& end : ends) {
    if (end.norm() > placeholderEdge / 2) {
      mjsGeom& rod = addGeom({}, body, false);
      rod.type = mjGEOM_CAPSULE;
      rod.size[0] = placeholderEdge / 4;
      mju_copy(rod.fromto, std::array{0.0, 0.0, 0.0, end.x, end.y, end.z}.data(), 6);
    }
  }
}

const std::vector<MeshPart>& ShapeBuilder::partsOf(const std::string& mesh) {
  const auto [entry, isNew] = meshes_.try_emplace(mesh);
  try {
    if (isNew) {
      entry->second = readMesh(mesh, robot_.meshFolder, find_, warnings_);
    }
  } catch (const InputError& error) {
    const bool collides = std::ranges::any_of(robot_.links, [&](const UrdfLink& link) {
      return std::ranges::count(link.collisions, mesh, &UrdfShape::mesh) > 0;
    });
    warnings_.push_back(missingMesh(mesh, error.what(), collides));
  }
  return entry->second;
}

void ShapeBuilder::addMesh(const UrdfShape& shape, mjsBody& body, bool collides) {
  const std::vector<MeshPart>& parts = partsOf(shape.mesh);
  if (parts.empty()) {
    makePlaceholder(addGeom(shape, body, collides));
  } else if (collides) {
    addPart(shape, solidOf(parts), body, true);
  } else {
    ++visualMeshes_;
    for (const MeshPart& part : parts) {
      mjsGeom& geom = addPart(shape, part.vertices.size() < 12 ? solidOf({part}) : part, body, false);
      if (part.colour) {  // As in RViz, the link's colour is for what has none of its own.
        std::copy_n(part.colour->data(), 4, geom.rgba);
      }
    }
  }
}

mjsGeom& ShapeBuilder::addPart(const UrdfShape& shape, const MeshPart& part, mjsBody& body, bool collides) {
  const std::string name = fmt::format("{} #{}", shape.mesh, ++assets_);
  mjsMesh& mesh = *mjs_addMesh(&spec_, nullptr);
  mjs_setName(mesh.element, name.c_str());
  mjs_setFloat(mesh.uservert, part.vertices.data(), static_cast<int>(part.vertices.size()));
  mjs_setInt(mesh.userface, part.faces.data(), static_cast<int>(part.faces.size()));
  mju_copy3(mesh.scale, std::array{shape.size.x, shape.size.y, shape.size.z}.data());
  mesh.inertia = mjMESH_INERTIA_SHELL;  // The only kind that an open surface has.
  mjsGeom& geom = addGeom(shape, body, collides);
  geom.type = mjGEOM_MESH;
  mjs_setString(geom.meshname, name.c_str());
  return geom;
}

}  // namespace twinbench
