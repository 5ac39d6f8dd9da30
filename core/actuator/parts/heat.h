#pragma once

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
        effect(&Heat::windingResistance, "winding_resistance", "Winding thermal resistance", Unit("K/W"),
               atLeast(0), "Thermal resistance from the winding to the housing. With 0, nothing heats up.", 1)
            .alsoCalled("rth"),
        effect(&Heat::windingCapacity, "winding_capacity", "Winding heat capacity", Unit("J/K"), atLeast(0),
               "The winding's heat capacity.", 30)
            .alsoCalled("cth, thermal capacitance"),
        effect(&Heat::housingResistance, "housing_resistance", "Housing thermal resistance", Unit("K/W"),
               atLeast(0),
               "Thermal resistance from the housing to the air. With 0, the housing stays as it starts.", 2)
            .alsoCalled("rth"),
        effect(&Heat::housingCapacity, "housing_capacity", "Housing heat capacity", Unit("J/K"), atLeast(0),
               "The housing's heat capacity.", 500)
            .alsoCalled("cth, thermal capacitance"),
        effect(&Heat::ambient, "ambient", "Ambient temperature", unit::temperature, temperatures,
               "The air's temperature.", 25),
        effect(&Heat::initialRise, "initial_rise", "Initial temperature rise", Unit("K"),
               atLeast(0).upTo(300), "How much warmer than the air the actuator starts.", 20),
        effect(&Heat::reference, "reference", "Reference temperature", unit::temperature, temperatures,
               "The temperature at which the motor's constants and the friction are as stated.", 25),
        effect(&Heat::resistanceCoefficient, "resistance_coefficient", "Resistance temperature coefficient",
               Unit("1/K"), atLeast(0).upTo(0.01),
               "Relative change of the winding's resistance per kelvin; the default is copper's.", 0.004)
            .alsoCalled("copper"),
        effect(&Heat::fluxCoefficient, "flux_coefficient", "Flux temperature coefficient", Unit("1/K"),
               atLeast(-0.01).upTo(0.01),
               "Relative change of the flux per kelvin. The magnets are taken to be as hot as the winding.",
               1e-3),
        effect(&Heat::limit, "limit", "Temperature limit", unit::temperature, above(0).orUnlimited(),
               "The winding's highest allowed temperature.", 120)
            .alsoCalled("overheating"),
        effect(&Heat::deratingSpan, "derating_span", "Derating span", Unit("K"), atLeast(0).upTo(300),
               "Over this span below `heat.limit`, the current limit falls to zero. With 0 there is no "
               "derating.",
               20)
            .alsoCalled("thermal foldback"),
    };
  }

  [[nodiscard]] bool isOn() const { return windingResistance > 0; }
};

}  // namespace twinbench
