#include "core/accuracy/rigid_fit.h"

#include <Eigen/Eigenvalues>

namespace twinbench {
namespace {

constexpr int maxIterations = 5000;
constexpr double reflectorTolerance = 1e-13;  // m between two iterations.
constexpr double minRotationVariance = 1e-3;  // rad², or 2° RMS; heuristic. Less turning shows no offset.

Eigen::Vector3d toEigen(Vector3 point) {
  return {point.x, point.y, point.z};
}

/// The unit quaternion that maximises qᵀ·form·q: the eigenvector of the largest eigenvalue.
Rotation dominantQuaternionOf(const Eigen::Matrix4d& form) {
  const Eigen::Vector4d best = Eigen::SelfAdjointEigenSolver<Eigen::Matrix4d>(form).eigenvectors().col(3);
  return {best[0], best[1], best[2], best[3]};
}

/// Horn's closed form for absolute orientation, with quaternions, for a known reflector.
Placement fitBase(const std::vector<Correspondence>& pairs, Vector3 reflector) {
  const auto count = static_cast<double>(pairs.size());
  Vector3 from;
  Vector3 to;
  for (const auto& [measured, commanded] : pairs) {
    from = from + measured / count;
    to = to + (commanded * reflector) / count;
  }
  Eigen::Matrix3d covariance = Eigen::Matrix3d::Zero();
  for (const auto& [measured, commanded] : pairs) {
    covariance += toEigen(measured - from) * toEigen(commanded * reflector - to).transpose();
  }
  const Eigen::Matrix3d skew = covariance - covariance.transpose();
  Eigen::Matrix4d form;
  form.col(0) << covariance.trace(), skew(1, 2), skew(2, 0), skew(0, 1);
  form.row(0) = form.col(0).transpose().eval();
  form.bottomRightCorner<3, 3>() =
      covariance + covariance.transpose() - covariance.trace() * Eigen::Matrix3d::Identity();
  const Rotation rotation = dominantQuaternionOf(form);
  return {to - rotation * from, rotation};
}

/// For a known rotation of the base, the reflector is linear: its part of the residual is (R − mean
/// R)·reflector.
class ReflectorFit {
 public:
  explicit ReflectorFit(const std::vector<Correspondence>& pairs) : pairs_(pairs) {
    Eigen::Matrix3d mean = Eigen::Matrix3d::Zero();
    for (const Correspondence& pair : pairs) {
      const Rotation& turn = pair.commanded.rotation;
      centredRotations_.push_back(Eigen::Quaterniond(turn.w, turn.x, turn.y, turn.z).toRotationMatrix());
      mean += centredRotations_.back() / static_cast<double>(pairs.size());
    }
    Eigen::Matrix3d normal = Eigen::Matrix3d::Zero();
    for (Eigen::Matrix3d& centred : centredRotations_) {
      centred -= mean;
      normal += centred.transpose() * centred;
    }
    const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> modes(normal);
    for (int mode = 0; mode < 3; ++mode) {
      if (modes.eigenvalues()[mode] > minRotationVariance * static_cast<double>(pairs.size())) {
        inverse_ += modes.eigenvectors().col(mode) * modes.eigenvectors().col(mode).transpose() /
                    modes.eigenvalues()[mode];
        ++axes_;
      }
    }
  }

  [[nodiscard]] int axes() const { return axes_; }

  [[nodiscard]] Vector3 given(const Rotation& base) const {
    Eigen::Vector3d sum = Eigen::Vector3d::Zero();
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
      sum += centredRotations_[i].transpose() *
             toEigen(base * pairs_[i].measured - pairs_[i].commanded.position);
    }
    return Vector3::from((inverse_ * sum).eval().data());
  }

 private:
  const std::vector<Correspondence>& pairs_;
  std::vector<Eigen::Matrix3d> centredRotations_;
  Eigen::Matrix3d inverse_ = Eigen::Matrix3d::Zero();
  int axes_ = 0;
};

}  // namespace

RigidFit fitRigidly(const std::vector<Correspondence>& pairs, bool withReflector) {
  RigidFit fit{fitBase(pairs, {})};
  if (withReflector) {
    // Alternating least squares: the base and the reflector are solved in turn, so the residual can only
    // fall.
    const ReflectorFit reflector(pairs);
    fit.reflectorAxes = reflector.axes();
    for (int iteration = 0; iteration < maxIterations; ++iteration) {
      const Vector3 before = fit.reflector;
      fit.reflector = reflector.given(fit.base.rotation);
      fit.base = fitBase(pairs, fit.reflector);
      if (distance(before, fit.reflector) < reflectorTolerance) {
        break;
      }
    }
  }
  for (const auto& [measured, commanded] : pairs) {
    fit.residual = std::hypot(fit.residual, distance(fit.base * measured, commanded * fit.reflector));
  }
  fit.residual /= std::sqrt(pairs.size());
  return fit;
}

Rotation meanOf(const std::vector<Rotation>& rotations) {
  Eigen::Matrix4d form = Eigen::Matrix4d::Zero();
  for (const Rotation& rotation : rotations) {
    const Eigen::Vector4d parts(rotation.w, rotation.x, rotation.y, rotation.z);
    form += parts * parts.transpose();
  }
  return dominantQuaternionOf(form);
}

}  // namespace twinbench
