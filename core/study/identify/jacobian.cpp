#include "core/study/identify/jacobian.h"

namespace twinbench {
namespace {

/// A one-sided difference this many times the other side's has crossed a discontinuity. A heuristic: on a
/// smooth cost the two sides are nearly equal.
constexpr double discontinuityRatio = 3;

/// One column of J from one side of the point.
struct OneSided {
  Eigen::VectorXd column;
  double step = 0.0;  ///< 0 if this side gave no difference.
  bool isWorse = false;

  /// As where a load that stuck now falls. Such a jump says nothing of the derivative at the point.
  [[nodiscard]] bool jumpsBeside(const OneSided& other) const {
    return isWorse && column.norm() > discontinuityRatio * other.column.norm();
  }
};

/// The central difference, (r₊ − r₋)/(h₊ + h₋); or one side alone, if the other is missing or jumps.
Eigen::VectorXd combine(const OneSided& a, const OneSided& b, Eigen::Index rows) {
  if (a.step == 0 && b.step == 0) {
    return Eigen::VectorXd::Zero(rows);
  }
  if (a.step == 0 || b.step == 0) {
    return a.step > 0 ? a.column : b.column;
  }
  if (a.jumpsBeside(b) || b.jumpsBeside(a)) {
    return a.jumpsBeside(b) ? b.column : a.column;
  }
  return (a.step * a.column + b.step * b.column) / (a.step + b.step);
}

}  // namespace

Eigen::MatrixXd jacobianAt(Objective& objective, const Point& point, const Errors& errors,
                           const ResidualsOf& residualsOf, const Eigen::ArrayXd& steps,
                           Differences differences) {
  const Eigen::Index count = steps.size();
  const bool central = differences == Differences::Central;
  const auto moved = [&](Eigen::Index parameter, double direction) {
    Point other = point;
    const double size = objective.stepOf(parameter, steps[parameter]);
    other[parameter] =
        std::clamp(point[parameter] + (point[parameter] + size > 1 ? -size : size) * direction, 0.0, 1.0);
    return other;
  };
  std::vector<Point> points((central ? 2 : 1) * point.size());
  for (Eigen::Index i = 0; i < std::ssize(points); ++i) {
    points[i] = moved(i % count, i < count ? 1 : -1);
  }
  std::vector<Errors> results = objective.evaluateNear(point, errors, points);
  const Eigen::VectorXd here = vectorOf(residualsOf(errors));
  const auto differenceTo = [&](Eigen::Index index) {
    const double step = points[index][index % count] - point[index % count];
    if (results[index].empty() || step == 0) {
      return OneSided();
    }
    const Eigen::VectorXd there = vectorOf(residualsOf(results[index]));
    return OneSided{(there - here) / step, std::abs(step), there.norm() > here.norm()};
  };
  Eigen::MatrixXd jacobian(here.size(), count);
  for (Eigen::Index i = 0; i < count; ++i) {
    if (!central && results[i].empty()) {
      points[i] = moved(i, -1);
      results[i] = objective.evaluate({points[i]}).front();
    }
    jacobian.col(i) = combine(differenceTo(i), central ? differenceTo(count + i) : OneSided(), here.size());
  }
  return jacobian;
}

}  // namespace twinbench
