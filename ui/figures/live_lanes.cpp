#include "ui/figures/live_lanes.h"

#include <algorithm>
#include <numeric>

#include "core/analysis/prediction_error.h"
#include "core/load/demand.h"
#include "core/simulation/setup.h"
#include "ui/document/qt_text.h"
#include "ui/figures/plot_lanes.h"
#include "viz/plot/colours.h"

namespace twinbench {
namespace {

/// A gap is drawn beyond this multiple of the median interval (heuristic). One lost message doubles it.
constexpr double gapFactor = 1.75;
/// s between two of the twin's samples (heuristic). A longer step means that the twin has restarted.
constexpr double maxTwinStep = 1.5;

/// There must be at least two samples.
double medianInterval(const std::vector<double>& time) {
  std::vector<double> intervals(time.size());
  std::adjacent_difference(time.begin(), time.end(), intervals.begin());
  const auto middle = intervals.begin() + std::ssize(intervals) / 2;
  std::nth_element(intervals.begin() + 1, middle, intervals.end());
  return *middle;
}

std::shared_ptr<const Series> twinSeries(const Trace& twin, const Channel& channel) {
  auto series = std::make_shared<Series>();
  for (std::size_t i = 0; i < twin.size(); ++i) {
    if (i > 0 && twin.time()[i] - twin.time()[i - 1] > maxTwinStep) {
      series->append(std::midpoint(twin.time()[i - 1], twin.time()[i]), noValue);
    }
    series->append(twin.time()[i], channel.values[i]);
  }
  return series;
}

double bandOf(const JointTelemetry& joint, const std::string& channel) {
  const auto* signal = std::ranges::find(measuredSignals, channel, [](Signal each) { return nameOf(each); });
  return signal == measuredSignals.end() ? 0.0 : joint.bands[*signal];
}

}  // namespace

QColor liveColour() {
  return runColour(1);
}

QString rigName(const LiveSession& session) {
  return session.hasStandIn() ? LiveSession::tr("Stand-in rig, synthetic") : LiveSession::tr("Rig");
}

Series withGaps(const Series& samples) {
  Series present = samples.withoutMissing();
  if (present.size() < 2 || present.size() == samples.size()) {
    return present;
  }
  const double maxInterval = gapFactor * medianInterval(present.time);
  Series drawn;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (std::isnan(samples.value[i])) {
      continue;
    }
    if (!drawn.empty() && std::isnan(samples.value[i - 1]) &&
        samples.time[i] - drawn.time.back() > maxInterval) {
      drawn.append(std::midpoint(drawn.time.back(), samples.time[i]), noValue);
    }
    drawn.append(samples.time[i], samples.value[i]);
  }
  return drawn;
}

std::vector<Lane> liveLanes(const LiveSession& session, std::size_t joint, const std::string& channel) {
  const LiveFeed& feed = session.feed();
  const JointSetup& setup = session.experiment()->resolved.joints.at(joint);
  const Channel* simulated = feed.twin.find(channelName(setup.name, channel));
  if (simulated == nullptr) {
    return {{.label = axisLabel(channel, ""), .height = 3}};
  }
  std::vector<Lane> lanes{{.label = axisLabel(channel, simulated->unit), .height = 3}};
  const auto twin = twinSeries(feed.twin, *simulated);
  const QString twinName = LiveSession::tr("Twin");
  const Channel* measured = feed.rig.find(simulated->name);
  const auto rig = std::make_shared<const Series>(
      measured != nullptr ? withGaps({feed.rig.time(), measured->values}) : Series());
  if (!rig->empty()) {
    const auto error = std::make_shared<const Series>(residual(twin->time, twin->value, *rig));
    const auto zero = std::make_shared<const Series>(Series{rig->time, std::vector<double>(rig->size())});
    lanes.push_back({.label = axisLabel("residual", simulated->unit),
                     .curves = {curveOf(error, twinName, Curve::Style::Simulated, liveColour())},
                     .height = 3});
    lanes[0].curves.push_back(curveOf(rig, rigName(session), Curve::Style::Recorded));
    if (const double band = bandOf(session.telemetry().at(joint), channel); band > 0) {
      const QString name = LiveSession::tr("Band, ±%1").arg(toQt(formatQuantity(band, simulated->unit, 3)));
      lanes[0].areas.push_back(areaAround(lanes[0].curves.back(), band, name));
      lanes[1].areas.push_back(areaAround(curveOf(zero, {}, Curve::Style::Recorded), band, name));
    }
  }
  const Quantity commanded = commandedAt(setup);
  if (const Channel* command = feed.twin.find(channelName(setup.name, nameOf(commandOf(commanded))));
      command != nullptr && channel == nameOf(commanded)) {
    lanes[0].curves.push_back(
        curveOf(twinSeries(feed.twin, *command), LiveSession::tr("Command"), Curve::Style::Reference));
  }
  lanes[0].curves.push_back(curveOf(twin, twinName, Curve::Style::Simulated, liveColour()));
  return lanes;
}

}  // namespace twinbench
