#include "ui/document/measurement_list.h"

#include "ui/document/document.h"
#include "ui/document/jobs.h"
#include "ui/document/notices.h"

namespace twinbench {

MeasurementList::MeasurementList(const Document& document, Jobs& jobs, Notices& notices)
    : document_(document), jobs_(jobs), notices_(notices) {
  connect(&document, &Document::experimentOpened, this, &MeasurementList::reload);
}

void MeasurementList::reload() {
  try {
    records_ = document_.project()->measurements();
  } catch (const Error& error) {
    records_.clear();
    notices_.fail(error.what());
  }
  const std::string open = document_.experiment() ? document_.experiment()->bundle.spec.name : "";
  ticked_.clear();
  for (const MeasurementRecord& record : records_) {
    if (record.experiment == open) {
      ticked_ = std::set{record.id};
    }
  }
  emit recordsChanged();
  emit changed();
}

std::vector<const MeasurementRecord*> MeasurementList::shown() const {
  std::vector<const MeasurementRecord*> records;
  for (const MeasurementRecord& record : records_) {
    if (isTicked(record.id)) {
      records.push_back(&record);
    }
  }
  return records;
}

void MeasurementList::setTicked(std::int64_t id, bool ticked) {
  if (ticked ? ticked_.insert(id).second : ticked_.erase(id) > 0) {
    emit changed();
  }
}

void MeasurementList::add(const TrackerData& data, const std::function<void(const QString&)>& done) {
  if (document_.project() == nullptr) {
    done(tr("Open a project first, so that the tables have a place to be kept."));
    return;
  }
  const auto work = [this, data, done, experiment = document_.experiment(),
                     path = document_.project()->path()](RunControl& /*control*/) -> Jobs::Completion {
    try {
      const auto [record, inputs] = assessTrackerData(data, experiment ? &experiment->bundle : nullptr);
      Project(path, Project::Open::Existing).saveMeasurement(record, inputs);
    } catch (const Error& error) {
      return [done, message = QString(error.what())] { done(message); };
    }
    return [this, done] {
      reload();
      emit added();
      done({});
    };
  };
  jobs_.start("measurement", tr("Assessing the tables"), work);
}

}  // namespace twinbench
