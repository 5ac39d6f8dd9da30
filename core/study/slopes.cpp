#include "core/study/slopes.h"

namespace twinbench {
namespace {

struct Side {
  Eigen::VectorXd slope;
  double distance = 0.0;  ///< 0 if this side gave no slope.
  bool isWorse = false;

  /// As where a load that stuck now falls. That tells nothing of the ground on this side of it.
  [[nodiscard]] bool isCliffBeside(const Side& other) const {
    return isWorse && slope.norm() > 3 * other.slope.norm();
  }
};

Eigen::VectorXd slopeBetween(const Side& a, const Side& b, Eigen::Index size) {
  if (a.distance == 0 || b.distance == 0) {
    return a.distance > 0 ? a.slope : (b.distance > 0 ? b.slope : Eigen::VectorXd::Zero(size));
  }
  if (a.isCliffBeside(b) || b.isCliffBeside(a)) {
    return a.isCliffBeside(b) ? b.slope : a.slope;
  }
  return (a.distance * a.slope + b.distance * b.slope) / (a.distance + b.distance);
}

}  // namespace

Eigen::MatrixXd slopesAt(Objective& objective, const Point& point, const Errors& errors, const TermsOf& weigh,
                         const Eigen::ArrayXd& steps, Differences differences) {
  const Eigen::Index count = steps.size();
  const bool central = differences == Differences::Central;
  const auto moved = [&](Eigen::Index parameter, double direction) {
    Point other = point;
    const double size = objective.stepOf(parameter, steps[parameter]);
    other[parameter] =
        std::clamp(point[parameter] + (point[parameter] + size > 1 ? -size : size) * direction, 0.0, 1.0);
    return other;
  };
  const auto termsOf = [&](const Errors& some) -> Eigen::VectorXd {
    return Eigen::VectorXd::Map(weigh(some).data(), std::ssize(some));
  };
  std::vector<Point> points((central ? 2 : 1) * point.size());
  for (Eigen::Index i = 0; i < std::ssize(points); ++i) {
    points[i] = moved(i % count, i < count ? 1 : -1);
  }
  std::vector<Errors> results = objective.evaluate(points);
  const Eigen::VectorXd here = termsOf(errors);
  const auto sideOf = [&](Eigen::Index index) {
    const double distance = points[index][index % count] - point[index % count];
    if (results[index].empty() || distance == 0) {
      return Side();
    }
    const Eigen::VectorXd there = termsOf(results[index]);
    return Side{(there - here) / distance, std::abs(distance), there.norm() > here.norm()};
  };
  Eigen::MatrixXd slopes(here.size(), count);
  for (Eigen::Index i = 0; i < count; ++i) {
    if (!central && results[i].empty()) {
      points[i] = moved(i, -1);
      results[i] = objective.evaluate({points[i]}).front();
    }
    slopes.col(i) = slopeBetween(sideOf(i), central ? sideOf(count + i) : Side(), here.size());
  }
  return slopes;
}

}  // namespace twinbench
