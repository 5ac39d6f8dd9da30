#pragma once

#include "core/study/robot/mismatch.h"

namespace twinbench {

/// xᵀ·C⁻¹·x over the unknowns, near the candidate. Each x is a sum of independent parts: one of variance 1
/// for its group at the effect's first level, and a smaller one at each finer level. So values that are told
/// apart are expected near each other, and the data may still move them all together.
Quadratic priorOf(const Effects& effects, const Candidate& candidate, const std::vector<Unknown>& unknowns);

/// The candidate with each unknown's x moved by its step, as far as its bounds allow.
Candidate stepped(const Effects& effects, Candidate candidate, const std::vector<Unknown>& unknowns,
                  const Eigen::VectorXd& steps);

/// The minimum of mismatch plus prior over the candidate's unknowns, within their bounds.
/// `proceed` gets the best so far after each iteration, and may end the search.
Candidate minimise(Mismatch& mismatch, const Effects& effects, const Candidate& start, int maxIterations,
                   const std::function<bool(const Candidate&)>& proceed);

}  // namespace twinbench
