#include "storage/experiment/segment_file.h"

#include "storage/experiment/signal_reader.h"
#include "storage/experiment/toml_pairs.h"

namespace twinbench {
namespace {

Segment readSegment(const TomlNode& table, Motion motion, ValueReader& values,
                    std::vector<RecordingUse>& recordings) {
  Segment segment{.kind = static_cast<SegmentKind>(table.at("kind").choice(segmentKindNames))};
  std::vector<std::string> keys{"kind"};
  for (const SegmentField& field : fieldsOf(segment.kind)) {
    keys.emplace_back(field.key);
  }
  if (segment.kind == SegmentKind::Recorded) {
    segment.recording = recordings.size();
    recordings.push_back(readRecordingUse(table, motion, keys));
  } else {
    table.allowOnly(keys);
  }
  for (const SegmentField& field : fieldsOf(segment.kind)) {
    if (const TomlNode* node = field.required ? &table.at(field.key) : table.find(field.key)) {
      segment.*field.member =
          field.unit != nullptr ? node->quantity(field.unit, field.range) : values.read(*node, field.range);
    }
  }
  return segment;
}

}  // namespace

double ValueReader::read(const TomlNode& node, const Range& range) {
  std::string_view unit = node.isText() ? trim(node.text()) : "";
  if (!quantity_ && takeNumber(unit) && !trim(unit).empty()) {
    for (const Quantity quantity : quantities) {
      if (isUnitOfKind(unit, unitOf(quantity).on(motion_))) {
        quantity_ = quantity;
      }
    }
  }
  return node.quantity(unitOf(quantity_.value_or(Quantity::Position)).on(motion_), range);
}

GeneratedReference readSegments(const TomlNode& table, Motion motion) {
  table.allowOnly({"kind", "from", "segments", "repeats", "supply_velocity"});
  if (const TomlNode* kind = table.find("kind"); kind != nullptr && kind->text() != "segments") {
    kind->fail("must be \"segments\"");
  }
  ValueReader values(motion);
  Segments segments;
  if (const TomlNode* from = table.find("from")) {
    segments.from = values.read(*from, levelRange);
  }
  const TomlNode& list = table.at("segments");
  if (list.items().empty() || list.items().size() > maxSegments) {
    list.fail(fmt::format("must have from 1 to {} segments", maxSegments));
  }
  std::vector<RecordingUse> recordings;
  for (const TomlNode& item : list.items()) {
    segments.segments.push_back(readSegment(item, motion, values, recordings));
  }
  if (const TomlNode* repeats = table.find("repeats")) {
    segments.repeats = static_cast<int>(repeats->quantity("", repeatRange));
  }
  if (const TomlNode* supply = table.find("supply_velocity")) {
    segments.suppliesVelocity = supply->flag();
  }
  return {segments, values.quantity(), recordings};
}

std::string writeSegments(const GeneratedReference& reference, Motion motion) {
  const auto& segments = std::get<Segments>(reference.profile);
  const std::string_view unit = reference.quantity ? unitOf(*reference.quantity).on(motion) : "";
  std::string list = "[\n";
  for (const Segment& segment : segments.segments) {
    Pairs item;
    item.text("kind", std::string(segmentKindNames.at(static_cast<std::size_t>(segment.kind))));
    for (const SegmentField& field : fieldsOf(segment.kind)) {
      item.raw(field.key, tomlQuantity(segment.*field.member, field.unit != nullptr ? "" : unit));
    }
    if (segment.kind == SegmentKind::Recorded) {
      addRecordingUse(item, reference.recordings.at(segment.recording));
    }
    list += "  " + item.inLine() + ",\n";
  }
  Pairs table;
  table.text("kind", "segments");
  table.raw("from", tomlQuantity(segments.from, unit));
  table.number("repeats", segments.repeats, 1.0);
  table.flag("supply_velocity", segments.suppliesVelocity);
  table.raw("segments", list + "]");
  return table.inLine();
}

}  // namespace twinbench
