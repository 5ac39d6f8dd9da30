#pragma once

#include <Eigen/Cholesky>

#include "core/study/identify/objective.h"

namespace twinbench {

/// Runs one parameter across its range, to find how far it can go before the fit is plainly worse: until a
/// channel's squared error has grown by 30 %. That is a profile likelihood which counts the data as some
/// fifteen independent samples. The other parameters follow, as far as their linear effects tell.
class Profiler {
 public:
  struct Profile {
    double low = 0.0;  ///< The ends of the span that fits, as shares of the range.
    double high = 1.0;
    bool matters = false;  ///< An end of the range fits worse, unless the others follow.
  };

  /// `others` is the Jacobian of `residualsOf`'s terms at `best`, with zeros for each parameter that stays.
  Profiler(Objective& objective, Point best, std::size_t parameter, ResidualsOf residualsOf,
           Eigen::MatrixXd others);

  bool fitsAt(double share);
  Profile profile();

 private:
  std::vector<Errors> errorsAt(const std::vector<double>& shares);
  /// Of each channel; infinite for a candidate that failed.
  [[nodiscard]] Eigen::ArrayXd squaresOf(const Errors& errors, bool othersFollow) const;
  [[nodiscard]] bool fits(const Errors& errors, bool othersFollow = true) const;

  Objective& objective_;
  Point best_;
  std::size_t parameter_;
  ResidualsOf residualsOf_;
  Eigen::MatrixXd others_;
  Eigen::LDLT<Eigen::MatrixXd> normal_;
  Eigen::Index channels_ = 0;
  Eigen::ArrayXd limits_;  ///< Of each channel's squares.
};

}  // namespace twinbench
