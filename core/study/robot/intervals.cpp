#include "core/study/robot/intervals.h"

#include <fmt/core.h>

#include <Eigen/Cholesky>
#include <algorithm>
#include <numeric>

#include "core/base/text.h"
#include "core/load/gravity_load.h"
#include "core/study/identify/jackknife.h"
#include "core/study/robot/posterior.h"

namespace twinbench {
namespace {

/// Covariances of x, each scaled so that 1.96 standard deviations make its interval.
struct Uncertainty {
  Eigen::MatrixXd
      open;  ///< H⁻¹·P·H⁻¹, with H the Hessian and P the prior's: what the data leaves to the prior.
  Eigen::MatrixXd spread;  ///< The jackknife's.
};

Uncertainty uncertaintyOf(Mismatch& mismatch, const Effects& effects, const Candidate& candidate,
                          const std::vector<Unknown>& unknowns) {
  const Eigen::Index size = std::ssize(unknowns);
  const std::vector<Quadratic> blocks = mismatch.linearise(effects, candidate, unknowns);
  const Quadratic prior = priorOf(effects, candidate, unknowns);
  const Quadratic whole = std::accumulate(blocks.begin(), blocks.end(), prior);
  const Eigen::MatrixXd inverse =
      whole.topLeftCorner(size, size).llt().solve(Eigen::MatrixXd::Identity(size, size));
  Uncertainty uncertainty{inverse * prior.topLeftCorner(size, size) * inverse,
                          jackknifeOf(whole, blocks, mismatch.data().logOfBlock)};
  // The search stops a step short of the minimum, which is an error too.
  const Eigen::VectorXd rest = inverse * whole.col(size).head(size);
  uncertainty.spread += rest * rest.transpose();
  return uncertainty;
}

Estimate estimateAt(const Adjustable& value, double x, double deviation, double priorDeviation, double open) {
  constexpr double rangeDeviations = 3;
  constexpr double maxOpen = 0.5;  // Of the prior's deviation.
  const double halfWidth = std::max(normalQuantile * deviation, value.resolution / value.spread);
  const auto [lowest, highest] = value.bounds();
  const auto at = [&](double place) { return value.valueAt(std::clamp(place, lowest, highest)); };
  Estimate estimate{value.parameter, 0.0, at(x), at(x - halfWidth), at(x + halfWidth)};
  estimate.parameter.low = at(x - std::max(halfWidth, rangeDeviations));
  estimate.parameter.high = at(x + std::max(halfWidth, rangeDeviations));
  if (x <= lowest || x >= highest) {
    estimate.finding = Estimate::Finding::AtBound;
  } else if (open > maxOpen * priorDeviation) {
    estimate.finding = Estimate::Finding::Unexcited;
  }
  return estimate;
}

/// Positions show only the sum of a damping gain and the viscous friction, so either may be all of it.
void markDampings(std::vector<Estimate>& estimates) {
  for (Estimate& gain : estimates) {
    for (Estimate& friction : estimates) {
      const std::string& joint = friction.parameter.joint;
      if (isAmongWords(gain.parameter.path, "control.damping register.d") && !gain.parameter.scales &&
          friction.parameter.path == "friction.viscous" &&
          (joint.empty() || isAmongJoints(joint, gain.parameter.joint))) {
        gain.finding = friction.finding = Estimate::Finding::Confounded;
      }
    }
  }
}

}  // namespace

std::vector<Estimate> robotEstimatesOf(Mismatch& mismatch, const Effects& effects, const Candidate& candidate,
                                       const Experiment& before) {
  const std::vector<Unknown> unknowns = effects.unknownsOf(candidate);
  const auto [open, spread] = uncertaintyOf(mismatch, effects, candidate, unknowns);
  const Eigen::MatrixXd covariance = open + spread;
  const Quadratic prior = priorOf(effects, candidate, unknowns);
  std::vector<Estimate> estimates;
  std::vector<std::pair<Eigen::Index, double>> slopes;  // Each one's unknown, and its range's fraction per x.
  for (Eigen::Index unknown = 0; unknown < covariance.rows(); ++unknown) {
    const Unknown& members = unknowns[static_cast<std::size_t>(unknown)];
    const Adjustable& first = effects.adjustables[members.front()];
    const bool isOnAll = members.size() == before.joints.size() && std::ranges::all_of(members, [&](auto i) {
                           const Adjustable& other = effects.adjustables[i];
                           return other.parameter.path == first.parameter.path &&
                                  other.start == first.start && other.spread == first.spread;
                         });
    for (const std::size_t i : std::span(members).first(isOnAll ? 1 : members.size())) {
      const Adjustable& value = effects.adjustables[i];
      Estimate& estimate = estimates.emplace_back(
          estimateAt(value, candidate.x[i], std::sqrt(covariance(unknown, unknown)),
                     1 / std::sqrt(prior(unknown, unknown)), std::sqrt(open(unknown, unknown))));
      VariedParameter& parameter = estimate.parameter;
      estimate.start = parameter.scales ? 1.0 : valueIn(before, parameter).value_or(0);
      parameter.joint = isOnAll ? "" : parameter.joint;
      const double slope = value.spread * (value.isLogarithmic ? estimate.value : 1.0);
      slopes.emplace_back(unknown, parameter.isLogarithmic()
                                       ? slope / estimate.value / std::log(parameter.high / parameter.low)
                                       : slope / (parameter.high - parameter.low));
    }
  }
  for (std::size_t row = 0; row < estimates.size(); ++row) {
    for (const auto& [unknown, slope] : slopes) {
      estimates[row].covariance.push_back(slopes[row].second * slope *
                                          covariance(slopes[row].first, unknown));
    }
  }
  return estimates;
}

void markUnscaled(const Effects& effects, const Candidate& candidate, const Experiment& log, double rmse,
                  Identification& result) {
  const std::vector<GravityLoad> loads = gravityLoads(log, PoseRange::Commanded);
  const auto isUnscaled = [&](std::size_t i) {
    const Adjustable& gain = effects.adjustables[i];
    const auto load = std::ranges::find(loads, gain.parameter.joint, &GravityLoad::joint);
    return gain.parameter.path == "control.stiffness" && !gain.parameter.scales &&
           (load == loads.end() || load->needed < rmse * gain.valueAt(candidate.x[i]));
  };
  std::vector<std::string> joints;
  for (const Unknown& members : effects.unknownsOf(candidate)) {
    for (std::size_t i = 0; i < members.size() && std::ranges::all_of(members, isUnscaled); ++i) {
      joints.push_back(effects.adjustables[members[i]].parameter.joint);
    }
  }
  markDampings(result.estimates);
  for (Estimate& estimate : result.estimates) {
    const VariedParameter& parameter = estimate.parameter;
    const bool isOfThose = parameter.joint.empty() ? joints.size() == log.joints.size()
                                                   : std::ranges::count(joints, parameter.joint) > 0;
    if (isOfThose && isAmongWords(parameter.path,
                                  "control.stiffness control.damping motor.inertia friction.coulomb "
                                  "friction.viscous friction.offset")) {
      estimate.finding = Estimate::Finding::Confounded;
      estimate.low = parameter.low;
      estimate.high = parameter.high;
    }
  }
  if (!joints.empty()) {
    result.warnings.push_back(
        Finding::warning("confounded", joints.front(),
                         fmt::format("No gain is known and little weight bears on {}, so the log gives only "
                                     "the ratios of their gains, armature "
                                     "and friction, and not their sizes. State control.stiffness with --set.",
                                     join(joints))));
  }
}

}  // namespace twinbench
