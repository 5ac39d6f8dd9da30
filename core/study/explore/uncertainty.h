#pragma once

#include <map>

#include "core/study/explore/responder.h"

namespace twinbench {

/// Each value is uniform over its range, or normal with 95 % of its draws in it, and independent of the
/// others. A normal one stays within `allowed`, which has one range for each parameter.
Responder::Rows drawUniform(const std::vector<VariedParameter>& parameters, std::size_t count,
                            std::uint32_t seed);
Responder::Rows drawNormal(const std::vector<VariedParameter>& parameters, const std::vector<Range>& allowed,
                           std::size_t count, std::uint32_t seed);

/// Draws whose normalised parameters are normal about `centre` with this covariance. A draw that leaves a
/// range is drawn again.
Responder::Rows drawCorrelated(const std::vector<VariedParameter>& parameters, const Point& centre,
                               const Responder::Rows& covariance, std::size_t count, std::uint32_t seed);

/// Monte Carlo propagation: runs each draw. It gives the outputs' spread, the chance of meeting each of the
/// experiments' tolerances, and the first experiment's prediction bands. Throws WorkError if every run fails.
StudyResult propagate(Responder responder, const Responder::Rows& draws, const StudyProgress& progress = {});

/// The bands in a result of `propagate`, by their channels' whole names. Any other result has none.
std::map<std::string, Chart::Series> predictionBands(const StudyResult& result);

}  // namespace twinbench
