#include "app/live/journal.h"

#include <fmt/core.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "storage/recording/csv_writer.h"

namespace twinbench {
namespace {

constexpr double updatePeriod = 0.04;  // s
constexpr std::size_t mostJobs = 500;
constexpr std::size_t mostEventsShown = 50;
constexpr std::size_t mostRowBytes = 32'000'000;
constexpr std::string_view header = "time [s],kind,event\n";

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
    stream_.open(path, std::ios::binary);
    if (!stream_) {
      throw InputError(
          fmt::format("{}: cannot be written: {}", path, std::generic_category().message(errno)));
    }
  }
}

void GrowingFile::append(std::string_view text) {
  if (!path_.empty() && !(stream_ << text << std::flush)) {
    throw WorkError(fmt::format("{}: cannot be written: {}", path_, std::generic_category().message(errno)));
  }
}

Journal::Journal(const LiveOptions& options) : options_(options), log_(options.log), rows_(header) {
  log_.append(header);
  thread_ = std::thread(&Journal::work, this);
}

Journal::~Journal() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void Journal::tell(const LiveEvent& event) {
  ++counts_.at(static_cast<std::size_t>(event.kind));
  fresh_.push_back(event);
  // Overruns come in hundreds, and would crowd the rest out.
  if (first_.size() < mostEventsShown && (event.kind != LiveEvent::Kind::Overrun || count(event.kind) <= 5)) {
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

void Journal::publish(LiveUpdate update, const TraceSink& keep) {
  update.events = std::exchange(fresh_, {});
  post([this, keep, update = std::move(update)] {
    std::string lines;
    for (const LiveEvent& event : update.events) {
      lines += fmt::format("{:.4f},{},{}\n", event.time, event.name(), csvCell(event.text));
    }
    if (rows_.size() < mostRowBytes) {
      rows_ += lines;
    } else {
      unlisted_ += std::ssize(update.events);
    }
    keep ? keep(update.twin) : void();
    options_.onUpdate ? options_.onUpdate(update) : void();
    log_.append(lines);
  });
}

void Journal::post(std::function<void()> job) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return jobs_.size() < mostJobs; });
  if (failure_) {
    std::rethrow_exception(std::exchange(failure_, nullptr));
  }
  jobs_.push_back(std::move(job));
  changed_.notify_all();
}

void Journal::drain() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return jobs_.empty(); });
  if (failure_) {
    std::rethrow_exception(std::exchange(failure_, nullptr));
  }
}

void Journal::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return closing_ || !jobs_.empty(); });
    if (closing_) {
      return;
    }
    std::function<void()> job = std::move(jobs_.front());
    std::exception_ptr failure;
    lock.unlock();
    try {
      std::exchange(job, nullptr)();
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    failure_ = failure_ ? failure_ : failure;
    jobs_.pop_front();
    changed_.notify_all();
  }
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
    result.warnings.push_back(
        fmt::format("The last {} events are only in the log file, if there is one.", unlisted_));
  }
}

}  // namespace twinbench
