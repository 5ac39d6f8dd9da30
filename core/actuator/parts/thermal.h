#pragma once

#include "core/actuator/parts/heat.h"
#include "core/actuator/parts/number.h"

namespace twinbench {

template <class T>
struct Temperatures {
  T winding;
  T housing;
};

/// A lumped model with two nodes, the winding and the housing, heated by the winding's loss P:
///
///     Cw·dTw/dt = P − (Tw − Th)/Rw        Ch·dTh/dt = (Tw − Th)/Rw − (Th − Ta)/Rh
/// Each node's Euler step is implicit in its own temperature, and so stable for any step.
template <class T>
struct Thermal {
  T windingConductance;  ///< 1/Rw, in W/K.
  T housingConductance;  ///< 1/Rh, in W/K.
  Temperatures<T> gain;  ///< K per W, in one step.
  T ambient;
  T initial;
  T reference;
  T resistanceCoefficient;
  T fluxCoefficient;
  T limit;
  T perSpan;  ///< 0 with no derating.

  Thermal(const Heat& heat, double step)
      : windingConductance(inverseOrZero(heat.windingResistance)),
        housingConductance(inverseOrZero(heat.housingResistance)),
        gain{T(heat.isOn() ? step / (heat.windingCapacity + step / heat.windingResistance) : 0.0),
             T(heat.isOn() && heat.housingResistance > 0
                   ? step / (heat.housingCapacity + step / heat.windingResistance +
                             step / heat.housingResistance)
                   : 0.0)},
        ambient(heat.ambient),
        initial(heat.ambient + heat.initialRise),
        reference(heat.reference),
        resistanceCoefficient(heat.resistanceCoefficient),
        fluxCoefficient(heat.fluxCoefficient),
        limit(heat.limit),
        perSpan(inverseOrZero(heat.deratingSpan)) {}

  void advance(Temperatures<T>& now, T loss) const {
    now.winding = now.winding + gain.winding * (loss - windingConductance * (now.winding - now.housing));
    now.housing = now.housing + gain.housing * (windingConductance * (now.winding - now.housing) -
                                                housingConductance * (now.housing - ambient));
  }

  static constexpr double minFactor = 0.1;  // Arbitrary; it keeps the resistance and the flux positive.

  /// The factor on the stated resistance at this temperature.
  [[nodiscard]] T resistanceAt(T winding) const {
    return larger(T(1.0) + resistanceCoefficient * (winding - reference), T(minFactor));
  }
  /// The factor on the stated flux.
  [[nodiscard]] T fluxAt(T winding) const {
    return larger(T(1.0) + fluxCoefficient * (winding - reference), T(minFactor));
  }
  /// The factor on the current limit.
  [[nodiscard]] T deratingAt(T winding) const {
    return select(isOn(perSpan), smaller(larger((limit - winding) * perSpan, T(0.0)), T(1.0)), T(1.0));
  }
};

}  // namespace twinbench
