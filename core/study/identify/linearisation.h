#pragma once

#include <vector>

#include "core/study/identify/jacobian.h"

namespace twinbench {

/// The residuals r and their Jacobian at the objective's best.
///
/// Encoders and sticking make r rough in the parameters, and in one finite-difference Jacobian that roughness
/// would pass for information. So there are two, J₁ over shorter differences and J₂ over longer ones. Their
/// roughness is independent, and averages out of J₁ᵀJ₂, which stands for JᵀJ.
struct Linearisation {
  ResidualsOf residualsOf;
  Eigen::VectorXd residuals;
  Eigen::MatrixXd shortJacobian;  ///< J₁
  Eigen::MatrixXd longJacobian;   ///< J₂

  static Linearisation atBestOf(Objective& objective);

  /// (J₁ + J₂)/2
  [[nodiscard]] Eigen::MatrixXd jacobian() const;
  /// Whether the residuals correlate with the parameter's column, so that it would move on if it could.
  [[nodiscard]] bool hasGradient(Eigen::Index parameter) const;
  /// Whether a = J₁·d and b = J₂·d agree, so that a step along d changes r by more than roughness:
  /// |a + b|² > 3·|a − b|², which is 4·aᵀb > |a|² + |b|².
  [[nodiscard]] bool resolves(const Eigen::VectorXd& direction) const;
};

/// The eigenvectors of JᵀJ, with J's columns scaled to unit length, split by whether the data determines
/// them. They are directions in the normalised parameters.
struct Identifiability {
  Eigen::ArrayXd columnNorms;  ///< |Jᵢ|: the effect of each parameter's whole range; 0 if it is not excited.
  Eigen::MatrixXd basis;       ///< A column for each direction that is determined.
  std::vector<Eigen::ArrayXd> nullSpace;  ///< The others, each with a largest entry of ±1.

  explicit Identifiability(const Linearisation& linear);
};

}  // namespace twinbench
