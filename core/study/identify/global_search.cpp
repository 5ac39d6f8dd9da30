#include <utility>
#include "core/analysis/sampling.h"
#include "core/study/identify/search.h"

namespace twinbench {
namespace {

// Heuristics of this project.
constexpr double screeningShare = 0.2;  // Of the work.
constexpr std::size_t screeningBatch = 32;
constexpr double maxScreened = 512;
constexpr double maxContenders = 16;
constexpr std::size_t maxFinalists = 3;
constexpr double jacobiansPerContender = 14;   // Over all rounds.
constexpr double firstRoundDifference = 0.08;  // It halves with each round.
constexpr double sameMinimum = 0.02;           // The largest difference between two points in one.
constexpr double sameCost = 0.01;              // That is 1 % of the error.

void sortByCost(std::vector<Reached>& contenders) {
  std::erase_if(contenders, [](const Reached& each) { return std::isinf(each.cost); });
  std::ranges::stable_sort(contenders, {}, &Reached::cost);
}

bool haveMet(const Reached& one, const Reached& other, double distance) {
  return std::ranges::equal(one.point, other.point,
                            [&](double a, double b) { return std::abs(a - b) < distance; });
}

/// Keeps at most `count`, and only the first of those that have met.
void keepBest(std::vector<Reached>& contenders, std::size_t count) {
  sortByCost(contenders);
  std::vector<Reached> kept;
  for (const Reached& each : contenders) {
    const auto hasMet = [&](const Reached& other) { return haveMet(each, other, sameMinimum); };
    if (kept.size() < count && std::ranges::none_of(kept, hasMet)) {
      kept.push_back(each);
    }
  }
  contenders = std::move(kept);
}

/// Basin hopping: each parameter in turn is moved far each way and held while the others follow, and is then
/// let go. It ends once a whole turn finds nothing lower, or after this many evaluations in all.
void hop(Objective& objective, Reached& best, double maxEvaluations) {
  constexpr double hopLength = 0.35;
  constexpr double hopDifference = 0.07;
  constexpr double promising = 0.25;  // Of the cost above the best's, after one descent.
  const std::size_t moves = 2 * best.point.size();
  for (std::size_t move = 0, fruitless = 0;
       fruitless < moves && static_cast<double>(objective.evaluations()) < maxEvaluations;
       ++move, ++fruitless) {
    Point point = best.point;
    double& x = point[move % moves / 2];
    const double before =
        std::exchange(x, std::clamp(x + (move % 2 == 0 ? hopLength : -hopLength), 0.0, 1.0));
    if (std::abs(x - before) < hopLength / 2) {
      continue;
    }
    Reached reached = descendRoughly(objective, point, hopDifference, move % moves / 2);
    if (reached.cost < best.cost + promising) {
      reached = descendRoughly(objective, reached.point, hopDifference / 3);
    }
    if (reached.cost < best.cost) {
      fruitless = reached.cost < best.cost - sameCost ? 0 : fruitless;
      best = std::move(reached);
    }
  }
}

}  // namespace

std::vector<Point> searchGlobally(Objective& objective, const Point& start, double work) {
  const double runs = work / objective.work();
  const Reached given{start, objective.costOf(objective.evaluate({start}).front())};
  std::vector<Reached> contenders;
  const QuasiRandom sequence(start.size(), 0);
  const double screened = std::clamp(
      screeningShare * runs, 1.0, std::min(maxScreened, static_cast<double>(screeningBatch * start.size())));
  while (static_cast<double>(contenders.size()) < screened) {
    const std::vector<Point> points = sequence.points(contenders.size(), screeningBatch);
    const std::vector<Errors> errors = objective.evaluate(points);
    for (std::size_t i = 0; i < points.size(); ++i) {
      contenders.push_back({points[i], objective.costOf(errors[i])});
    }
  }
  const auto parameters = static_cast<double>(start.size());
  const auto affordable = static_cast<std::size_t>(
      std::min({(1 - screeningShare) * runs / (jacobiansPerContender * 2 * parameters), maxContenders,
                3 * parameters}));
  keepBest(contenders, std::max<std::size_t>(affordable, 2) - 1);
  contenders.push_back(given);
  keepBest(contenders, std::max<std::size_t>(affordable, 1));
  for (double difference = firstRoundDifference; affordable > 0; difference /= 2) {
    for (Reached& each : contenders) {
      each = descendRoughly(objective, each.point, difference);
    }
    const bool isLast = contenders.size() <= maxFinalists;
    keepBest(contenders, std::max(contenders.size() / 2, maxFinalists));
    if (isLast) {
      break;
    }
  }
  if (affordable > 0 && !contenders.empty()) {
    hop(objective, contenders.front(), runs);
  }
  std::vector<Point> points;
  std::ranges::transform(contenders, std::back_inserter(points), &Reached::point);
  return points;
}

}  // namespace twinbench
