#pragma once

// What the plots show of one joint of an experiment and its runs.

#include "ui/document/open_experiment.h"
#include "ui/document/run_list.h"
#include "viz/plot/signal_plot.h"

namespace twinbench {

struct ChannelInfo;

/// A curve that keeps `series` alive.
Curve curveOf(const std::shared_ptr<const Series>& series, const QString& name, Curve::Style style,
              const QColor& colour = {});

/// "Position [rad]".
QString axisLabel(std::string_view channel, std::string_view siUnit);

/// A channel of each run, over the recording and the reference where there are any.
Lane signalLane(const ExperimentPtr& experiment, std::size_t joint, const ChannelInfo& channel,
                const std::vector<ShownRun>& runs);

/// Segments as they are streamed at `rate` Hz.
Lane drawnLane(const QString& label, const Segments& segments, double rate, double end);

/// One axis of the tool in each run, over those.
Lane toolLane(std::size_t axis, const Segments& segments, double rate, double end,
              const std::vector<ShownRun>& runs);

/// A channel that is no driven joint's, by its whole name.
Lane otherLane(const std::string& channel, const std::vector<ShownRun>& runs);

/// Each run minus the recording. It has no curves if the channel was not recorded.
Lane residualLane(const ExperimentPtr& experiment, std::size_t joint, const ChannelInfo& channel,
                  const std::vector<ShownRun>& runs);

/// When a limit was active in the run; nothing if none ever was.
std::vector<Curve> limitBands(const std::string& joint, const ShownRun& run);

}  // namespace twinbench
