#pragma once

#include "app/workflow/studies/stored_studies.h"
#include "ui/document/open_experiment.h"
#include "ui/document/run_list.h"
#include "viz/report/report_document.h"

namespace twinbench {

/// One experiment of a report, with its runs.
struct Chapter {
  ExperimentPtr experiment;  ///< As one of the runs had it.
  std::vector<ShownRun> runs;
  std::vector<ExperimentBundle> inputs;  ///< For each run.
  std::string description;               ///< As it is now, since a note may be written after the runs.
  std::vector<MeasurementRecord> measurements;
  std::vector<StoredStudy> studies;
};

/// Adds nothing if it has nothing to say.
using Section = void (*)(const Chapter& chapter, ReportDocument& report, Warnings& warnings);

/// The sections of a chapter, in order. A new analysis adds its section here.
const std::vector<Section>& chapterSections();

}  // namespace twinbench
