#pragma once

#include <QObject>
#include <map>
#include <memory>

#include "storage/project/study_record.h"

namespace twinbench {

class Document;
struct StoredStudy;

/// The bands of the uncertainty study that was last run or opened, to be drawn behind the open experiment's
/// curves.
class PredictionBands : public QObject {
  Q_OBJECT

 public:
  /// The interval that holds 95 % of the runs at each time.
  struct Band {
    std::vector<double> time;
    std::vector<double> low;
    std::vector<double> high;
  };

  explicit PredictionBands(const Document& document);

  /// Takes the study's bands and switches them on. A study that has none changes nothing.
  void take(const StoredStudy& study);

  /// Whether there are bands of the open experiment.
  [[nodiscard]] bool areOffered() const { return offered_; }
  /// Whether the experiment has changed since, in a way that could matter.
  [[nodiscard]] bool areStale() const { return stale_; }
  [[nodiscard]] bool areOn() const { return on_; }
  void setOn(bool on);

  /// For a legend: what they hold, their study, and whether they are stale.
  [[nodiscard]] QString name() const;
  /// By the channel's whole name. Null unless it has one, and they are offered and on.
  [[nodiscard]] std::shared_ptr<const Band> shown(const std::string& channel) const;

 signals:
  void changed();

 private:
  void followRecord();
  void followExperiment();

  const Document& document_;
  StudyRecord study_;
  std::map<std::string, std::shared_ptr<const Band>> bands_;
  bool offered_ = false;
  bool stale_ = false;
  bool on_ = true;
};

}  // namespace twinbench
