#include "ui/document/prediction_bands.h"

#include "app/workflow/studies/stored_studies.h"
#include "core/study/explore/uncertainty.h"
#include "ui/document/document.h"
#include "ui/document/qt_text.h"

namespace twinbench {

PredictionBands::PredictionBands(const Document& document) : document_(document) {
  connect(&document, &Document::projectOpened, this, [this] { bands_.clear(); });
  connect(&document, &Document::contentsChanged, this, &PredictionBands::followRecord);
  connect(&document, &Document::experimentChanged, this, &PredictionBands::followExperiment);
}

void PredictionBands::take(const StoredStudy& study) {
  const std::map<std::string, Chart::Series> found = predictionBands(study.result);
  if (found.empty() || study.record.experiments.empty()) {
    return;
  }
  study_ = study.record;
  bands_.clear();
  for (const auto& [channel, series] : found) {
    bands_[channel] = std::make_shared<const Band>(Band{series.x, series.low, series.high});
  }
  on_ = true;
  followExperiment();
  emit changed();
}

void PredictionBands::setOn(bool on) {
  if (std::exchange(on_, on) != on) {
    emit changed();
  }
}

QString PredictionBands::name() const {
  const QString name = study_.id > 0 ? tr("95 % of the runs of %1").arg(toQt(nameOf(study_)))
                                     : tr("95 % of the uncertainty study's runs");
  return stale_ ? tr("%1, stale").arg(name) : name;
}

std::shared_ptr<const PredictionBands::Band> PredictionBands::shown(const std::string& channel) const {
  const auto found = bands_.find(channel);
  return offered_ && on_ && found != bands_.end() ? found->second : nullptr;
}

/// The study's experiment may have been renamed.
void PredictionBands::followRecord() {
  if (bands_.empty()) {
    return;
  }
  for (const StudyRecord& study : document_.studies()) {
    if (study.id == study_.id && study.experiments.front().name != study_.experiments.front().name) {
      study_ = study;
      followExperiment();
    }
  }
}

/// A study's bands are of its first experiment.
void PredictionBands::followExperiment() {
  const ExperimentPtr& open = document_.experiment();
  const bool offered = open && !bands_.empty() && open->bundle.spec.name == study_.experiments.front().name;
  const bool stale = offered && open->bundle.snapshot().basis() != study_.experiments.front().basis;
  if (offered != offered_ || stale != stale_) {
    offered_ = offered;
    stale_ = stale;
    emit changed();
  }
}

}  // namespace twinbench
