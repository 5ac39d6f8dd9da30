#pragma once

#include "core/actuator/parts/number.h"
#include "core/actuator/parts/stages.h"
#include "core/actuator/parts/transmission.h"

namespace twinbench {

/// The friction of one step: `bias`, and a dry part of at most ±`dryLimit` that resists the motion or holds
/// it.
template <class T>
struct StepFriction {
  T dryLimit;
  T bias;
};

/// With τin the torque into the gear, τout that out of it, and s = exp(−(ω/stribeck_speed)²), forward motion
/// loses
///
///     (1 + asymmetry)·(coulomb + (breakaway − coulomb)·s + (load + breakaway_load·s)·|τout|)
///         + (1 − efficiency)·max(τin, 0) + (1 − back_efficiency)·max(−τout, 0)
/// Backward motion has the signs reversed. Whatever lies between the two is held. Heat scales the
/// first line, and the viscous friction, by exp(temperature_coefficient·ΔT).
template <class T>
struct FrictionLaw {
  T coulomb;
  T stribeck;  ///< breakaway − coulomb
  T perSpeed;
  T load;
  T stribeckLoad;
  T asymmetry;
  T viscous;
  T viscousAsymmetry;
  T offset;
  T perKelvin;
  T drivingLoss;
  T drivenLoss;

  FrictionLaw(const Friction& friction, const Gear& gear)
      : coulomb(friction.coulomb),
        stribeck(std::fmax(friction.breakaway - friction.coulomb, 0)),
        perSpeed(1 / friction.stribeckSpeed),
        load(friction.load),
        stribeckLoad(friction.breakawayLoad),
        asymmetry(friction.asymmetry),
        viscous(friction.viscous),
        viscousAsymmetry(friction.viscousAsymmetry),
        offset(friction.offset),
        perKelvin(friction.temperatureCoefficient),
        drivingLoss(1 - gear.efficiency),
        drivenLoss(1 - gear.backEfficiency) {}

  /// `temperatureRise` is ΔT. The bias leaves out viscous·ω, which is integrated implicitly.
  [[nodiscard]] StepFriction<T> at(T speed, T input, T output, T temperatureRise, Stages on) const {
    const T stribeckFactor =
        on[Stage::Stribeck] ? exponential(-(speed * perSpeed) * (speed * perSpeed)) : T(0.0);
    const T scale = on[Stage::WarmFriction] ? exponential(perKelvin * temperatureRise) : T(1.0);
    const T dry = scale * (coulomb + stribeck * stribeckFactor +
                           (load + stribeckLoad * stribeckFactor) * magnitude(output));
    return {dry + T(0.5) * (drivingLoss * magnitude(input) + drivenLoss * magnitude(output)),
            viscous * (speed - scale * (speed + viscousAsymmetry * magnitude(speed))) - offset -
                asymmetry * dry - T(0.5) * (drivingLoss * input - drivenLoss * output)};
  }
};

}  // namespace twinbench
