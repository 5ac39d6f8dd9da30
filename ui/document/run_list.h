#pragma once

#include <QObject>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "storage/project/project.h"

namespace twinbench {

class Document;
class Jobs;
class Notices;

/// A run whose samples are in memory.
struct ShownRun {
  RunRecord record;
  std::shared_ptr<const Trace> trace;  ///< Has at least one sample.
  bool isLive = false;                 ///< It is still going, so its trace grows.

  [[nodiscard]] QString name() const;
};

/// "#3 PULSE115".
QString nameOf(const RunRecord& run);

/// The project's runs: which are ticked to be shown, and which one is selected. Samples are loaded when a run
/// is ticked, and dropped when it is not.
class RunList : public QObject {
  Q_OBJECT

 public:
  RunList(const Document& document, Jobs& jobs, Notices& notices);

  /// Oldest first.
  [[nodiscard]] const std::vector<RunRecord>& records() const { return records_; }

  [[nodiscard]] bool isTicked(std::int64_t id) const { return ticked_.contains(id); }
  void setTicked(std::int64_t id, bool ticked);

  /// Null if none is selected.
  [[nodiscard]] const RunRecord* selected() const { return find(selected_); }
  void select(std::int64_t id);

  /// The ticked runs that have loaded. The last is the one in front: the live run, or else the selected one.
  [[nodiscard]] std::vector<ShownRun> shown() const;

  void setLive(std::optional<ShownRun> live);
  /// Takes in a run that has just been stored.
  void add(const ShownRun& run, bool select);

 signals:
  void recordsChanged();
  void shownChanged();

 private:
  [[nodiscard]] const RunRecord* find(std::int64_t id) const;
  [[nodiscard]] bool isOfOpenExperiment(const RunRecord& run) const;
  void reload();
  void showOpenExperiment();

  const Document& document_;
  Jobs& jobs_;
  Notices& notices_;
  std::vector<RunRecord> records_;
  std::map<std::int64_t, std::shared_ptr<const Trace>> ticked_;  ///< Null while loading.
  std::int64_t selected_ = 0;
  std::optional<ShownRun> live_;
};

}  // namespace twinbench
