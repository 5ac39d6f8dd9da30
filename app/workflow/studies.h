#pragma once

// Setting a study up, the same for the window and the command line. Each function throws InputError.

#include "core/base/table.h"
#include "core/study/identification.h"
#include "storage/experiment/bundle.h"

namespace twinbench {

/// A study with the content of every file that it names.
struct StudyBundle {
  std::string name;
  std::vector<ExperimentBundle> fit;  ///< At least one. The first gives the starting values.
  std::vector<ExperimentBundle> validate;
  std::vector<StudyParameter> parameters;
  FitOptions options;
};

/// `pathsRead` gets every file that was read.
StudyBundle loadStudy(const std::string& path, std::vector<std::string>* pathsRead = nullptr);

/// Scores only this span of each of its recordings, and ends the run there.
ExperimentBundle withinWindow(ExperimentBundle bundle, const TimeWindow& window);

/// "[JOINT:]PATH", with a range that suits its present value and the actuator's size. It is refused if it is
/// a choice or a whole number.
StudyParameter studyParameterOf(const ExperimentBundle& bundle, const std::string& name);

/// With names that differ.
std::vector<Experiment> resolveAll(const std::vector<ExperimentBundle>& bundles);

/// What each parameter may be at all. Its range in the study must lie within that.
std::vector<Range> allowedRanges(const StudyBundle& study);

/// Checks the study, and runs `identify`. The warnings also say if validation data is lacking or overlaps the
/// fit's.
Identification runIdentification(const StudyBundle& study,
                                 const std::function<bool(const FitProgress&)>& proceed = {});

/// The experiment with these values, one for each of the study's parameters, as its overrides.
ExperimentBundle withValues(ExperimentBundle bundle, const std::vector<StudyParameter>& parameters,
                            const std::vector<double>& values);

/// The moments of inertia that were not fitted, but had to follow one that was.
std::vector<std::string> followersOf(const StudyBundle& study, const Identification& result);

Table estimateTable(const Identification& result);
Table trialTable(const Identification& result);
/// No rows if nothing was compared.
Table structureTable(const Identification& result);

}  // namespace twinbench
