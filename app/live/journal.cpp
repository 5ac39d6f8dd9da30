#include "app/live/journal.h"

#include <fmt/core.h>

#include <cerrno>
#include <utility>

#include "app/workflow/storing.h"
#include "storage/file/output_guard.h"
#include "storage/file/write_fault.h"
#include "storage/recording/text/csv_writer.h"

namespace twinbench {
namespace {

constexpr double updatePeriod = 0.04;  // s
constexpr std::size_t maxJobs = 500;
constexpr std::size_t maxPendingEvents = 10'000;
constexpr std::size_t maxEventsShown = 50;
constexpr std::size_t maxRowBytes = 32'000'000;
constexpr std::string_view header = "time [s],kind,event\n";
constexpr std::int64_t maxOverrunsShown = 5;

Table::Tone toneOf(LiveEvent::Kind kind) {
  using enum LiveEvent::Kind;
  if (kind == Alarm || kind == Prediction || kind == Stop) {
    return Table::Tone::Bad;
  }
  return kind == Note || kind == Fault ? Table::Tone::Plain : Table::Tone::Caution;
}

}  // namespace

GrowingFile::GrowingFile(const std::string& path) : path_(path) {
  if (!path.empty()) {
    requireReplaceable(path);
    stream_.open(path, std::ios::binary);
    if (!stream_) {
      throw InputError(fmt::format("cannot write {}: {}", path, writeFault(errno)));
    }
  }
}

void GrowingFile::append(std::string_view text) {
  if (stream_.is_open() && stream_ && !(stream_ << text << std::flush)) {
    throw WorkError(fmt::format("cannot write {}: {}", path_, writeFault(errno)));
  }
}

Journal::Journal(const LiveOptions& options)
    : options_(options), log_(options.log), rows_(header), unwritten_(header) {}

void Journal::addEvent(const LiveEvent& event) {
  ++counts_.at(static_cast<std::size_t>(event.kind));
  if (newEvents_.size() < maxPendingEvents) {
    newEvents_.push_back(event);
  }
  const std::string line = fmt::format("{:.4f},{},{}\n", event.time, event.name(), csvCell(event.text));
  if (rows_.size() < maxRowBytes) {
    rows_ += line;
  } else {
    ++unlisted_;
  }
  if (unwritten_.size() < maxRowBytes) {
    unwritten_ += line;
  }
  // Overruns come in hundreds, and would crowd the rest out.
  if (first_.size() < maxEventsShown &&
      (event.kind != LiveEvent::Kind::Overrun || count(event.kind) <= maxOverrunsShown)) {
    first_.push_back(event);
  }
}

bool Journal::isDue(double now) {
  if (now < published_ + updatePeriod) {
    return false;
  }
  published_ = now;
  return true;
}

void Journal::publish(LiveUpdate update) {
  takeReports(update.time);
  if (!isWritingBehind()) {
    writeLog();
  }
  if (reporting_.size() < maxJobs) {
    postUpdate(std::move(update));
  }
}

void Journal::close(LiveUpdate update) {
  for (int pass = 0; pass < 2; ++pass) {  // What fails in the first is logged in the second.
    writeLog();
    writing_.waitUntilSizeIsAtMost(0);
    takeReports(update.time);
  }
  postUpdate(std::move(update));
}

void Journal::takeReports(double time) {
  const std::lock_guard lock(mutex_);
  for (const std::string& text : std::exchange(reports_, {})) {
    addEvent({time, LiveEvent::Kind::Storage, text});
  }
}

void Journal::writeLog() {
  if (!unwritten_.empty()) {
    store("The rest of the log", [this, lines = std::exchange(unwritten_, {})] { log_.append(lines); });
  }
}

void Journal::postUpdate(LiveUpdate update) {
  update.events = std::exchange(newEvents_, {});
  if (options_.onUpdate) {
    reporting_.post([this, whole = std::move(update)] { options_.onUpdate(whole); });
  }
}

void Journal::store(std::string what, std::function<void()> job) {
  writing_.post([this, what = std::move(what), job = std::move(job)] {
    if (Warnings lost; !tryToStore(what, lost, job)) {
      reportLoss(lost.front());
    }
  });
}

void Journal::reportLoss(const Finding& loss) {
  const std::lock_guard lock(mutex_);
  addUnique(losses_, {loss});
  reports_.push_back(loss.text);
}

void Journal::reportDelay(const std::string& text) {
  const std::lock_guard lock(mutex_);
  reports_.push_back(text);
}

Warnings Journal::losses() const {
  const std::lock_guard lock(mutex_);
  return losses_;
}

bool Journal::isWritingBehind() const {
  return writing_.size() >= maxJobs;
}

void Journal::waitForRoom() {
  writing_.waitUntilSizeIsAtMost(maxJobs - 2);
  reporting_.waitUntilSizeIsAtMost(maxJobs - 1);
}

void Journal::addEventsTo(StudyResult& result) const {
  Table table{{"Time", "Kind", "Event"}, {}, 3};
  for (const LiveEvent& event : first_) {
    table.rows.push_back(
        {{fmt::format("{:.3f} s", event.time), std::string(event.name()), event.text}, toneOf(event.kind)});
  }
  if (!table.rows.empty()) {
    result.tables.push_back({"First events", table});
  }
  result.rows = rows_;
  if (unlisted_ > 0) {
    result.warnings.push_back(Finding::warning(
        "session-limit", "",
        fmt::format("The last {} events are only in the log file, if there is one.", unlisted_)));
  }
  addUnique(result.warnings, losses());
}

}  // namespace twinbench
