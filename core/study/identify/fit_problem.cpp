#include "core/study/identify/fit_problem.h"

namespace twinbench {

Point startOf(const FitProblem& problem) {
  Point point;
  for (const VariedParameter& parameter : problem.parameters) {
    const double own = parameter.scales ? 1.0 : valueIn(problem.fit.front(), parameter).value();
    point.push_back(problem.options.startsInMiddle ? 0.5 : parameter.fractionOf(own));
  }
  return point;
}

}  // namespace twinbench
