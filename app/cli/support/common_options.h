#pragma once

// Options that several commands have. Each function throws InputError.

#include "app/cli/support/options.h"
#include "app/workflow/runs/run_export.h"
#include "app/workflow/runs/synthetic.h"
#include "storage/experiment/bundle.h"
#include "storage/project/project.h"

namespace twinbench::cli {

inline constexpr const char* fileOrListedHelp =
    "An experiment file, or the name of an experiment in the project";

/// The file that `name` names, or else the experiment of that name in the project at `project`, which may be
/// empty.
ExperimentBundle experimentNamed(const std::string& name, const std::string& project);

/// Creates the project if need be, and lists `experiments` in it; nothing if `path` is empty. Commands call
/// this before their work, so that a bad path costs no time.
std::optional<Project> projectToStoreIn(const std::string& path,
                                        const std::vector<Snapshot>& experiments = {});

/// The experiment's positional argument, with --set and --actuator.
struct ExperimentOptions {
  std::string name;
  std::vector<std::string> assignments;
  std::vector<std::string> actuators;

  void declare(Options& options, const std::string& help = "An experiment file",
               const std::string& argument = "EXPERIMENT");

  /// Applies --actuator, and then --set.
  void applyTo(ExperimentBundle& bundle) const;
  void applyAssignments(ExperimentBundle& bundle) const;
  /// A variant of `original` with the changes applied, which is known to be valid.
  [[nodiscard]] ExperimentBundle variantOf(ExperimentBundle original) const;
};

/// --csv, --mat and --mcap.
struct ExportOptions {
  std::string csv;
  std::string mat;
  std::string mcap;

  void declare(Options& options);
  [[nodiscard]] std::vector<Export> files() const;
};

std::string_view optionOf(ExportFormat format);

/// --rate, --noise and --seed.
struct SyntheticSignalOptions {
  std::string rate;
  std::vector<std::string> noise;
  std::uint32_t seed = 0;

  void declare(Options& options, const std::string& defaultRate);
  [[nodiscard]] SyntheticOptions on(const ExperimentBundle& bundle) const;
};

}  // namespace twinbench::cli
