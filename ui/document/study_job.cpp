#include "ui/document/study_job.h"

#include <QDir>
#include <QLockFile>
#include <QStandardPaths>

#include "ui/document/qt_text.h"

namespace twinbench {
namespace {

constexpr int lockTimeout = 100;  // ms

/// With no cache to write to, it still runs, but cannot resume.
StudyResult runWithJournal(StudyRequest request, const StudyProgress& progress) {
  const QDir folder(QStandardPaths::writableLocation(QStandardPaths::CacheLocation) + "/sweeps");
  const QString journal = folder.filePath(toQt(fingerprintOf(request)) + ".csv");
  folder.mkpath(".");
  // The same sweep may still be ending after Cancel, or running in another window.
  QLockFile lock(journal + ".lock");
  lock.setStaleLockTime(0);
  while (!lock.tryLock(lockTimeout) && lock.error() == QLockFile::LockFailedError) {
    progress(0);
  }
  request.journal = lock.isLocked() ? journal.toStdString() : "";
  return runStudy(request, progress);
}

}  // namespace

FinishedStudy runAndStoreStudy(const StudyRequest& request, const std::string& path,
                               const StudyProgress& progress) {
  const StudyResult result =
      request.kind == StudyKind::Sweep ? runWithJournal(request, progress) : runStudy(request, progress);
  try {
    Project project(path, Project::Open::Existing);
    return {loadStoredStudy(project, storeStudy(project, request, result))};
  } catch (const Error& error) {
    const ExperimentBundle& first = request.setup.fit.at(0);
    return {{.record = {.experiments = {{first.spec.name, first.snapshot().basis()}}}, .result = result},
            error.what()};
  }
}

}  // namespace twinbench
