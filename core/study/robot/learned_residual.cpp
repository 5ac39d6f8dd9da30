#include "core/study/robot/learned_residual.h"

#include <fmt/core.h>

#include "core/actuator/actuator.h"
#include "core/simulation/setup.h"
#include "core/study/robot/posterior.h"
#include "core/study/robot/selection.h"

namespace twinbench {
namespace {

// Heuristics.
constexpr double knotSpread = 0.2;       // Of the typical torque.
constexpr double spanOverTypical = 2;    // The outer knots, over the RMS speed or torque.
constexpr double minLearnedGain = 0.03;  // Of the RMSE.
constexpr double minGainOverLag = 2e-3;  // Less is what the search for the physics leaves.
constexpr int learningIterations = 4;

}  // namespace

Variant learnResidual(Mismatch mismatch, const std::vector<JointSurvey>& joints,
                      const std::function<bool()>& proceed) {
  Effects curves{{{"position", Sharing::Each}, {"speed"}, {"torque"}}};
  Variant spans;
  for (const JointSurvey& joint : joints) {
    const std::string& name = joint.info.name;
    const double torque = typicalOf(joints, joint, &JointSurvey::torque);
    const double speed = typicalOf(joints, joint, &JointSurvey::speed);
    const Experiment& log = mismatch.data().stretches.front().experiment;
    if (!valueIn(log, {name, "learned.centre"}) ||
        partsOf(actuatorOf(log.joints[log.jointIndex(name)])).learned.isOn() ||
        joint.highest <= joint.lowest) {
      continue;
    }
    spans.insert(spans.end(), {{name, "learned.centre", (joint.lowest + joint.highest) / 2},
                               {name, "learned.position_span", (joint.highest - joint.lowest) / 2},
                               {name, "learned.speed_span", spanOverTypical * speed},
                               {name, "learned.torque_span", spanOverTypical * torque}});
    for (std::size_t curve = 0; curve < curves.effects.size(); ++curve) {
      for (int knot = 1; knot <= (curve == 0 ? 5 : 4); ++knot) {
        const std::string path = fmt::format("learned.{}_{}", curves.effects[curve].name, knot);
        curves.adjustables.push_back({.parameter = {name, path, -unlimited, unlimited},
                                      .spread = knotSpread * torque,
                                      .effect = curve,
                                      .limb = joint.limb,
                                      .groups = {joint.size + path, joint.kind + path}});
      }
    }
  }
  if (spans.empty()) {
    return {};
  }
  mismatch.change([&](const Experiment& /*any*/) { return spans; });
  const StretchErrors errors = mismatch.errorsOf(curves, {curves.start()}).front();
  // The prior holds most knots still, so the folds alone judge them, with no price.
  const Candidate chosen = selectEffects(mismatch, curves, curves.start(), false, 0);
  const Candidate fitted =
      minimise(mismatch, curves, chosen, learningIterations, [&](const Candidate&) { return proceed(); });
  const StretchErrors after = mismatch.errorsOf(curves, {fitted}).front();
  if (!isImprovement(mismatch.costsOf(errors), mismatch.costsOf(after)) ||
      mismatch.rmseOf(errors) - mismatch.rmseOf(after) <
          std::max(minLearnedGain * mismatch.rmseOf(errors),
                   minGainOverLag * std::ranges::min(joints, {}, &JointSurvey::lag).lag)) {
    return {};
  }
  Variant learned = curves.variantOf(fitted, mismatch.data().stretches.front().experiment);
  learned.insert(learned.end(), spans.begin(), spans.end());
  return learned;
}

}  // namespace twinbench
