#pragma once

#include <cstddef>
#include <functional>

namespace twinbench {

/// Is told now and then what fraction of a file has been read. It cancels the reading by throwing anything
/// but an InputError. It may be empty.
using ReadProgress = std::function<void(double fraction)>;

/// Tells a ReadProgress of each further 200th of the work, so that a reader can report every row.
class ProgressMeter {
 public:
  ProgressMeter(ReadProgress progress, std::size_t total) : progress_(std::move(progress)), total_(total) {}

  void reach(std::size_t done) {
    if (done >= due_ && progress_) {
      due_ = done + total_ / maxReports + 1;
      progress_(fractionOf(done));
    }
  }

  /// For a piece of the work that measures its own progress.
  [[nodiscard]] ReadProgress piece(std::size_t from, std::size_t size) const {
    if (!progress_) {
      return {};
    }
    return [progress = progress_, start = fractionOf(from), length = fractionOf(size)](double fraction) {
      progress(start + fraction * length);
    };
  }

 private:
  static constexpr std::size_t maxReports = 200;

  [[nodiscard]] double fractionOf(std::size_t done) const {
    return done >= total_ ? 1.0 : static_cast<double>(done) / static_cast<double>(total_);
  }

  ReadProgress progress_;
  std::size_t total_;
  std::size_t due_ = 0;
};

}  // namespace twinbench
