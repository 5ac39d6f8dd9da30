#pragma once

// An identification in a project. Each function throws InputError or WorkError.

#include "app/workflow/identify/study_setup.h"
#include "core/study/study_result.h"
#include "storage/project/study_record.h"

namespace twinbench {

/// Its `StudyRecord::kind`.
inline constexpr std::string_view identificationKind = "identify";

/// Stores it as a study, with its set-up and its experiments, and returns its number. No experiment or set
/// changes. An experiment that is new to the project is listed, under a name that is free.
std::int64_t storeIdentification(Project& project, const StudySetup& study, const Identification& result);

struct StoredIdentification {
  StudyRecord record;
  StudySetup study;
  Identification result;  ///< Without its time.
};

/// This runs each of its experiments once, for the residuals.
StoredIdentification loadIdentification(const Project& project, std::int64_t id);

/// All that accepting an identification changes.
struct Acceptance {
  struct Update {
    ExperimentBundle before;
    ExperimentBundle after;
  };

  std::vector<ParameterSet> sets;   ///< One for each joint.
  std::vector<Update> experiments;  ///< The latest version of each of the study's that is still listed.
};

/// `id` is the stored study's. A result with an error among its findings is refused.
Acceptance planAcceptance(const Project& project, std::int64_t id, const StudySetup& study,
                          const Identification& result);

/// Each set and each experiment gets a new version.
void saveAcceptance(Project& project, const Acceptance& acceptance);

}  // namespace twinbench
