#include <fmt/core.h>

#include <algorithm>

#include "core/accuracy/figure_sink.h"

namespace twinbench {
namespace {

constexpr std::size_t visitsPerDriftBlock = 10;

std::vector<Vector3> positionsOf(const PoseRecord& record) {
  std::vector<Vector3> positions;
  positions.reserve(record.visits.size());
  for (const PoseVisit& visit : record.visits) {
    positions.push_back(visit.attained.position);
  }
  return positions;
}

/// Each visit as seen from the commanded position, or else from the first record's mean.
Trace scatterOf(const std::vector<const PoseRecord*>& records) {
  const Vector3 origin = records.front()->commanded.value_or(records.front()->barycentre());
  Trace scatter{{{"x", "m"}, {"y", "m"}, {"z", "m"}}};
  for (const PoseRecord* record : records) {
    for (const Vector3& position : positionsOf(*record)) {
      for (int axis = 0; axis < 3; ++axis) {
        scatter.channels[axis].values.push_back((position - origin)[axis]);
      }
    }
  }
  return scatter;
}

void addOrientationFigures(const PoseRecord& record, const FigureSink& sink) {
  const Rotation base = record.commandedRotation.value_or(record.visits.front().attained.rotation).inverse();
  std::array<std::vector<double>, 3> angles;
  for (const PoseVisit& visit : record.visits) {
    const Vector3 error = (base * visit.attained.rotation).rollPitchYaw();
    for (int axis = 0; axis < 3; ++axis) {
      angles[axis].push_back(error[axis]);
    }
  }
  constexpr std::array names{"roll", "pitch", "yaw"};
  for (std::size_t axis = 0; axis < 3 && record.commandedRotation; ++axis) {
    sink.add(fmt::format("AP_{}", names[axis]), meanOf(angles[axis]), "rad");
  }
  for (std::size_t axis = 0; axis < 3 && record.visits.size() > 1; ++axis) {
    sink.add(fmt::format("RP_{}", names[axis]), 3 * deviationOf(angles[axis]), "rad");
  }
}

}  // namespace

void addPoseFigures(const PoseRecord& record, const FigureSink& sink) {
  if (record.commanded) {
    sink.add("AP", distance(*record.commanded, record.barycentre()));
  }
  if (record.visits.size() > 1) {
    sink.add("RP", repeatabilityOf(positionsOf(record), record.barycentre()));
  } else {
    sink.omit("has one visit, and so no RP. The visits to a pose must all have its name");
  }
  if (record.hasRotation) {
    addOrientationFigures(record, sink);
  }
  sink.draw(scatterOf({&record}));
}

void addDirectionFigures(const std::vector<const PoseRecord*>& approaches, const FigureSink& sink) {
  if (approaches.size() != 3) {
    sink.omit(fmt::format("vAP needs three approaches, and has {}", approaches.size()));
  }
  double largest = 0;
  for (const PoseRecord* first : approaches) {
    for (const PoseRecord* second : approaches) {
      largest = std::max(largest, distance(first->barycentre(), second->barycentre()));
    }
  }
  if (approaches.size() > 1) {
    sink.add("vAP", largest);
    sink.draw(scatterOf(approaches));
  }
}

void addDistanceFigures(const PoseRecord& from, const PoseRecord& to, const FigureSink& sink) {
  if (from.visits.size() != to.visits.size()) {
    sink.warn("the two poses differ in their number of visits, which are paired in order");
  }
  std::vector<double> cycles;
  std::vector<double> lengths;
  for (std::size_t cycle = 0; cycle < sink.cycles; ++cycle) {
    cycles.push_back(static_cast<double>(cycle + 1));
    lengths.push_back(distance(from.visits[cycle].attained.position, to.visits[cycle].attained.position));
  }
  const bool known = from.commanded && to.commanded;
  const double commanded = known ? distance(*from.commanded, *to.commanded) : meanOf(lengths);
  if (known) {
    sink.add("AD", meanOf(lengths) - commanded);
  }
  if (lengths.size() > 1) {
    sink.add("RD", 3 * deviationOf(lengths));
  }
  std::transform(lengths.begin(), lengths.end(), lengths.begin(),
                 [&](double length) { return length - commanded; });
  sink.draw({{{"cycle", "", cycles}, {"distance error", "m", lengths}}});
}

void addDriftFigures(const PoseRecord& record, const FigureSink& sink) {
  if (record.visits.size() < 2 * visitsPerDriftBlock) {
    sink.omit(fmt::format("drift needs at least {} visits, and has {}", 2 * visitsPerDriftBlock,
                          record.visits.size()));
    return;
  }
  const std::vector<Vector3> positions = positionsOf(record);
  const std::optional<double> start = record.visits.front().time;
  Trace blocks{{start ? Channel{"time", "s"} : Channel{"cycle"}, {"AP", "m"}, {"RP", "m"}}};
  const Vector3 origin = record.commanded.value_or(meanOf(std::span(positions).first(visitsPerDriftBlock)));
  for (std::size_t first = 0; first + visitsPerDriftBlock <= positions.size(); first += visitsPerDriftBlock) {
    const auto block = std::span(positions).subspan(first, visitsPerDriftBlock);
    blocks.channels[0].values.push_back(start ? record.visits[first].time.value_or(*start) - *start
                                              : static_cast<double>(first + 1));
    blocks.channels[1].values.push_back(distance(origin, meanOf(block)));
    blocks.channels[2].values.push_back(repeatabilityOf(block, meanOf(block)));
  }
  for (const Channel& figure : std::span(blocks.channels).subspan(record.commanded ? 1 : 2)) {
    const auto [lowest, highest] = std::minmax_element(figure.values.begin(), figure.values.end());
    sink.add('d' + figure.name, std::max(*highest - figure.values.front(), figure.values.front() - *lowest));
  }
  sink.draw(blocks);
}

void addMoveFigures(const PoseRecord& record, const FigureSink& sink) {
  double worst = 0;
  for (const Vector3& position : positionsOf(record)) {
    worst = std::max(worst, distance(record.commanded.value_or(position), position));
  }
  sink.add("A_pp", worst);
}

}  // namespace twinbench
