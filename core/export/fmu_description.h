#pragma once

#include <optional>

#include "core/export/rig_model.h"
#include "core/hosted/vocabulary.h"

namespace twinbench {

/// All that one FMU says about itself.
struct FmuDescription {
  struct Variable {
    hosted::Causality causality = hosted::Causality::Parameter;
    std::string name;
    std::string unit;
    std::string help;
    double start = 0.0;
  };

  struct Stamp {
    int version = 2;         ///< Of FMI: 2 or 3.
    std::string token;       ///< Differs between any two FMUs that differ.
    std::string identifier;  ///< A name as C allows it.
    std::string tool;
  };

  std::string name;
  std::string kind;
  std::string_view form;  ///< One of `hosted::fmuForms`.
  double step = 0.0;      ///< `step` and `duration` are the default experiment's, in s.
  double duration = 0.0;
  std::vector<Variable> variables;  ///< By value reference.

  /// The actuator of each driven joint alone. Throws InputError.
  static std::vector<FmuDescription> ofActuators(const Experiment& experiment);
  /// Nothing unless the `single-joint` engine can run the experiment.
  static std::optional<FmuDescription> withLoad(const Experiment& experiment);

  /// The table from which the library learns what it is.
  [[nodiscard]] std::string table(const std::string& token) const;
  [[nodiscard]] FolderFiles files(const Stamp& stamp, const std::string& library) const;
};

}  // namespace twinbench
