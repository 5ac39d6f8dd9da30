#pragma once

#include "core/actuator/number.h"
#include "core/base/fields.h"

namespace twinbench {

/// Temperatures are in °C.
struct Heat {
  double windingResistance = 0.0;
  double windingCapacity = 0.0;
  double housingResistance = 0.0;
  double housingCapacity = 0.0;
  double ambient = 25.0;
  double initialRise = 0.0;
  double reference = 25.0;
  double resistanceCoefficient = 0.00393;
  double fluxCoefficient = 0.0;
  double limit = unlimited;
  double deratingSpan = 0.0;

  static constexpr auto fields() {
    constexpr Range temperatures = atLeast(-100).upTo(300);
    return std::tuple{
        effect(&Heat::windingResistance, "winding_resistance", "Winding Rth", Unit("K/W"), atLeast(0),
               "Thermal resistance from the winding to the housing. With 0, nothing heats up.", 1),
        effect(&Heat::windingCapacity, "winding_capacity", "Winding Cth", Unit("J/K"), atLeast(0),
               "The winding's heat capacity.", 30),
        effect(&Heat::housingResistance, "housing_resistance", "Housing Rth", Unit("K/W"), atLeast(0),
               "Thermal resistance from the housing to the air. With 0, the housing stays as it starts.", 2),
        effect(&Heat::housingCapacity, "housing_capacity", "Housing Cth", Unit("J/K"), atLeast(0),
               "The housing's heat capacity.", 500),
        effect(&Heat::ambient, "ambient", "Ambient", unit::temperature, temperatures,
               "The air's temperature.", 25),
        effect(&Heat::initialRise, "initial_rise", "Initial rise", Unit("K"), atLeast(0).upTo(300),
               "How much warmer than the air the actuator starts.", 20),
        effect(&Heat::reference, "reference", "Reference", unit::temperature, temperatures,
               "Where the motor's constants and the friction are as stated.", 25),
        effect(&Heat::resistanceCoefficient, "resistance_coefficient", "Copper drift", Unit("1/K"),
               atLeast(0).upTo(0.01), "Relative change of the resistance; the default is copper's.", 0.004),
        effect(&Heat::fluxCoefficient, "flux_coefficient", "Flux drift", Unit("1/K"),
               atLeast(-0.01).upTo(0.01),
               "Relative change of the magnets' flux, which are taken to be as hot as the winding.", 1e-3),
        effect(&Heat::limit, "limit", "Limit", unit::temperature, above(0).orUnlimited(),
               "The winding's highest allowed temperature.", 120),
        effect(&Heat::deratingSpan, "derating_span", "Derating", Unit("K"), atLeast(0).upTo(300),
               "Over this span below the limit, the current limit falls to zero. With 0 it stays.", 20),
    };
  }

  [[nodiscard]] bool isOn() const { return windingResistance > 0; }
};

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
