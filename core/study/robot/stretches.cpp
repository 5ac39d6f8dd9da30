#include "core/study/robot/stretches.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace twinbench {
namespace {

constexpr double maxJointSteps = 4e5;  // In one run of all stretches.
constexpr double maxStretch = 30;      // s
constexpr double minStretch = 4;       // s
constexpr double maxStretches = 48;
constexpr double leadIn = 0.5;        // s, in which a servo forgets a slightly wrong start.
constexpr double windowLength = 0.5;  // s
constexpr double wantedBlocks = 20;
constexpr double stepsPerSample = 2;  // A run shows nothing finer, and each sample takes memory in every run.

struct LogSpan {
  std::size_t log = 0;
  double from = 0.0;
  double to = 0.0;
};

Series partOf(const Series& series, double from, double to) {
  const auto first = std::ranges::lower_bound(series.time, from) - series.time.begin();
  const auto last = std::ranges::upper_bound(series.time, to) - series.time.begin();
  return {{series.time.begin() + first, series.time.begin() + last},
          {series.value.begin() + first, series.value.begin() + last}};
}

/// Every so many samples, so that they are at most `period` apart on average.
Series thinnedTo(double period, const Series& series) {
  const double wanted = series.empty() ? 0.0 : (series.time.back() - series.time.front()) / period;
  const auto stride = static_cast<std::size_t>(static_cast<double>(series.size()) / std::max(wanted, 1.0));
  Series thinned;
  for (std::size_t i = 0; i < series.size(); i += std::max<std::size_t>(stride, 1)) {
    thinned.append(series.time[i], series.value[i]);
  }
  return thinned;
}

Experiment excerptOf(const Experiment& log, const LogSpan& span, double step) {
  Experiment excerpt = withSignals(log);
  excerpt.maxTimeStep = step;
  excerpt.start = std::max(log.start, span.from - leadIn);
  excerpt.end = span.to;
  excerpt.windows.clear();
  excerpt.tolerances.clear();
  for (JointSetup& joint : excerpt.joints) {
    const Series position = joint.measured.series[Quantity::Position].withoutMissing();
    if (excerpt.start > log.start && !position.empty()) {
      constexpr double interval = 0.02;  // s
      const auto at = [&](double time) { return interpolate(position.time, position.value, time); };
      joint.initialPosition = at(excerpt.start);
      const double earlier = std::max(excerpt.start - interval, position.time.front());
      joint.initialVelocity = (at(earlier + 2 * interval) - at(earlier)) / (2 * interval);
    }
    joint.measured.series = {};
    joint.measured.series[Quantity::Position] =
        thinnedTo(stepsPerSample * step, partOf(position, span.from, span.to));
  }
  trimCommands(excerpt);
  return excerpt;
}

std::vector<LogSpan> spansOf(const std::vector<Experiment>& logs, double step,
                             const std::vector<Moment>& wanted) {
  const double budget = maxJointSteps * step / static_cast<double>(logs.front().joints.size());  // s
  double total = 0.0;
  for (const Experiment& log : logs) {
    total += log.end - log.start;
  }
  // Where not all is run, more and shorter stretches show more kinds of motion.
  const double length =
      total <= budget ? maxStretch : std::clamp(2 * budget / maxStretches, minStretch, maxStretch);
  std::vector<LogSpan> all;
  for (std::size_t log = 0; log < logs.size(); ++log) {
    // A log may begin in motion.
    const double from = std::min(logs[log].start + leadIn, std::midpoint(logs[log].start, logs[log].end));
    const double parts = std::ceil((logs[log].end - from) / length);
    for (int part = 0; part < parts; ++part) {
      all.push_back({log, std::lerp(from, logs[log].end, part / parts),
                     std::lerp(from, logs[log].end, (part + 1) / parts)});
    }
  }
  const auto count = static_cast<double>(all.size());
  const double kept = std::min({count, std::ceil(count * budget / total), maxStretches});
  std::vector<LogSpan> spans;
  for (std::size_t i = 0, spread = 0; i < all.size(); ++i) {
    const bool isDue = i == static_cast<std::size_t>((static_cast<double>(spread) + 0.5) * count / kept);
    spread += isDue ? 1 : 0;
    if (isDue || std::ranges::any_of(wanted, [&](const Moment& moment) {
          return moment.log == all[i].log && all[i].from < moment.time && moment.time <= all[i].to;
        })) {
      spans.push_back(all[i]);
    }
  }
  return spans;
}

/// The errors of a run hold one joint's samples after another's.
void addWindows(const LogSpan& span, double blockLength, Stretch& stretch, SearchData& data) {
  const double length = span.to - span.from;
  const long blocks = std::max(std::lround(length / blockLength), 1L);
  const long windowsPerBlock = std::max(std::lround(length / static_cast<double>(blocks) / windowLength), 1L);
  const long windows = blocks * windowsPerBlock;
  const std::vector<JointSetup>& joints = stretch.experiment.joints;
  std::vector<std::size_t> taken(joints.size());
  for (long window = 0; window < windows; ++window) {
    const double end =
        std::lerp(span.from, span.to, static_cast<double>(window + 1) / static_cast<double>(windows));
    const std::size_t block = data.logOfBlock.size() + static_cast<std::size_t>(window / windowsPerBlock);
    for (std::size_t joint = 0, first = 0; joint < joints.size(); ++joint) {
      const std::vector<double>& times = joints[joint].measured.series[Quantity::Position].time;
      if (const std::size_t upTo = samplesUpTo(times, end); upTo > taken[joint]) {
        stretch.windows.push_back({joint, block, first + taken[joint], upTo - taken[joint]});
        taken[joint] = upTo;
      }
      first += times.size();
    }
  }
  data.logOfBlock.resize(data.logOfBlock.size() + static_cast<std::size_t>(blocks), span.log);
  data.windows += stretch.windows.size();
}

}  // namespace

void trimCommands(Experiment& log) {
  for (JointSetup& joint : log.joints) {
    // A fit may lengthen the delay, though not by a second.
    const double margin = 1 + valueIn(log, {joint.name, "control.delay"}).value_or(0);
    for (Series& sent : joint.reference.series.values) {
      if (!sent.empty()) {
        const std::size_t held = std::max<std::size_t>(samplesUpTo(sent.time, log.start - margin), 1);
        sent = partOf(sent, sent.time[held - 1], std::max(log.end + margin, sent.time.front()));
      }
    }
  }
}

SearchData searchDataOf(const std::vector<Experiment>& logs, double step, const std::vector<Moment>& wanted) {
  const std::vector<LogSpan> spans = spansOf(logs, step, wanted);
  double total = 0.0;
  for (const LogSpan& span : spans) {
    total += span.to - span.from;
  }
  SearchData data;
  for (const LogSpan& span : spans) {
    Stretch& stretch = data.stretches.emplace_back(Stretch{excerptOf(logs[span.log], span, step)});
    addWindows(span, total / wantedBlocks, stretch, data);
  }
  return data;
}

}  // namespace twinbench
