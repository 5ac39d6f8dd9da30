#pragma once

#include "app/workflow/studies/study_requests.h"
#include "core/study/explore/sweep.h"

namespace twinbench {

inline constexpr std::size_t maxSweepBytes = 2'000'000'000;

/// Every `count`th sample, from the one numbered `index`.
struct Shard {
  std::size_t index = 0;
  std::size_t count = 1;
};

/// The samples of a sweep, or of a shard of one, as they become known. Each function throws InputError or
/// WorkError.
class SweepRows {
 public:
  explicit SweepRows(const StudyRequest& request, Shard shard = {});

  /// Takes each line that is exactly one of its own rows, and returns how many of those were new.
  std::size_t take(std::string_view csv);
  /// Chooses a journal that no other sweep uses: FILE.part, unless that is taken.
  void keepJournalBeside(const std::string& file);
  /// Runs what is missing. It first takes what the request's journal has of the same sweep, and adds each row
  /// to it. If the disk fills, it goes on without the journal.
  void run(const StudyProgress& progress = {});
  /// Call once the result has been written and stored.
  void removeJournal() const;

  /// The numbers of the samples that are not known yet.
  [[nodiscard]] std::vector<std::size_t> missing() const;
  /// Nothing may be missing.
  [[nodiscard]] StudyResult result() const;

 private:
  [[nodiscard]] std::string header() const;
  /// A journal's first line.
  [[nodiscard]] std::string journalSignature() const;
  [[nodiscard]] bool isOwnJournal(const std::string& path) const;
  void resume();
  [[nodiscard]] std::string lineOf(std::size_t place, const Response& response) const;

  StudyRequest request_;
  Shard shard_;
  Responder responder_;
  SweepPlan plan_;
  Responder::Rows values_;
  std::vector<Response> responses_;  ///< One with no outputs is missing.
};

}  // namespace twinbench
