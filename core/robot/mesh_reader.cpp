#include "core/robot/mesh_reader.h"

#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <map>
#include <span>
#include <utility>

#include "core/base/text.h"

namespace twinbench {
namespace {

using Bytes = std::shared_ptr<const std::string>;

/// Keeps Assimp off the disk: it gets the mesh, and asks `beside` for an OBJ's materials.
class AssetFiles : public Assimp::IOSystem {
 public:
  AssetFiles(const std::string& name, Bytes mesh, std::function<Bytes(const std::string&)> beside)
      : files_{{name, std::move(mesh)}}, beside_(std::move(beside)) {}

  bool Exists(const char* name) const override { return find(name) != nullptr; }
  [[nodiscard]] char getOsSeparator() const override { return '/'; }
  void Close(Assimp::IOStream* file) override { delete file; }

  Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
    const Bytes bytes = find(name);
    return bytes ? new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes->data()),
                                              bytes->size())
                 : nullptr;
  }

 private:
  Bytes find(std::string name) const {
    if (name.starts_with("./")) {
      name.erase(0, 2);
    }
    if (!files_.contains(name)) {
      files_[name] = lowerCase(name).ends_with(".mtl") ? beside_(name) : nullptr;
    }
    return files_.at(name);
  }

  mutable std::map<std::string, Bytes> files_;
  std::function<Bytes(const std::string&)> beside_;
};

/// Assimp does not count ".05" as a number of an OBJ's vertex.
Bytes withLeadingZeros(const std::string& text) {
  std::string padded;
  bool inVertex = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char before = i == 0 ? '\n' : text[i - 1];
    if (before == '\n') {
      inVertex = text[i] == 'v';
    }
    if (inVertex && text[i] == '.' && (before < '0' || before > '9')) {
      padded += '0';
    }
    padded += text[i];
  }
  return std::make_shared<const std::string>(std::move(padded));
}

std::optional<Colour> colourOf(const aiMaterial& material) {
  aiColor4D colour;
  float opacity = 1;
  material.Get(AI_MATKEY_OPACITY, opacity);
  if (material.GetName() == aiString(AI_DEFAULT_MATERIAL_NAME) ||
      material.GetTextureCount(aiTextureType_DIFFUSE) > 0 ||
      material.Get(AI_MATKEY_COLOR_DIFFUSE, colour) != AI_SUCCESS) {
    return std::nullopt;
  }
  // Exporters disagree on which end of the scale is opaque, so none is taken to mean invisible.
  constexpr float minOpacity = 0.05F;
  return Colour{colour.r, colour.g, colour.b, opacity > minOpacity ? opacity : 1.0F};
}

void append(const aiMesh& mesh, MeshPart& part) {
  const auto first = static_cast<int>(part.vertices.size() / 3);
  for (const aiVector3D& vertex : std::span(mesh.mVertices, mesh.mNumVertices)) {
    if (!(vertex.SquareLength() < 1e18F)) {
      throw InputError("has a vertex that is no finite number");
    }
    part.vertices.insert(part.vertices.end(), {vertex.x, vertex.y, vertex.z});
  }
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
    for (unsigned corner = 0; face.mNumIndices == 3 && corner < 3; ++corner) {
      part.faces.push_back(first + static_cast<int>(face.mIndices[corner]));
    }
  }
}

std::vector<MeshPart> partsOf(const aiScene& scene, bool hasColours) {
  std::vector<MeshPart> parts;
  for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
    if ((mesh->mPrimitiveTypes & aiPrimitiveType_TRIANGLE) != 0) {
      const auto colour = hasColours ? colourOf(*scene.mMaterials[mesh->mMaterialIndex]) : std::nullopt;
      const auto same = std::find_if(parts.begin(), parts.end(),
                                     [&](const MeshPart& part) { return part.colour == colour; });
      append(*mesh, same != parts.end() ? *same : parts.emplace_back(MeshPart{.colour = colour}));
    }
  }
  if (parts.empty()) {
    throw InputError("has no triangles");
  }
  return parts;
}

const aiScene& import(Assimp::Importer& importer, const std::string& name) {
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  importer.SetPropertyInteger(AI_CONFIG_PP_RVC_FLAGS,
                              aiComponent_NORMALS | aiComponent_TANGENTS_AND_BITANGENTS | aiComponent_COLORS |
                                  aiComponent_TEXCOORDS | aiComponent_CAMERAS | aiComponent_LIGHTS |
                                  aiComponent_ANIMATIONS | aiComponent_BONEWEIGHTS);
  // Exported scenes often fail validation for their cameras and lights, so those go first.
  const aiScene* scene = importer.ReadFile(name, aiProcess_RemoveComponent);
  std::size_t faces = 0;
  for (unsigned mesh = 0; scene != nullptr && mesh < scene->mNumMeshes; ++mesh) {
    faces += scene->mMeshes[mesh]->mNumFaces;
  }
  if (faces > maxTriangles) {
    throw InputError(fmt::format("has {} faces, and the maximum is {}", faces, maxTriangles));
  }
  if (scene != nullptr) {
    scene = importer.ApplyPostProcessing(aiProcess_ValidateDataStructure | aiProcess_PreTransformVertices |
                                         aiProcess_Triangulate | aiProcess_JoinIdenticalVertices);
  }
  if (scene == nullptr) {
    throw InputError(fmt::format("cannot be read ({})", trim(importer.GetErrorString())));
  }
  return *scene;
}

}  // namespace

std::vector<MeshPart> readMesh(const std::string& name, const std::string& meshFolder,
                               const AssetFinder& find, Warnings& warnings) {
  const std::string extension = lowerCase(name.substr(name.size() - std::min<std::size_t>(name.size(), 4)));
  if (extension != ".stl" && extension != ".obj" && extension != ".dae") {
    throw InputError("is not STL, OBJ or DAE");
  }
  const FoundAsset found = find(name, meshFolder);
  if (!found.bytes) {
    throw InputError(found.remark);
  }
  if (found.bytes->starts_with("version https://git-lfs")) {
    throw InputError("is a Git LFS pointer; run `git lfs pull`");
  }
  if (!found.remark.empty()) {
    addUnique(warnings, {Finding::warning("mesh-guessed", name, found.remark)});
  }
  bool lacksMaterials = false;
  Assimp::Importer importer;
  importer.SetIOHandler(new AssetFiles(
      "mesh" + extension, extension == ".obj" ? withLeadingZeros(*found.bytes) : found.bytes,
      [&](const std::string& other) {
        Bytes bytes = find(name.substr(0, name.find_last_of("/\\") + 1) + other, meshFolder).bytes;
        if (!bytes && !std::exchange(lacksMaterials, true)) {
          warnings.push_back(
              Finding::note("model-ignored", name,
                            fmt::format("{} has no colours, since {} is not beside it.", name, other)));
        }
        return bytes;
      }));
  const aiScene& scene = import(importer, "mesh" + extension);
  for (const aiMaterial* material : std::span(scene.mMaterials, scene.mNumMaterials)) {
    if (material->GetTextureCount(aiTextureType_DIFFUSE) > 0) {
      addUnique(warnings, {Finding::note("model-ignored", "", "ignored the meshes' textures.")});
    }
  }
  return partsOf(scene, extension != ".stl" && !lacksMaterials);
}

}  // namespace twinbench
