#include "core/simulation/experiment.h"

#include <algorithm>
#include <utility>

#include "core/base/text.h"
#include "core/mechanism/kinematics.h"

namespace twinbench {

Warnings Experiment::with(Warnings more) const {
  Warnings all = warnings;
  acceptErrors(all, accepted);
  acceptErrors(more, accepted);
  addUnique(all, more);
  return all;
}

std::size_t Experiment::jointIndex(std::string_view joint) const {
  for (std::size_t index = 0; index < joints.size(); ++index) {
    if (joints[index].name == joint) {
      return index;
    }
  }
  throw InputError(inQuotes(joint) + " is not a driven joint of this run");
}

std::vector<double> startingPose(const Experiment& experiment) {
  std::map<std::string, double> driven;
  for (const JointSetup& joint : experiment.joints) {
    driven[joint.name] = joint.initialPosition;
  }
  return startingPose(*experiment.mechanism, experiment.fittings, driven);
}

Experiment withSignals(Experiment experiment) {
  if (const auto read = std::exchange(experiment.shelvedJoints, {})) {
    std::vector<JointSetup> whole = read();
    for (std::size_t i = 0; i < whole.size(); ++i) {
      experiment.joints.at(i).reference.series = std::move(whole[i].reference.series);
      experiment.joints.at(i).measured.series = std::move(whole[i].measured.series);
    }
  }
  return experiment;
}

Experiment withoutSignals(Experiment experiment) {
  for (JointSetup& joint : experiment.joints) {
    joint.reference.series = {};
    for (const ChannelId id : joint.measured.recorded()) {
      joint.measured.series[id] = Series();
    }
  }
  return experiment;
}

bool hasLoadCells(const Experiment& experiment) {
  return std::any_of(experiment.joints.begin(), experiment.joints.end(), [&](const JointSetup& joint) {
    return experiment.mechanism->loadCellOf(joint.name).has_value();
  });
}

}  // namespace twinbench
