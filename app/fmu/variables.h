#pragma once

#include <string>
#include <vector>

#include "core/actuator/actuator.h"
#include "core/hosted/vocabulary.h"

namespace twinbench::fmu {

using hosted::Causality;

struct Variable {
  Causality causality = Causality::Parameter;
  std::string name;
  double start = 0.0;
  double value = 0.0;
};

/// What one FMU has, as the table in its resources says. Each function throws InputError.
struct Variables {
  std::string token;
  std::string kind;
  bool hasLoad = false;
  std::vector<Variable> list;  ///< By value reference. The first is the time.

  static Variables read(const std::string& resourceFolder);

  /// `list.size()` if there is none.
  [[nodiscard]] std::size_t indexOf(std::string_view name) const;
  /// Its value, checked against its range.
  [[nodiscard]] double operator[](const hosted::Term& term) const;
  [[nodiscard]] ActuatorParameters actuator() const;
};

}  // namespace twinbench::fmu
