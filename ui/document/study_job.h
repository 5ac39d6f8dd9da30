#pragma once

#include "app/workflow/studies/stored_studies.h"

namespace twinbench {

struct FinishedStudy {
  StoredStudy study;
  std::string whyUnstored;  ///< Empty if it is stored. Otherwise it has no id, but the result is not lost.
};

/// Runs a study, and stores it in the project at `path`. A sweep keeps a journal in the user's cache, and so
/// resumes. It is for a job's thread. Throws InputError or WorkError.
FinishedStudy runAndStoreStudy(const StudyRequest& request, const std::string& path,
                               const StudyProgress& progress);

}  // namespace twinbench
