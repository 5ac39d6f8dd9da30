#include "core/accuracy/rigid_fit.h"

#include <Eigen/Eigenvalues>

namespace twinbench {
namespace {

constexpr int maxIterations = 5000;
constexpr double minSwing = 1e-3;  // The mean square of the tool's turning, in rad², that tells an axis: 2°.

Eigen::Vector3d toEigen(Vector3 point) {
  return {point.x, point.y, point.z};
}

Rotation strongestOf(const Eigen::Matrix4d& form) {
  const Eigen::Vector4d best = Eigen::SelfAdjointEigenSolver<Eigen::Matrix4d>(form).eigenvectors().col(3);
  return {best[0], best[1], best[2], best[3]};
}

/// Horn's closed form, for a known reflector.
Placement fitBase(const std::vector<Sighting>& sightings, Vector3 reflector) {
  const auto count = static_cast<double>(sightings.size());
  Vector3 from;
  Vector3 to;
  for (const auto& [measured, commanded] : sightings) {
    from = from + measured / count;
    to = to + (commanded * reflector) / count;
  }
  Eigen::Matrix3d spread = Eigen::Matrix3d::Zero();
  for (const auto& [measured, commanded] : sightings) {
    spread += toEigen(measured - from) * toEigen(commanded * reflector - to).transpose();
  }
  const Eigen::Matrix3d skew = spread - spread.transpose();
  Eigen::Matrix4d form;
  form.col(0) << spread.trace(), skew(1, 2), skew(2, 0), skew(0, 1);
  form.row(0) = form.col(0).transpose().eval();
  form.bottomRightCorner<3, 3>() = spread + spread.transpose() - spread.trace() * Eigen::Matrix3d::Identity();
  const Rotation rotation = strongestOf(form);
  return {to - rotation * from, rotation};
}

/// For a known rotation of the base, the reflector is linear: its share of the residual is (R − mean
/// R)·reflector.
class ReflectorFit {
 public:
  explicit ReflectorFit(const std::vector<Sighting>& sightings) : sightings_(sightings) {
    Eigen::Matrix3d mean = Eigen::Matrix3d::Zero();
    for (const Sighting& sighting : sightings) {
      const Rotation& turn = sighting.commanded.rotation;
      swings_.push_back(Eigen::Quaterniond(turn.w, turn.x, turn.y, turn.z).toRotationMatrix());
      mean += swings_.back() / static_cast<double>(sightings.size());
    }
    Eigen::Matrix3d normal = Eigen::Matrix3d::Zero();
    for (Eigen::Matrix3d& swing : swings_) {
      swing -= mean;
      normal += swing.transpose() * swing;
    }
    const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> modes(normal);
    for (int mode = 0; mode < 3; ++mode) {
      if (modes.eigenvalues()[mode] > minSwing * static_cast<double>(sightings.size())) {
        inverse_ += modes.eigenvectors().col(mode) * modes.eigenvectors().col(mode).transpose() /
                    modes.eigenvalues()[mode];
        ++axes_;
      }
    }
  }

  [[nodiscard]] int axes() const { return axes_; }

  [[nodiscard]] Vector3 given(const Rotation& base) const {
    Eigen::Vector3d sum = Eigen::Vector3d::Zero();
    for (std::size_t i = 0; i < sightings_.size(); ++i) {
      sum +=
          swings_[i].transpose() * toEigen(base * sightings_[i].measured - sightings_[i].commanded.position);
    }
    return Vector3::from((inverse_ * sum).eval().data());
  }

 private:
  const std::vector<Sighting>& sightings_;
  std::vector<Eigen::Matrix3d> swings_;
  Eigen::Matrix3d inverse_ = Eigen::Matrix3d::Zero();
  int axes_ = 0;
};

}  // namespace

RigidFit fitRigidly(const std::vector<Sighting>& sightings, bool withReflector) {
  RigidFit fit{fitBase(sightings, {})};
  if (withReflector) {
    // Each half is solved exactly for the other, so the residual can only fall.
    const ReflectorFit reflector(sightings);
    fit.reflectorAxes = reflector.axes();
    for (int iteration = 0; iteration < maxIterations; ++iteration) {
      const Vector3 before = fit.reflector;
      fit.reflector = reflector.given(fit.base.rotation);
      fit.base = fitBase(sightings, fit.reflector);
      if (distance(before, fit.reflector) < 1e-13) {
        break;
      }
    }
  }
  for (const auto& [measured, commanded] : sightings) {
    fit.residual = std::hypot(fit.residual, distance(fit.base * measured, commanded * fit.reflector));
  }
  fit.residual /= std::sqrt(sightings.size());
  return fit;
}

Rotation meanOf(const std::vector<Rotation>& rotations) {
  Eigen::Matrix4d form = Eigen::Matrix4d::Zero();
  for (const Rotation& rotation : rotations) {
    const Eigen::Vector4d parts(rotation.w, rotation.x, rotation.y, rotation.z);
    form += parts * parts.transpose();
  }
  return strongestOf(form);
}

}  // namespace twinbench
