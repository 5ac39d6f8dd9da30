#pragma once

#include <complex>

#include "core/actuator/actuator.h"
#include "core/simulation/experiment.h"

namespace twinbench {

/// A joint's linear loop, cut at the demanded torque: the sampling, the sensors' latency, the speed estimate,
/// the torque's lag and any series spring. Frequencies are in rad/s.
class OpenLoop {
 public:
  using Complex = std::complex<double>;

  struct Point {
    double frequency = 0.0;
    Complex gain;
  };

  /// `inertia` and `viscous` are the load's, without the actuator's own. The contour passes `growth` 1/s to
  /// the right of the poles on the axis, so a mode that grows more slowly counts as stable.
  OpenLoop(const ActuatorParameters& actuator, double inertia, double viscous, double growth);

  [[nodiscard]] double nyquistFrequency() const { return std::numbers::pi / period_; }
  [[nodiscard]] Complex at(double frequency) const { return pathsAt(frequency).loop; }
  /// With the loop closed: from the reference that its mode follows, alone, to the joint.
  [[nodiscard]] Complex closedAt(double frequency) const;
  /// Up to the Nyquist frequency, in steps that shrink where the gain L or 1 + L changes fast.
  [[nodiscard]] std::vector<Point> curve() const;

 private:
  struct Paths {
    Complex loop;
    Complex forward;  ///< From the reference to the joint.
  };

  [[nodiscard]] Paths pathsAt(double frequency) const;
  [[nodiscard]] Complex torqueResponse(double frequency, Complex s) const;
  [[nodiscard]] std::pair<Complex, Complex> mechanics(Complex s) const;
  [[nodiscard]] Complex estimator(Complex back) const;

  ServoParts parts_;
  double period_;
  MotionLoop<double> gains_;
  double load_;
  double viscous_;
  double growth_;
  double lag_;
  bool seesTruth_;
  bool hasCurrentLoop_;
  bool followsSpeed_;
};

/// By Nyquist's criterion.
bool isUnstable(const std::vector<OpenLoop::Point>& curve);

/// What a joint's loop moves, without its actuator's own inertia and friction.
struct LoopLoad {
  double held = 0.0;  ///< The inertia with the other joints held.
  double free = 0.0;  ///< With them free, which is no more.
  double viscous = 0.0;
};

class Plant;

/// One for each joint, in the present pose of `plant`, which is `makePlant` of the experiment.
std::vector<LoopLoad> loopLoadsOf(const Experiment& experiment, Plant& plant);

}  // namespace twinbench
