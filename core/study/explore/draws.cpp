#include <Eigen/Eigenvalues>
#include <random>

#include "core/study/explore/uncertainty.h"

namespace twinbench {
namespace {

constexpr int maxTries = 1000;  // Of rejection sampling; the last draw is then clamped to the ranges.
constexpr double rangeInDeviations = 2 * 1.96;  // The width of a normal's central 95 %, in σ.

}  // namespace

Responder::Rows drawUniform(const std::vector<VariedParameter>& parameters, std::size_t count,
                            std::uint32_t seed) {
  std::mt19937_64 generator(seed);
  Responder::Rows rows(count);
  for (std::vector<double>& row : rows) {
    for (const VariedParameter& parameter : parameters) {
      row.push_back(std::uniform_real_distribution(parameter.low, parameter.high)(generator));
    }
  }
  return rows;
}

Responder::Rows drawNormal(const std::vector<VariedParameter>& parameters, const std::vector<Range>& allowed,
                           std::size_t count, std::uint32_t seed) {
  std::mt19937_64 generator(seed);
  Responder::Rows rows(count);
  for (std::vector<double>& row : rows) {
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      std::normal_distribution normal((parameters[i].low + parameters[i].high) / 2,
                                      (parameters[i].high - parameters[i].low) / rangeInDeviations);
      double& value = row.emplace_back(normal(generator));
      while (value <= allowed[i].low || value > allowed[i].high) {
        value = normal(generator);
      }
    }
  }
  return rows;
}

Responder::Rows drawCorrelated(const std::vector<VariedParameter>& parameters, const Point& centre,
                               const Responder::Rows& covariance, std::size_t count, std::uint32_t seed) {
  const Eigen::Index size = std::ssize(centre);
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(
      Eigen::MatrixXd::NullaryExpr(size, size, [&](Eigen::Index i, Eigen::Index j) {
        return covariance[i][j];
      }).eval());
  // With the covariance V·Λ·Vᵀ and z standard normal, a draw is centre + V·√Λ·z.
  const Eigen::MatrixXd root =
      solver.eigenvectors() * solver.eigenvalues().cwiseMax(0).cwiseSqrt().asDiagonal();
  std::mt19937_64 generator(seed);
  std::normal_distribution<double> normal;
  Responder::Rows rows(count);
  Eigen::VectorXd independent(size);
  for (std::vector<double>& row : rows) {
    Point point = centre;
    auto fractions = Eigen::VectorXd::Map(point.data(), size);
    for (int tries = 0;
         tries == 0 || (tries < maxTries && (fractions.minCoeff() < 0 || fractions.maxCoeff() > 1));
         ++tries) {
      std::generate(independent.begin(), independent.end(), [&] { return normal(generator); });
      fractions = Eigen::VectorXd::Map(centre.data(), size) + root * independent;
    }
    row = valuesAt(parameters, point);
  }
  return rows;
}

}  // namespace twinbench
