#pragma once

#include "core/accuracy/assessment.h"
#include "core/accuracy/observations.h"
#include "viz/plot/xy_plot.h"

namespace twinbench {

/// A run or a measurement, as the window shows it.
struct AccuracySource {
  QString name;
  QColor colour;
  Assessment accuracy;
};

/// Every source's diagram of one subject, overlaid. `guide` is the colour of what was commanded.
std::vector<XyPanel> accuracyPanels(const std::vector<AccuracySource>& sources, TestKind test,
                                    const std::string& subject, const QColor& guide);

/// A sentence on what a test's panels show.
QString captionOf(TestKind test);

}  // namespace twinbench
