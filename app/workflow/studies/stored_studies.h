#pragma once

// Studies in a project. Each function throws InputError or WorkError.

#include "app/workflow/studies/study_requests.h"
#include "storage/project/study_record.h"

namespace twinbench {

/// Stores a study with its settings and the files of its experiments, and returns its number. The same
/// request with the same result is stored only once. An experiment whose name is new to the project is listed
/// too.
std::int64_t storeStudy(Project& project, const StudyRequest& request, const StudyResult& result);

/// The display name, as in "Gain tuning".
std::string_view titleOf(StudyKind kind);

/// As in "S3 Gain tuning".
std::string nameOf(const StudyRecord& study);

/// Whether the study used an experiment that has this name now.
bool isStudyOf(const StudyRecord& study, const std::string& experiment);

/// Whether the study used this experiment before a change that could matter. `basis` is `Snapshot::basis`.
bool isStale(const StudyRecord& study, const std::string& experiment, const std::string& basis);

struct StoredStudy {
  StudyRecord record;
  StudyResult result;            ///< Without a sweep's rows, which `Project::studyRows` gives.
  std::vector<Snapshot> inputs;  ///< For each experiment.
  bool isStale = false;          ///< One of its experiments has changed since.
};

StoredStudy loadStoredStudy(const Project& project, std::int64_t id);

/// The study's provenance as plain text: versions, settings, and files with their hashes.
std::string describeProvenance(const StoredStudy& study);

/// Writes a sweep's rows, or a live session's events, as CSV. Any other study is refused.
void exportRows(const Project& project, std::int64_t id, const std::string& path);

}  // namespace twinbench
