#include <array>

#include "core/study/identify/jacobian.h"
#include "core/study/identify/least_squares.h"
#include "core/study/identify/search.h"

namespace twinbench {
namespace {

// x is the normalised parameters, r the residuals and J = ∂r/∂x. The cost is the logarithm of the error, so a
// fall of 1e-4 in it is 0.01 % of the error. The thresholds are heuristics of this project, and not from a
// source; the identification tests hold them to known parameters.

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr double costTolerance = 1e-4;  // An iteration that lowers the cost by less has made no progress.
constexpr double largeDecrease =
    100 * costTolerance;  // One that does by more returns to the cheapest Jacobian.

constexpr double firstLocalDamping = 1e-3;
constexpr double minCurvature = 1e3;     // Over |r|². It damps a parameter that the data hardly sees,
constexpr double ridge = 1e-2;           // and this keeps JᵀJ positive definite.
constexpr int iterationsPerDescent = 8;  // Then plateaus are scanned, and the damping starts afresh.

constexpr double stallStep = 2e-3;      // A search has stalled if the model has a step longer than this in x,
constexpr double stallDecrease = 0.25;  // which would take this fraction off |r|², and no run confirms it.

constexpr double plateauEffect = 0.05;  // |Jᵢ|/|r|, below which parameter i is on a plateau.
constexpr std::array plateauScan{0.02, 0.1, 0.3, 0.6,
                                 0.95};  // Its x in a scan: denser near 0, where friction sticks least.

constexpr std::size_t maxScannedAtOnce = 20;  // Parameters; it bounds the memory.

constexpr int maxReweightings = 4;

/// How a Jacobian is taken: hᵢ = size·|r|/|Jᵢ|, within [minDifference, size/4]. Each difference thus changes
/// the prediction by `size` times its present error. It is long while the fit is poor, and stays above the
/// roughness that encoders and sticking cause.
struct Differencing {
  Differences differences;
  double size;

  [[nodiscard]] ArrayXd steps(const ArrayXd& columnNorms) const {
    constexpr double minDifference = 1e-6;
    return (size / columnNorms.max(tinyDivisor)).min(size / 4).max(minDifference);
  }
};

/// The search goes on to the next whenever an iteration makes no progress.
constexpr std::array<Differencing, 3> differencings{
    {{Differences::Forward, 0.2}, {Differences::Central, 0.5}, {Differences::Central, 0.1}}};

/// The objective as a sum of squares, which is 1 at the start.
class SquaredCost {
 public:
  /// `columnNorms` become |Jᵢ|/|r| of each Jacobian, before `steps` is asked for the next one's differences.
  SquaredCost(Objective& objective, Point start, Errors errors, Differences differences,
              std::function<ArrayXd()> steps, ArrayXd& columnNorms)
      : objective_(objective),
        point_(std::move(start)),
        errors_(std::move(errors)),
        reference_(objective.costOf(errors_)),
        differences_(differences),
        steps_(std::move(steps)),
        columnNorms_(columnNorms) {}

  Descent lower(int iterations, double minGain, bool mayClimb) {
    return descend({vectorOf(point_), low_, high_, [this](const VectorXd& x) { return costAt(x); },
                    [this](const VectorXd& x) { return modelAt(x); }},
                   {iterations, minGain, firstLocalDamping, minCurvature, mayClimb});
  }

  /// Keeps a parameter within `room` of where it is.
  void confine(Index parameter, double room) {
    low_[parameter] = std::max(point_[parameter] - room, 0.0);
    high_[parameter] = std::min(point_[parameter] + room, 1.0);
  }

  [[nodiscard]] const Reached& lowest() const { return lowest_; }

 private:
  double costAt(const VectorXd& x) {
    if (x != vectorOf(point_)) {
      point_.assign(x.begin(), x.end());
      errors_ = objective_.evaluate({point_}).front();
    }
    if (const double cost = objective_.costOf(errors_); cost < lowest_.cost) {
      lowest_ = {point_, cost};
    }
    return objective_.squaresOf(errors_, reference_);
  }

  Quadratic modelAt(const VectorXd& x) {
    const double squares = costAt(x);
    const std::vector<double> scales = objective_.noiseScalesOf(errors_);
    const auto residualsOf = [&](const Errors& some) { return objective_.residualsOf(some, scales); };
    const VectorXd residuals = vectorOf(residualsOf(errors_));
    const double norm = std::max(residuals.norm(), tinyDivisor);
    const MatrixXd jacobian =
        jacobianAt(objective_, point_, errors_, residualsOf, steps_(), differences_) / norm;
    columnNorms_ = jacobian.colwise().norm();
    Quadratic model = quadraticOf(jacobian, residuals / norm);
    model.diagonal().head(x.size()).array() += ridge;
    return squares * model;
  }

  Objective& objective_;
  Point point_;  ///< The last that was run.
  VectorXd low_ = VectorXd::Zero(std::ssize(point_));
  VectorXd high_ = VectorXd::Ones(std::ssize(point_));
  Errors errors_;
  double reference_;
  Differences differences_;
  std::function<ArrayXd()> steps_;
  ArrayXd& columnNorms_;
  Reached lowest_;
};

/// A joint that its friction holds still has a zero Jacobian, however wrong its parameters are. So each
/// parameter on a plateau gets a coordinate scan of its range, and then all are tried at their best values.
void scanPlateaus(Objective& objective, const ArrayXd& columnNorms) {
  const Point here = objective.best();
  const Errors errors = objective.bestErrors();
  const double cost = objective.bestCost();
  Point combined = here;
  std::vector<double> lowest(here.size(), cost - costTolerance);
  std::vector<std::size_t> flat;
  for (std::size_t i = 0; i < here.size(); ++i) {
    if (columnNorms[static_cast<Index>(i)] <= plateauEffect) {
      flat.push_back(i);
    }
  }
  for (std::size_t first = 0; first < flat.size(); first += maxScannedAtOnce) {
    std::vector<Point> points;
    for (const std::size_t i :
         std::span(flat).subspan(first, std::min(maxScannedAtOnce, flat.size() - first))) {
      for (const double x : plateauScan) {
        points.emplace_back(here)[i] = x;
      }
    }
    const std::vector<Errors> there = objective.evaluateNear(here, errors, points);
    for (std::size_t k = 0; k < points.size(); ++k) {
      const std::size_t i = flat[first + k / plateauScan.size()];
      if (const double own = objective.costOf(there[k]); own < lowest[i]) {
        lowest[i] = own;
        combined[i] = points[k][i];
      }
    }
  }
  if (combined != here) {
    objective.evaluate({combined});
  }
}

}  // namespace

Termination searchLocally(Objective& objective, const LocalOptions& options) {
  ArrayXd columnNorms;
  std::size_t stage = 0;
  for (int left = options.maxIterations; left > 0;) {
    const double before = objective.bestCost();
    const Differencing& differencing = differencings.at(stage);
    const auto steps = [&] {
      return columnNorms.size() > 0 ? differencing.steps(columnNorms)
                                    : ArrayXd::Constant(std::ssize(objective.best()), firstDifference);
    };
    const Descent descent = SquaredCost(objective, objective.best(), objective.bestErrors(),
                                        differencing.differences, steps, columnNorms)
                                .lower(std::min(left, iterationsPerDescent), 2 * costTolerance, false);
    left -= std::max(descent.iterations, 1);
    if (options.isThorough && stage != 1) {
      scanPlateaus(objective, columnNorms);
    }
    const double decrease = before - objective.bestCost();
    if (decrease > largeDecrease) {
      stage = 0;
    } else if ((descent.converged || decrease < costTolerance) &&
               ++stage == (options.isThorough ? differencings.size() : 1)) {
      return descent.promisedStep > stallStep && descent.promisedGain > stallDecrease
                 ? Termination::Stalled
                 : Termination::Converged;
    }
  }
  return Termination::IterationLimit;
}

void keepNoWorseThanStart(Objective& objective, const LocalOptions& options) {
  for (int round = 0; round < maxReweightings && objective.upweightWorseChannels(); ++round) {
    searchLocally(objective, options);
  }
  objective.returnToStartIfWorse();
}

Reached descendRoughly(Objective& objective, const Point& start, double difference,
                       std::optional<std::size_t> held) {
  constexpr int iterations = 8;
  constexpr double minGain = 1e-3;
  Errors errors = objective.evaluate({start}).front();
  if (errors.empty()) {
    return {start};
  }
  ArrayXd columnNorms;
  SquaredCost cost(
      objective, start, std::move(errors), Differences::Central,
      [&] { return ArrayXd::Constant(std::ssize(start), difference); }, columnNorms);
  if (held) {
    cost.confine(static_cast<Index>(*held), difference);
  }
  cost.lower(iterations, minGain, true);
  return cost.lowest();
}

}  // namespace twinbench
