#pragma once

#include "core/actuator/parts/heat.h"
#include "core/actuator/parts/number.h"

namespace twinbench {

template <class T>
struct Temperatures {
  T winding;
  T housing;
};

/// Two lumps, heated by the winding's loss P:
///
///     Cw·dTw/dt = P − (Tw − Th)/Rw        Ch·dTh/dt = (Tw − Th)/Rw − (Th − Ta)/Rh
///
/// Each is implicit in its own temperature, and so stable for any step.
template <class T>
struct Thermal {
  T inner;  ///< The two conductances, in W/K.
  T outer;
  Temperatures<T> gain;  ///< K per W, in one step.
  T ambient;
  T initial;
  T reference;
  T resistanceCoefficient;
  T fluxCoefficient;
  T limit;
  T perSpan;  ///< 0 with no derating.

  Thermal(const Heat& heat, double step)
      : inner(inverseOrZero(heat.windingResistance)),
        outer(inverseOrZero(heat.housingResistance)),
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
    now.winding = now.winding + gain.winding * (loss - inner * (now.winding - now.housing));
    now.housing =
        now.housing + gain.housing * (inner * (now.winding - now.housing) - outer * (now.housing - ambient));
  }

  /// These three are shares of the stated values.
  [[nodiscard]] T resistanceAt(T winding) const {
    return larger(T(1.0) + resistanceCoefficient * (winding - reference), T(0.1));
  }
  [[nodiscard]] T fluxAt(T winding) const {
    return larger(T(1.0) + fluxCoefficient * (winding - reference), T(0.1));
  }
  [[nodiscard]] T deratingAt(T winding) const {
    return select(isOn(perSpan), smaller(larger((limit - winding) * perSpan, T(0.0)), T(1.0)), T(1.0));
  }
};

}  // namespace twinbench
