#include "app/workflow/identify/stored_identifications.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/workflow/identify/identification_result.h"
#include "app/workflow/identify/identified_sets.h"
#include "app/workflow/identify/study_file.h"
#include "app/workflow/project/project_items.h"
#include "app/workflow/provenance.h"
#include "core/base/text.h"
#include "core/study/identify/trials.h"
#include "storage/resolve/resolve.h"

namespace twinbench {
namespace {

/// An experiment that a study uses, perhaps in several windows.
struct Subject {
  ExperimentBundle bundle;  ///< Whole.
  std::string hash;
  std::vector<std::size_t> uses;  ///< Places among the fit's experiments and then the validation's.
};

std::vector<Subject> subjectsOf(const StudySetup& study) {
  std::vector<Subject> subjects;
  std::size_t use = 0;
  for (const auto* list : {&study.fit, &study.validate}) {
    for (const ExperimentBundle& bundle : *list) {
      const ExperimentBundle whole = study.excerptOf(bundle).whole;
      const std::string hash = whole.snapshot().hash();
      const auto known = std::find_if(subjects.begin(), subjects.end(),
                                      [&](const Subject& each) { return each.hash == hash; });
      (known != subjects.end() ? *known : subjects.emplace_back(Subject{whole, hash})).uses.push_back(use++);
    }
  }
  return subjects;
}

/// Whether it is a version of the experiment with its name. The latest may have been written in an older
/// form.
bool isVersion(const Project& project, const ExperimentBundle& bundle) {
  const std::string hash = bundle.snapshot().hash();
  const std::vector<ProjectItem> stored = project.items(FileRole::Experiment, Project::Versions::All);
  try {
    return std::any_of(stored.begin(), stored.end(),
                       [&](const ProjectItem& item) { return item.snapshot == hash; }) ||
           listedExperiment(project, bundle.spec.name).snapshot().hash() == hash;
  } catch (const InputError&) {
    return false;  // Its namesake is deleted, or cannot be read.
  }
}

/// A new version would make the runs of a mere namesake stale, so the experiment takes another name instead.
void list(Project& project, ExperimentBundle& bundle, const std::vector<std::string>& taken) {
  const std::string name = bundle.spec.name;
  for (int number = 2;; ++number) {
    if (!project.hasName(FileRole::Experiment, bundle.spec.name)) {
      project.saveExperiment(bundle.snapshot());
      return;
    }
    if (std::count(taken.begin(), taken.end(), bundle.spec.name) == 0 && isVersion(project, bundle)) {
      return;
    }
    bundle.spec.name = fmt::format("{} ({})", name, number);
  }
}

/// `uses` are those whose fitted initial states it takes too.
ExperimentBundle accepted(ExperimentBundle bundle, const std::vector<std::size_t>& uses,
                          const StudySetup& study, const Identification& result) {
  useIdentification(bundle, study, result);
  for (const std::size_t use : uses) {
    useFittedStarts(bundle, result, use);
  }
  return bundle;
}

}  // namespace

std::int64_t storeIdentification(Project& project, const StudySetup& study, const Identification& result) {
  StudyRecord record{.kind = std::string(identificationKind),
                     .name = study.name,
                     .provenance = currentProvenance(study.options.seed)};
  std::vector<Snapshot> inputs;
  std::vector<std::string> names(study.fit.size() + study.validate.size());
  std::string hashes;
  for (Subject& subject : subjectsOf(study)) {
    list(project, subject.bundle, names);
    for (const std::size_t use : subject.uses) {
      names[use] = subject.bundle.spec.name;
    }
    hashes += inputs.emplace_back(subject.bundle.snapshot()).hash();
    record.experiments.push_back(
        {.name = subject.bundle.spec.name,
         .acceptedBasis = firstError(result.warnings) != nullptr
                              ? ""
                              : accepted(subject.bundle, subject.uses, study, result).snapshot().basis()});
  }
  record.settings = writeSetup(study, names);
  record.fingerprint = sha256(record.kind + '\n' + record.settings + hashes);
  return project.saveStudy(record, inputs, studyResultOf(result));
}

StoredIdentification loadIdentification(const Project& project, std::int64_t id) {
  StoredIdentification stored{project.study(id)};
  std::map<std::string, ExperimentBundle> experiments;
  for (const StudyRecord::Subject& subject : stored.record.experiments) {
    const ExperimentBundle bundle = readExperiment(project.snapshot(subject.snapshot));
    experiments.emplace(bundle.spec.name, bundle);
  }
  const StudySetup& study = stored.study = readSetup(stored.record.settings, experiments);
  const FitProblem resolved = resolveFitProblem(study);
  Identification& result = stored.result = identificationFrom(project.studyResult(id), resolved);
  const Warnings findings = result.warnings;
  addTrials(withFittedStarts(resolved, result), result);
  result.warnings = findings;
  return stored;
}

Acceptance planAcceptance(const Project& project, std::int64_t id, const StudySetup& study,
                          const Identification& result) {
  requireUsable(result);
  Acceptance acceptance{identifiedSets(study, result)};
  const std::vector<Subject> subjects = subjectsOf(study);
  const std::vector<StudyRecord::Subject> filed = project.study(id).experiments;
  const std::vector<std::string> removed = project.removedNames(FileRole::Experiment);
  for (std::size_t i = 0; i < filed.size(); ++i) {
    if (std::count(removed.begin(), removed.end(), filed[i].name) > 0) {
      continue;
    }
    locateErrors(filed[i].name, [&] {
      const ExperimentBundle latest = listedExperiment(project, filed[i].name);
      // An initial state belongs to the recording that it was fitted to, which an edit may have changed.
      const bool isUnchanged = latest.snapshot().basis() == filed[i].basis;
      acceptance.experiments.push_back(
          {latest,
           accepted(latest, isUnchanged ? subjects.at(i).uses : std::vector<std::size_t>(), study, result)});
      return resolve(acceptance.experiments.back().after);
    });
  }
  return acceptance;
}

void saveAcceptance(Project& project, const Acceptance& acceptance) {
  for (const ParameterSet& set : acceptance.sets) {
    saveSet(project, set);
  }
  for (const Acceptance::Update& update : acceptance.experiments) {
    project.saveExperiment(update.after.snapshot());
  }
}

}  // namespace twinbench
