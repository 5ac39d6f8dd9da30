#pragma once

// What the plots show of one joint in a live session.

#include "ui/document/live_session.h"
#include "viz/plot/signal_plot.h"

namespace twinbench {

/// The twin's colour while it is connected.
QColor liveColour();

/// "Rig", or words that say that it is synthetic.
QString rigName(const LiveSession& session);

/// Drops missing values, but keeps one to draw a gap where the next sample is also overdue.
Series withGaps(const Series& samples);

/// The channel's lane; then, if the rig measures it, that of its residual.
std::vector<Lane> liveLanes(const LiveSession& session, std::size_t joint, const std::string& channel);

}  // namespace twinbench
