#pragma once

#include <complex>

#include "core/actuator/actuator.h"
#include "core/loop/loop_load.h"

namespace twinbench {

/// A joint's linear loop, cut at the demanded torque: the sampling, the sensors' latency, the speed estimate,
/// the torque's lag, any series spring, and gravity. Frequencies are in rad/s.
class OpenLoop {
 public:
  using Complex = std::complex<double>;

  struct Point {
    double frequency = 0.0;
    Complex gain;
  };

  /// The contour passes `growth` 1/s to the right of the poles on the axis, so a mode that grows more slowly
  /// counts as stable.
  OpenLoop(const ActuatorParameters& actuator, const LinearLoad& load, double growth);

  [[nodiscard]] double nyquistFrequency() const { return std::numbers::pi / period_; }
  [[nodiscard]] Complex at(double frequency) const { return pathsAt(frequency).loop; }
  /// With the loop closed: from the reference that its mode follows, alone, to the joint.
  [[nodiscard]] Complex closedAt(double frequency) const;
  /// Up to the Nyquist frequency, in steps that shrink where the gain L or 1 + L changes fast.
  [[nodiscard]] std::vector<Point> curve() const;
  /// With the loop closed, by Nyquist's criterion on its `curve`.
  [[nodiscard]] bool isUnstable(const std::vector<Point>& curve) const;

 private:
  struct Paths {
    Complex loop;
    Complex forward;  ///< From the reference to the joint.
  };

  [[nodiscard]] Paths pathsAt(double frequency) const;
  [[nodiscard]] Complex torqueResponse(double frequency, Complex s) const;
  [[nodiscard]] std::pair<Complex, Complex> mechanics(Complex s) const;
  [[nodiscard]] Complex estimator(Complex unitDelay) const;

  ServoParts parts_;
  double period_;
  LinearLaw law_;
  double load_;
  double viscous_;
  double stiffness_;
  double growth_;
};

}  // namespace twinbench
