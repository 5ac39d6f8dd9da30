#pragma once

// An identification in a project. Each function throws InputError or WorkError.

#include "app/workflow/identify/study_setup.h"
#include "core/study/study_result.h"
#include "storage/project/study_record.h"

namespace twinbench {

/// The `StudyRecord::kind` of an identification.
inline constexpr std::string_view identificationKind = "identify";

/// Stores an identification as a study, with its setup and experiments, and returns its number. No experiment
/// or set changes. An experiment that is new to the project is listed, under a name that is free.
std::int64_t storeIdentification(Project& project, const StudySetup& setup, const Identification& result);

struct StoredIdentification {
  StudyRecord record;
  StudySetup setup;
  Identification result;  ///< Without the time taken.
};

/// Runs each of the identification's experiments once, to recompute the residuals.
StoredIdentification loadIdentification(const Project& project, std::int64_t id);

/// All that accepting an identification changes.
struct Acceptance {
  struct Update {
    ExperimentBundle before;
    ExperimentBundle after;
  };

  std::vector<ParameterSet> sets;   ///< One for each joint.
  std::vector<Update> experiments;  ///< The latest version of each experiment that is still listed.
};

/// `id` is the stored study's. A result with an error among its findings is refused.
Acceptance planAcceptance(const Project& project, std::int64_t id, const StudySetup& setup,
                          const Identification& result);

/// Each set and each experiment gets a new version.
void saveAcceptance(Project& project, const Acceptance& acceptance);

}  // namespace twinbench
