#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace twinbench {

/// Points of the unit cube.
using SwarmPoints = std::vector<std::vector<double>>;

struct SwarmSize {
  std::size_t particles = 0;
  unsigned generations = 0;  ///< Not counting the initial population.
};

/// Runs pagmo's particle swarm from `starts`, of which there is at least one, and from random points.
/// `costsOf` gets a generation at a time, on this thread, and must keep the best point itself.
void runParticleSwarm(const std::function<std::vector<double>(const SwarmPoints&)>& costsOf,
                      const SwarmPoints& starts, SwarmSize size, std::uint32_t seed);

}  // namespace twinbench
