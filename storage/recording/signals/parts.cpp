#include "storage/recording/signals/parts.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <set>

#include "core/base/text.h"
#include "storage/recording/channel_builder.h"
#include "storage/recording/signals/timeline.h"

namespace twinbench {
namespace {

void detectClock(Recording& part) {
  if (const RecordedChannel* time = detectTimeChannel(part)) {
    part.clock = time - part.channels.data();
  }
}

void qualifySharedNames(std::vector<Recording>& parts) {
  std::map<std::string, std::set<std::string>> uses;
  for (const Recording& part : parts) {
    for (const RecordedChannel& channel : part.channels) {
      uses[channel.name].insert(part.name);
    }
  }
  for (Recording& part : parts) {
    for (RecordedChannel& channel : part.channels) {
      if (uses[channel.name].size() > 1 && !part.name.empty()) {
        channel.aliases.push_back(channel.name);
        channel.name.insert(0, part.name + '/');
        if (!channel.heading.empty()) {
          channel.heading.insert(0, part.name + '/');
        }
      }
    }
  }
}

}  // namespace

std::vector<const Recording*> partsOf(const Recording& recording) {
  std::vector<const Recording*> parts(recording.parts.size());
  std::iota(parts.begin(), parts.end(), recording.parts.data());
  return parts.empty() ? std::vector{&recording} : parts;
}

std::vector<const RecordedChannel*> channelsOf(const Recording& recording) {
  std::vector<const RecordedChannel*> channels;
  for (const Recording* part : partsOf(recording)) {
    for (const RecordedChannel& channel : part->channels) {
      channels.push_back(&channel);
    }
  }
  return channels;
}

const Recording& partWith(const Recording& recording, const RecordedChannel& channel) {
  const auto holdsIt = [&](const Recording& part) {
    const RecordedChannel* first = part.channels.data();
    return std::less_equal()(first, &channel) && std::less()(&channel, first + part.channels.size());
  };
  const auto found = std::find_if(recording.parts.begin(), recording.parts.end(), holdsIt);
  return found == recording.parts.end() ? recording : *found;
}

void alignParts(std::vector<Recording>& parts) {
  struct Span {
    double from = HUGE_VAL;  // s
    double to = -HUGE_VAL;
    double unit = 1.0;
    RecordedChannel* clock = nullptr;
  };
  std::vector<Span> spans;
  for (Recording& part : parts) {
    detectClock(part);
    if (!part.clock) {
      continue;
    }
    Span span{.clock = &part.channels[*part.clock]};
    span.unit = isUnitOfKind(span.clock->unit, "s") ? conversionFactor(span.clock->unit, "s") : 1.0;
    for (const double value : span.clock->values) {
      span.from = std::fmin(span.from, value * span.unit);
      span.to = std::fmax(span.to, value * span.unit);
    }
    if (std::isfinite(span.to - span.from)) {
      spans.push_back(span);
    }
  }
  std::sort(spans.begin(), spans.end(), [](const Span& a, const Span& b) { return a.from < b.from; });
  Span overlapping;
  for (const Span& span : spans) {
    if (span.from >= overlapping.to) {
      overlapping.from = span.from;
    }
    overlapping.to = std::max(overlapping.to, span.to);
    span.clock->lead = (span.from - overlapping.from) / span.unit;
  }
}

Recording joinParts(std::vector<Recording> parts, Warnings warnings) {
  Recording whole;
  std::size_t cells = 0;
  for (Recording& part : parts) {
    checkCells(cells += part.channels.size() * part.rows());
    detectClock(part);
    whole.synthetic = whole.synthetic || part.synthetic;
    for (Finding& finding : part.warnings) {
      if (parts.size() > 1) {
        finding.text.insert(0, part.name + ", ");
      }
      warnings.push_back(std::move(finding));
    }
    part.warnings.clear();
  }
  if (parts.size() == 1) {
    whole = std::move(parts.front());
    whole.name.clear();
  } else {
    qualifySharedNames(parts);
    whole.parts = std::move(parts);
  }
  whole.warnings = std::move(warnings);
  return whole;
}

void keepRows(Recording& part, const std::vector<std::size_t>& rows) {
  const auto pick = [&](auto& values) {
    std::remove_reference_t<decltype(values)> kept;
    kept.reserve(values.empty() ? 0 : rows.size());
    for (std::size_t i = 0; i < rows.size() && !values.empty(); ++i) {
      kept.push_back(values[rows[i]]);
    }
    values = std::move(kept);
  };
  for (RecordedChannel& channel : part.channels) {
    pick(channel.values);
    pick(channel.sinceFirst);
    pick(channel.labelNumbers);
  }
  pick(part.lines);
}

std::vector<std::uint32_t> countedRows(std::size_t rows) {
  std::vector<std::uint32_t> lines(rows);
  std::iota(lines.begin(), lines.end(), 1);
  return lines;
}

}  // namespace twinbench
