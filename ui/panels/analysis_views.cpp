#include "ui/panels/analysis_views.h"

#include <QCoreApplication>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/actuator/capability.h"
#include "core/actuator/signals.h"
#include "core/study/demand.h"
#include "ui/document/qt_text.h"
#include "ui/panels/plot_lanes.h"
#include "viz/plot/colours.h"

namespace twinbench {
namespace {

constexpr std::size_t mostPoints = 4000;
constexpr std::size_t mostSteps = 20;

QString tr(const char* text) {
  return QCoreApplication::translate("AnalysisPanel", text);
}

/// Another version of the experiment may have had another reference, which the run has recorded.
JointAnalysis analyseShown(const OpenExperiment& experiment, std::size_t joint, const ShownRun& run,
                           const TimeWindow& window) {
  const JointSetup& setup = experiment.resolved.joints[joint];
  const Quantity quantity = commandedAt(setup);
  const Channel* own = run.trace->find(channelName(setup.name, "reference_" + std::string(nameOf(quantity))));
  if (own == nullptr || run.record.snapshot == experiment.hash ||
      run.record.basis == experiment.bundle.snapshot().basis()) {
    return analyseRun(experiment.resolved, joint, *run.trace, window);
  }
  Experiment then{.joints = {{setup.name, setup.actuatorKind, setup.parameters}}};
  Series& reference = then.joints[0].reference.series[quantity];
  for (std::size_t i = 0; i < own->values.size(); ++i) {
    if (i == 0 || own->values[i] != own->values[i - 1]) {
      reference.append(run.trace->time()[i], own->values[i]);
    }
  }
  return analyseRun(then, 0, *run.trace, window);
}

/// Of each stretch of a long curve, the point that is furthest from zero.
XySeries seriesOf(XySeries series, const std::vector<double>& x, const std::vector<double>& y) {
  const std::size_t stride = x.size() / mostPoints + 1;
  for (std::size_t from = 0; from < x.size(); from += stride) {
    const double* peak = std::max_element(&y[from], y.data() + std::min(from + stride, y.size()),
                                          [](double a, double b) { return std::abs(a) < std::abs(b); });
    series.x << x[peak - y.data()];
    series.y << *peak;
  }
  return series;
}

void addResponse(const FrequencyResponse& response, const XySeries& style, std::vector<XyPanel>& panels) {
  std::vector<double> decibels = response.gain;
  std::vector<double> degrees = response.phase;
  for (std::size_t i = 0; i < decibels.size(); ++i) {
    decibels[i] = 20 * std::log10(std::max(decibels[i], 1e-6));
    degrees[i] *= 180 / std::numbers::pi;
  }
  panels[0].series.push_back(seriesOf(style, response.frequency, decibels));
  panels[1].series.push_back(seriesOf(style, response.frequency, degrees));
  panels[2].series.push_back(seriesOf(style, response.frequency, response.coherence));
}

void addLimits(const JointSetup& joint, double speed, const QColor& colour, XyPanel& panel) {
  const auto [speeds, torques] = envelopeOutline(joint, 1.1 * speed);
  if (!speeds.empty()) {
    panel.series.push_back(seriesOf(
        {.style = XySeries::Style::Dashed, .colour = colour, .name = tr("What the actuator can give")},
        speeds, torques));
  }
  if (const double rating = continuousTorqueOf(makeActuator(joint.actuatorKind, joint.parameters));
      std::isfinite(rating)) {
    for (const double level : {rating, -rating}) {
      panel.series.push_back(
          {XySeries::Style::Dotted, colour, {-1e4, 1e4}, {level, level}, false, tr("Its rating")});
    }
  }
}

}  // namespace

QString titleOf(AnalysisKind kind) {
  return std::array{tr("Step response"), tr("Frequency response"), tr("Torque and speed")}.at(
      static_cast<std::size_t>(kind));
}

JointAnalyses JointAnalyses::of(const ExperimentPtr& experiment, std::size_t joint,
                                const std::vector<ShownRun>& runs, const TimeWindow& window) {
  JointAnalyses analyses{experiment, joint};
  if (const Measurement& measured = experiment->resolved.joints.at(joint).measured;
      !measured.recording.empty()) {
    analyses.sources.push_back(
        {recordingLabel(measured), analyseRecording(experiment->resolved, joint, window)});
    analyses.runs.push_back(0);
  }
  for (const ShownRun& run : runs) {
    if (run.record.outcome.status == RunStatus::Completed) {
      analyses.sources.push_back({run.name().toStdString(), analyseShown(*experiment, joint, run, window)});
      analyses.runs.push_back(run.record.id);
    }
  }
  return analyses;
}

Table JointAnalyses::table(AnalysisKind kind) const {
  const Motion motion = experiment->bundle.motionOf(experiment->bundle.spec.joints[joint]);
  if (kind == AnalysisKind::Frequency) {
    return bandwidthTable(sources);
  }
  return kind == AnalysisKind::Steps ? stepTable(sources, motion) : dutyTable(sources, motion);
}

std::vector<XyPanel> JointAnalyses::panels(AnalysisKind kind, const QPalette& palette) const {
  const Motion motion = experiment->bundle.motionOf(experiment->bundle.spec.joints[joint]);
  const QColor guide = referenceColour(palette);
  std::vector<XyPanel> steps{{tr("Time since the step [s]"), tr("Share of its travel")}};
  std::vector<XyPanel> envelope{
      {axisLabel("velocity", unit::velocity.on(motion)), axisLabel("torque", unit::torque.on(motion))}};
  std::vector<XyPanel> response;
  for (const QString& label : {tr("Gain [dB]"), tr("Phase [°]"), tr("Coherence")}) {
    response.push_back({.xLabel = tr("Frequency [Hz]"), .yLabel = label, .isLogarithmic = true});
  }
  response[0].series.push_back(
      {XySeries::Style::Dashed, guide, {1e-4, 1e4}, {-3.01, -3.01}, false, tr("−3 dB")});
  response[2].leastRange = {0, 1};
  envelope[0].sideMargin = 0.03;
  double fastest = 0.0;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const JointAnalysis& analysis = sources[i].analysis;
    const XySeries style{.style = runs[i] == 0 ? XySeries::Style::Broad : XySeries::Style::Line,
                         .colour = runs[i] == 0 ? recordedColour(palette) : runColour(runs[i]),
                         .name = toQt(sources[i].name)};
    for (std::size_t step = 0; step < std::min(analysis.steps.size(), mostSteps); ++step) {
      steps[0].series.push_back(
          seriesOf(style, analysis.steps[step].shape.time, analysis.steps[step].shape.value));
    }
    addResponse(analysis.response, style, response);
    if (analysis.duty && kind == AnalysisKind::Envelope) {
      const QList<double>& speeds =
          envelope[0].series.emplace_back(seriesOf(style, analysis.duty->speed, analysis.duty->torque)).x;
      fastest = std::max({fastest, *std::max_element(speeds.begin(), speeds.end()),
                          -*std::min_element(speeds.begin(), speeds.end())});
    }
  }
  addLimits(experiment->resolved.joints[joint], fastest, guide, envelope[0]);
  return std::array{steps, response, envelope}.at(static_cast<std::size_t>(kind));
}

}  // namespace twinbench
