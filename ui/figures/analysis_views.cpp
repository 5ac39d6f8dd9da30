#include "ui/figures/analysis_views.h"

#include <QObject>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/actuator/capability.h"
#include "ui/document/qt_text.h"
#include "ui/figures/plot_lanes.h"
#include "viz/plot/colours.h"

namespace twinbench {
namespace {

constexpr std::size_t maxPoints = 4000;
constexpr std::size_t maxSteps = 20;

/// Another version of the experiment may have the joint at another index, or not at all.
std::optional<std::size_t> jointNamed(const OpenExperiment& experiment, const std::string& name) {
  const std::vector<JointSetup>& joints = experiment.resolved.joints;
  const auto found =
      std::find_if(joints.begin(), joints.end(), [&](const JointSetup& joint) { return joint.name == name; });
  return found == joints.end() ? std::nullopt : std::optional<std::size_t>(found - joints.begin());
}

/// Decimates a long curve: each block keeps its point of largest magnitude.
XySeries seriesOf(XySeries series, const std::vector<double>& x, const std::vector<double>& y) {
  const std::size_t stride = x.size() / maxPoints + 1;
  for (std::size_t from = 0; from < x.size(); from += stride) {
    const double* peak = std::max_element(&y[from], y.data() + std::min(from + stride, y.size()),
                                          [](double a, double b) { return std::abs(a) < std::abs(b); });
    series.x << x[peak - y.data()];
    series.y << *peak;
  }
  return series;
}

void addResponse(const FrequencyResponse& response, const XySeries& style, std::vector<XyPanel>& panels) {
  constexpr double minGain = 1e-6;  // −120 dB, which keeps the logarithm finite.
  std::vector<double> decibels = response.gain;
  std::vector<double> degrees = response.phase;
  for (std::size_t i = 0; i < decibels.size(); ++i) {
    decibels[i] = 20 * std::log10(std::max(decibels[i], minGain));
    degrees[i] *= 180 / std::numbers::pi;
  }
  panels[0].series.push_back(seriesOf(style, response.frequency, decibels));
  panels[1].series.push_back(seriesOf(style, response.frequency, degrees));
  panels[2].series.push_back(seriesOf(style, response.frequency, response.coherence));
}

std::vector<XySeries> limitsOf(const JointSetup& joint, double speed, const QColor& colour) {
  std::vector<XySeries> limits;
  const auto [speeds, torques] = envelopeOutline(joint, 1.1 * speed);
  if (!speeds.empty()) {
    limits.push_back(seriesOf(
        {.style = XySeries::Style::Dashed, .colour = colour, .name = QObject::tr("Torque-speed limit")},
        speeds, torques));
  }
  if (const double rating = continuousTorqueOf(makeActuator(joint.actuatorKind, joint.parameters));
      std::isfinite(rating)) {
    for (const double level : {rating, -rating}) {
      limits.push_back({XySeries::Style::Dotted,
                        colour,
                        {-1e4, 1e4},
                        {level, level},
                        false,
                        QObject::tr("Continuous rating")});
    }
  }
  return limits;
}

/// Adds the experiment's torque limits, and each run's in its own colour where they differ.
void addLimits(const JointAnalyses& analyses, double speed, const QColor& colour, XyPanel& panel) {
  const JointSetup& joint = analyses.experiment->resolved.joints[analyses.joint];
  std::vector<XySeries> limits = limitsOf(joint, speed, colour);
  for (std::size_t i = 0; i < analyses.sources.size(); ++i) {
    const Experiment& own = analyses.inputs[i]->resolved;
    for (XySeries& limit :
         limitsOf(own.joints[own.jointIndex(joint.name)], speed, runColour(analyses.runs[i]))) {
      if (std::none_of(limits.begin(), limits.end(),
                       [&](const XySeries& drawn) { return drawn.x == limit.x && drawn.y == limit.y; })) {
        limit.name = QObject::tr("%1 in #%2").arg(limit.name).arg(analyses.runs[i]);
        limits.push_back(limit);
      }
    }
  }
  panel.series.insert(panel.series.end(), limits.begin(), limits.end());
}

}  // namespace

QString titleOf(AnalysisKind kind) {
  return std::array{QObject::tr("Step response"), QObject::tr("Frequency response"),
                    QObject::tr("Torque and speed")}
      .at(static_cast<std::size_t>(kind));
}

JointAnalyses JointAnalyses::of(const ExperimentPtr& experiment, std::size_t joint,
                                const std::vector<ShownRun>& runs, const TimeWindow& window,
                                const InputsOf& inputsOf) {
  JointAnalyses analyses{experiment, joint};
  if (const Measurement& measured = experiment->resolved.joints.at(joint).measured;
      !measured.recording.empty()) {
    analyses.sources.push_back(
        {recordingLabel(measured), analyseRecording(experiment->resolved, joint, window)});
    analyses.runs.push_back(0);
    analyses.inputs.push_back(experiment);
  }
  for (const ShownRun& run : runs) {
    if (run.record.outcome.status != RunStatus::Completed) {
      continue;
    }
    const bool isOther = run.kind == ShownRun::Kind::Stored && run.record.snapshot != experiment->hash;
    const ExperimentPtr own = isOther ? inputsOf(run.record) : experiment;
    if (const auto index = jointNamed(*own, experiment->resolved.joints[joint].name)) {
      analyses.sources.push_back({run.name().toStdString(),
                                  analyseRun(own->resolved, *index, run.record.outcome, *run.trace, window)});
      analyses.runs.push_back(run.record.id);
      analyses.inputs.push_back(own);
    }
  }
  return analyses;
}

std::vector<std::string> JointAnalyses::remarks(AnalysisKind kind) const {
  if (kind == AnalysisKind::Envelope) {
    return {};
  }
  return kind == AnalysisKind::Steps ? whyNoSteps(sources) : whyNoBandwidths(sources);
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
  std::vector<XyPanel> steps{{QObject::tr("Time since the step [s]"), QObject::tr("Fraction of the step")}};
  std::vector<XyPanel> envelope{
      {axisLabel("velocity", unit::velocity.on(motion)), axisLabel("torque", unit::torque.on(motion))}};
  std::vector<XyPanel> response;
  for (const QString& label :
       {QObject::tr("Gain [dB]"), QObject::tr("Phase [°]"), QObject::tr("Coherence")}) {
    response.push_back({.xLabel = QObject::tr("Frequency [Hz]"), .yLabel = label, .isLogarithmic = true});
  }
  response[0].series.push_back(
      {XySeries::Style::Dashed, guide, {1e-4, 1e4}, {-3.01, -3.01}, false, QObject::tr("−3 dB")});
  response[2].minRange = {0, 1};
  envelope[0].sideMargin = 0.03;
  double maxSpeed = 0.0;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const JointAnalysis& analysis = sources[i].analysis;
    const XySeries style{.style = runs[i] == 0 ? XySeries::Style::Broad : XySeries::Style::Line,
                         .colour = runs[i] == 0 ? recordedColour(palette) : runColour(runs[i]),
                         .name = toQt(sources[i].name)};
    for (std::size_t step = 0; step < std::min(analysis.steps.size(), maxSteps); ++step) {
      steps[0].series.push_back(
          seriesOf(style, analysis.steps[step].shape.time, analysis.steps[step].shape.value));
    }
    addResponse(analysis.response, style, response);
    if (analysis.duty && kind == AnalysisKind::Envelope) {
      const QList<double>& speeds =
          envelope[0].series.emplace_back(seriesOf(style, analysis.duty->speed, analysis.duty->torque)).x;
      maxSpeed = std::max({maxSpeed, *std::max_element(speeds.begin(), speeds.end()),
                           -*std::min_element(speeds.begin(), speeds.end())});
    }
  }
  addLimits(*this, maxSpeed, guide, envelope[0]);
  return std::array{steps, response, envelope}.at(static_cast<std::size_t>(kind));
}

}  // namespace twinbench
