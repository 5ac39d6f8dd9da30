#pragma once

#include <Eigen/Cholesky>

#include "core/study/identify/objective.h"

namespace twinbench {

/// Runs one parameter across its range, to find how far it can go before the fit is plainly worse: until a
/// channel's squared error has grown by 30 %. That is a profile likelihood which counts the data as some
/// fifteen independent samples. The other parameters are refitted by one damped
/// Gauss-Newton step, with their Jacobian J at the best:
///
///     r ← r − J·(JᵀJ + 0.3·I)⁻¹·Jᵀr
class Profiler {
 public:
  struct Profile {
    double low = 0.0;  ///< The ends of the span that fits, as fractions of the range.
    double high = 1.0;
    bool matters = false;  ///< An end of the range fits worse, unless the others are refitted.
  };

  /// `othersJacobian` is the Jacobian of the residuals at `best`, with zeros for each parameter that is not
  /// refitted.
  Profiler(Objective& objective, Point best, std::size_t parameter, ResidualsOf residualsOf,
           Eigen::MatrixXd othersJacobian);

  bool fitsAt(double fraction);
  Profile profile();

 private:
  std::vector<Errors> errorsAt(const std::vector<double>& fractions);
  /// Each channel's sum of squared residuals; infinite for a candidate that failed.
  [[nodiscard]] Eigen::ArrayXd squaresOf(const Errors& errors, bool refitsOthers) const;
  [[nodiscard]] bool fits(const Errors& errors, bool refitsOthers = true) const;

  Objective& objective_;
  Point best_;
  std::size_t parameter_;
  ResidualsOf residualsOf_;
  Eigen::MatrixXd othersJacobian_;
  Eigen::LDLT<Eigen::MatrixXd> normal_;
  Eigen::Index channels_ = 0;
  Eigen::ArrayXd limits_;  ///< The largest sum of squares that still fits, for each channel.
};

}  // namespace twinbench
