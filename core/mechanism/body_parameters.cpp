#include "core/mechanism/body_parameters.h"

#include <fmt/core.h>
#include <mujoco/mujoco.h>

#include <Eigen/Eigenvalues>
#include <Eigen/Geometry>
#include <array>
#include "core/mechanism/mounting_parameters.h"

namespace twinbench {
namespace {

constexpr std::string_view centreHelp = "Centre of mass, in the body's frame.";
constexpr std::string_view inertiaHelp = "Moment of inertia about the centre of mass, on the body's axis.";
constexpr std::string_view productHelp = "An entry beside the inertia tensor's diagonal, signed as in URDF.";

constexpr std::array<FieldInfo, 10> bodyFields{{
    {"mass", "Mass", unit::mass, above(0), "The body's mass. Its inertia does not follow.", 1, FixedInRun},
    {"com_x", "Centre of mass x", unit::length, anyNumber(), centreHelp, 0.1, FixedInRun},
    {"com_y", "Centre of mass y", unit::length, anyNumber(), centreHelp, 0.1, FixedInRun},
    {"com_z", "Centre of mass z", unit::length, anyNumber(), centreHelp, 0.1, FixedInRun},
    {"inertia_x", "Inertia x", unit::inertia, above(0), inertiaHelp, 0.01, FixedInRun},
    {"inertia_y", "Inertia y", unit::inertia, above(0), inertiaHelp, 0.01, FixedInRun},
    {"inertia_z", "Inertia z", unit::inertia, above(0), inertiaHelp, 0.01, FixedInRun},
    {"inertia_xy", "Inertia xy", unit::inertia, anyNumber(), productHelp, 0.001, FixedInRun},
    {"inertia_xz", "Inertia xz", unit::inertia, anyNumber(), productHelp, 0.001, FixedInRun},
    {"inertia_yz", "Inertia yz", unit::inertia, anyNumber(), productHelp, 0.001, FixedInRun},
}};

/// In the order of `bodyFields`.
using BodyValues = std::array<double, bodyFields.size()>;

/// MuJoCo keeps principal moments and their axes; this is the tensor in the body's frame.
Eigen::Matrix3d inertiaTensor(const mjModel& model, std::ptrdiff_t body) {
  Eigen::Matrix<double, 3, 3, Eigen::RowMajor> axes;
  mju_quat2Mat(axes.data(), model.body_iquat + 4 * body);
  return axes * Eigen::Vector3d(model.body_inertia + 3 * body).asDiagonal() * axes.transpose();
}

Eigen::Matrix3d matrixOf(const InertiaTensor& tensor) {
  const auto& [xx, yy, zz, xy, xz, yz] = tensor;
  return Eigen::Matrix3d{{xx, xy, xz}, {xy, yy, yz}, {xz, yz, zz}};
}

InertiaTensor entriesOf(const Eigen::Matrix3d& tensor) {
  return {tensor(0, 0), tensor(1, 1), tensor(2, 2), tensor(0, 1), tensor(0, 2), tensor(1, 2)};
}

BodyValues valuesOf(const mjModel& model, std::ptrdiff_t body) {
  constexpr double rounding = 1e-12;  // Of the trace; what turning the principal axes leaves of a zero.
  const double* centre = model.body_ipos + 3 * body;
  const Eigen::Matrix3d tensor = inertiaTensor(model, body);
  const auto [xx, yy, zz, xy, xz, yz] =
      entriesOf((tensor.array().abs() > rounding * tensor.trace()).select(tensor, 0));
  return {model.body_mass[body], centre[0], centre[1], centre[2], xx, yy, zz, xy, xz, yz};
}

PrincipalInertia principalOf(const Eigen::Matrix3d& tensor) {
  const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver(tensor);
  Eigen::Matrix3d axes = solver.eigenvectors();
  if (axes.determinant() < 0) {
    axes.col(2) *= -1;
  }
  const Eigen::Quaterniond turn(axes);
  return {Vector3::from(solver.eigenvalues().data()), {turn.w(), turn.x(), turn.y(), turn.z()}};
}

void store(mjModel& model, std::ptrdiff_t body, const PrincipalInertia& inertia) {
  const auto& [moments, axes] = inertia;
  mju_copy4(model.body_iquat + 4 * body, std::array{axes.w, axes.x, axes.y, axes.z}.data());
  mju_copy3(model.body_inertia + 3 * body, std::array{moments.x, moments.y, moments.z}.data());
}

void setInertia(mjModel& model, std::ptrdiff_t body, const InertiaTensor& tensor) {
  const PrincipalInertia inertia = principalInertiaOf(tensor);
  constexpr double tolerance = 1e-6;  // Relative. It lets a flat plate pass the triangle inequality.
  if (const auto& [smallest, middle, largest] = inertia.moments;
      smallest <= 0 || smallest + middle < largest * (1 - tolerance)) {
    throw InputError(fmt::format(
        "no solid has the principal moments {:g}, {:g} and {:g} kg·m²; each must be positive, and no larger "
        "than the sum of the others",
        smallest, middle, largest));
  }
  store(model, body, inertia);
}

/// "body.NAME.", or empty for a body that has no name or never moves.
std::string prefixOf(const mjModel& model, int body) {
  const char* name = mj_id2name(&model, mjOBJ_BODY, body);
  return name == nullptr || model.body_weldid[body] == 0 ? "" : fmt::format("body.{}.", name);
}

}  // namespace

std::string bodyNameOf(const mjModel& model, int joint) {
  return nameOrNumber(model, mjOBJ_BODY, model.jnt_bodyid[joint]);
}

std::string_view bodyLabelOf(std::string_view path) {
  const auto* const found = std::ranges::find(bodyFields, path.substr(path.rfind('.') + 1), &FieldInfo::name);
  return found == bodyFields.end() ? "" : found->label;
}

std::vector<ParameterInfo> describeBodies(const mjModel& model) {
  std::vector<ParameterInfo> parameters;
  for (int body = 0; body < model.nbody; ++body) {
    const std::string prefix = prefixOf(model, body);
    const BodyValues values = valuesOf(model, body);
    for (std::size_t i = 0; !prefix.empty() && i < bodyFields.size(); ++i) {
      parameters.push_back({bodyFields[i], prefix + std::string(bodyFields[i].name), values[i]});
    }
  }
  return parameters;
}

void applyBodyValues(mjModel& model, const ParameterValues& values) {
  for (int body = 0; body < model.nbody; ++body) {
    const std::string prefix = prefixOf(model, body);
    const BodyValues before = valuesOf(model, body);
    BodyValues after = before;
    for (std::size_t i = 0; !prefix.empty() && i < bodyFields.size(); ++i) {
      if (const auto found = values.find(prefix + std::string(bodyFields[i].name)); found != values.end()) {
        after[i] = found->second;
      }
    }
    model.body_mass[body] = after[0];
    mju_copy3(model.body_ipos + std::ptrdiff_t{3} * body, &after[1]);
    if (!std::equal(after.begin() + 4, after.end(), before.begin() + 4)) {
      InertiaTensor tensor;
      std::copy(after.begin() + 4, after.end(), tensor.begin());
      locateErrors(prefix + "inertia", [&] { setInertia(model, body, tensor); });
    }
  }
}

void checkBodyValues(const mjModel& model, const ParameterValues& values) {
  if (!values.empty()) {
    const ModelHandle copy(mj_copyModel(nullptr, &model));
    applyBodyValues(*copy, values);
    applyMountingValues(*copy, model, values);
  }
}

void addMass(mjModel& model, int body, double mass, const Placement& centre, Vector3 moments) {
  const auto& [at, turn] = centre;
  const Eigen::Matrix3d axes = Eigen::Quaterniond(turn.w, turn.x, turn.y, turn.z).toRotationMatrix();
  Eigen::Map<Eigen::Vector3d> own(model.body_ipos + std::ptrdiff_t{3} * body);
  const Eigen::Vector3d apart = Eigen::Vector3d(at.x, at.y, at.z) - own;
  const double massFraction = mass / (model.body_mass[body] + mass);
  // The parallel-axis theorem, with the centres d apart:  I = I₁ + I₂ + m₁·m₂/(m₁ + m₂)·(|d|²·1 − d·dᵀ).
  store(model, body,
        principalOf(inertiaTensor(model, body) +
                    axes * Eigen::Vector3d(moments.x, moments.y, moments.z).asDiagonal() * axes.transpose() +
                    massFraction * model.body_mass[body] *
                        (apart.squaredNorm() * Eigen::Matrix3d::Identity() - apart * apart.transpose())));
  own += massFraction * apart;
  model.body_mass[body] += mass;
}

PrincipalInertia principalInertiaOf(const InertiaTensor& tensor) {
  return principalOf(matrixOf(tensor));
}

// A solid's second moment of mass, Σ = tr(I)/2·1 − I, has no negative eigenvalue, and I = tr(Σ)·1 − Σ.
InertiaTensor nearestSolid(const InertiaTensor& tensor) {
  constexpr double minThickness = 1e-6;  // Of the largest eigenvalue.
  const Eigen::Matrix3d inertia = matrixOf(tensor);
  const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver(
      inertia.trace() / 2 * Eigen::Matrix3d::Identity() - inertia);
  const Eigen::Vector3d& own = solver.eigenvalues();
  if (own[0] > 0) {
    return tensor;
  }
  const Eigen::Matrix3d spread = solver.eigenvectors() * own.cwiseMax(minThickness * own[2]).asDiagonal() *
                                 solver.eigenvectors().transpose();
  return entriesOf(spread.trace() * Eigen::Matrix3d::Identity() - spread);
}

}  // namespace twinbench
