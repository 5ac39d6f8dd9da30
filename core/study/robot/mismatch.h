#pragma once

#include <deque>

#include "core/study/identify/least_squares.h"
#include "core/study/robot/effects.h"
#include "core/study/robot/stretches.h"

namespace twinbench {

/// For each stretch, simulated minus recorded. Empty if a run failed.
using StretchErrors = std::vector<std::vector<double>>;

/// How far candidates are from the fitting logs. With m the mean square error in a window of n samples,
///
///     cost = k · Σ n·c²·ln(1 + m/c²)
///
/// which is Cauchy's loss on whole windows: the squared error where the twin follows, and little more where
/// it is far off. `rescale` sets c from the usual error, and k so that two windows count as one independent
/// sample against the priors. A joint that is far worse than the others has its errors scaled down.
class Mismatch {
 public:
  Mismatch(SearchData data, const std::vector<JointSurvey>& joints, unsigned threads);

  /// The errors of each variant, which `variantOf` gives for its index and a stretch's experiment.
  [[nodiscard]] std::vector<StretchErrors> errorsOf(
      std::size_t count, const std::function<Variant(std::size_t, const Experiment&)>& variantOf);
  [[nodiscard]] std::vector<StretchErrors> errorsOf(const Effects& effects,
                                                    const std::vector<Candidate>& candidates);

  void rescale(const StretchErrors& errors);
  /// For each block; infinite if a run failed.
  [[nodiscard]] Eigen::ArrayXd costsOf(const StretchErrors& errors) const;
  /// For each joint, its sum of absolute errors; infinite if a run failed.
  [[nodiscard]] Eigen::ArrayXd jointErrorsOf(const StretchErrors& errors) const;
  /// Whether several windows are further off than `fraction`·c in `before`, and less than half as far in
  /// `after`.
  [[nodiscard]] bool explainsOutliers(const StretchErrors& before, const StretchErrors& after,
                                      double fraction) const;
  [[nodiscard]] double rmseOf(const StretchErrors& errors) const;

  /// For each block, by forward differences. Unknowns of different limbs are moved in the same run.
  /// Throws WorkError if the candidate itself fails.
  [[nodiscard]] std::vector<Quadratic> linearise(const Effects& effects, const Candidate& candidate,
                                                 const std::vector<Unknown>& unknowns);

  /// From now on, errors are moved by what a run at this step gives beyond the search's own, for this
  /// candidate. Near it, the search then sees the twin that is handed over. Returns false if that run fails.
  bool correctTo(double step, const Effects& effects, const Candidate& candidate);

  /// Makes these changes to each stretch's experiment.
  void change(const std::function<Variant(const Experiment&)>& variantOf);

  /// The same cost, on other data.
  [[nodiscard]] Mismatch on(SearchData data) const;

  [[nodiscard]] const SearchData& data() const { return data_; }
  [[nodiscard]] std::int64_t evaluations() const { return evaluations_; }
  [[nodiscard]] unsigned threads() const { return threads_; }
  /// The reason for the first failure of a run.
  [[nodiscard]] const std::string& failure() const { return failure_; }

 private:
  struct Differences;
  using VariantOf = std::function<Variant(std::size_t, const Experiment&)>;

  /// A search often asks again for a candidate that it has just run.
  struct LoneRun {
    double step = 0.0;
    std::vector<Variant> variants;  ///< For each stretch.
    StretchErrors errors;           ///< Not corrected.
  };

  /// Calls `take` on any thread, with each stretch's index, its results, and the threads that are its own.
  /// Errors are not corrected.
  void runEach(std::size_t count, const VariantOf& variantOf,
               const std::function<void(std::size_t, std::vector<BatchResult>&, unsigned)>& take);
  [[nodiscard]] std::vector<StretchErrors> uncorrectedErrorsOf(std::size_t count, const VariantOf& variantOf);
  [[nodiscard]] StretchErrors recalledOrRun(const VariantOf& variantOf);
  void correct(std::size_t stretch, std::vector<double>& errors) const;
  [[nodiscard]] double lossOf(const SampleWindow& window, double squares) const;
  void addWindow(const SampleWindow& window, const Differences& differences,
                 const std::vector<BatchResult>& results, Quadratic& quadratic) const;

  SearchData data_;
  std::vector<std::size_t> limbs_;  ///< Each joint's.
  unsigned threads_;
  std::vector<double> jointScales_;  ///< What each joint's errors are divided by.
  StretchErrors corrections_;
  Candidate correctedAt_;
  std::deque<LoneRun> recent_;
  double outlier_ = 1.0;  ///< c
  double weight_ = 1.0;   ///< k
  std::int64_t evaluations_ = 0;
  std::string failure_;
};

}  // namespace twinbench
