#pragma once

// What every kind of session says of itself, and how that is stored.

#include "app/live/live.h"
#include "core/live/spread.h"
#include "storage/wire/mailbox.h"

namespace twinbench {

struct NamedSpread {
  std::string key;  ///< For programs.
  std::string name;
  const Spread* spread;
};

/// A table of the spreads that have any samples, and their data.
void addSpreads(const std::vector<NamedSpread>& spreads, StudyResult& result);
void addSpreadChart(const std::vector<NamedSpread>& spreads, StudyResult& result);

struct NamedCount {
  std::string key;
  std::string name;
  std::int64_t count;
  bool isFault = true;
};

/// A table of the mailbox's counts and `counts`, without the faults that never occurred; and the data of
/// all.
void addCounts(const Mailbox& mailbox, std::vector<NamedCount> counts, StudyResult& result);

/// "NAME, WORD 2026-01-31 14.05.09", in local time.
std::string sessionName(const ExperimentBundle& bundle, std::string_view word);

/// Stores the summary as a study of this kind on the experiment, in the options' project. If that fails,
/// the summary gets a finding.
void storeSession(std::string_view kind, const std::string& name, const ExperimentBundle& bundle,
                  const LiveOptions& options, LiveResult& result);

}  // namespace twinbench
