#pragma once

#include <memory>
#include <span>

#include "core/engine/layout.h"

namespace twinbench {

/// Moves the joints of an engine's rigs under the torques at the `Ports`, and writes their states there.
class Mechanics {
 public:
  virtual ~Mechanics() = default;

  /// Starts afresh from the rigs.
  virtual void load() = 0;
  /// Gives the rig its state back.
  virtual void save(std::size_t rig) = 0;
  /// One physics step. Returns false if it has set a rig's `runaway`. It allocates nothing. Throws
  /// MujocoError.
  virtual bool step() = 0;

  /// The whole mechanism's qpos. It stays in place, and each call brings it up to date.
  virtual std::span<const double> pose(std::size_t rig) = 0;
  /// See `Plant::readLoadCells`. Only the mechanics that call MuJoCo have any.
  virtual void readLoadCells(std::span<double> /*readings*/) {}
};

// The layout, the rigs and the ports' rows outlive what these make.

/// Each limb in a lane, with no call to MuJoCo.
std::unique_ptr<Mechanics> limbMechanics(const Layout& layout, std::span<Rig> rigs, Ports ports, double step);
/// A full MuJoCo step at every tick.
std::unique_ptr<Mechanics> exactMechanics(const Layout& layout, Rig& rig, Ports ports);
/// See `SubStepper`.
std::unique_ptr<Mechanics> subStepMechanics(const Layout& layout, Rig& rig, Ports ports);

}  // namespace twinbench
