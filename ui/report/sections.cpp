#include "ui/report/sections.h"

#include <QApplication>
#include <algorithm>
#include <numeric>

#include "app/workflow/runs/accuracy_table.h"
#include "app/workflow/runs/measurements.h"
#include "core/actuator/parts/signals.h"
#include "core/base/text.h"
#include "core/load/demand.h"
#include "core/study/parameter_labels.h"
#include "ui/document/qt_text.h"
#include "ui/figures/analysis_views.h"
#include "ui/figures/plot_lanes.h"
#include "ui/figures/scene_builder.h"
#include "ui/report/identification_section.h"
#include "ui/report/study_section.h"
#include "viz/scene/viewport.h"

namespace twinbench {
namespace {

using Style = ReportDocument::Style;

constexpr std::size_t maxJointsPlotted = 6;
constexpr std::size_t maxStepRows = 30;

void addTable(ReportDocument& report, const Table& table) {
  if (!table.rows.empty()) {
    report.blocks.emplace_back(table);
  }
}

/// The joints with a recording come first.
std::vector<std::size_t> plottedJoints(const Experiment& experiment) {
  std::vector<std::size_t> joints(experiment.joints.size());
  std::iota(joints.begin(), joints.end(), 0);
  std::stable_partition(joints.begin(), joints.end(),
                        [&](std::size_t i) { return !experiment.joints[i].measured.recording.empty(); });
  joints.resize(std::min(joints.size(), maxJointsPlotted));
  return joints;
}

void addRig(const Chapter& chapter, ReportDocument& report, Warnings& warnings) {
  if (!chapter.description.empty()) {
    report.add(Style::Body, toQt(chapter.description));
  }
  QImage picture;
  if (Viewport::isSupported()) {
    const Experiment& experiment = chapter.experiment->resolved;
    Viewport viewport;
    viewport.resize(2 * QSize(ReportDocument::width, 230));
    viewport.setMechanism(experiment.mechanism);
    const Pose pose{buildScene(experiment, {chapter.runs.front()}, (experiment.start + experiment.end) / 2)
                        .solid.coordinates};
    viewport.setPalette(QPalette(Qt::white));
    viewport.setPoses({pose}, experiment.fittings.contacts);
    viewport.resetCamera();
    viewport.setContent({.solid = pose});
    picture = viewport.picture().convertToFormat(QImage::Format_RGB32);
  }
  if (picture.isNull()) {
    const std::string remark = "There is no picture of the rig, since no display with OpenGL was available.";
    report.add(Style::Quiet, toQt(remark));
    addUnique(warnings, {Finding::warning("report-incomplete", "", remark)});
  } else {
    report.blocks.emplace_back(picture);
  }
}

void addSignals(const Chapter& chapter, ReportDocument& report, Warnings& /*warnings*/) {
  const ExperimentPtr& experiment = chapter.experiment;
  const std::vector<std::size_t> joints = plottedJoints(experiment->resolved);
  for (const std::size_t joint : joints) {
    const Quantity followed = commandedAt(experiment->resolved.joints[joint]);
    const auto channelOf = [](Quantity quantity) {
      return jointChannels.at(static_cast<std::size_t>(quantity));
    };
    std::vector<Lane> lanes{
        signalLane(experiment, joint, channelOf(followed), chapter.runs),
        residualLane(experiment, joint, channelOf(followed), chapter.runs),
        signalLane(experiment, joint,
                   channelOf(followed == Quantity::Torque ? Quantity::Position : Quantity::Torque),
                   chapter.runs)};
    lanes.back().bands = limitBands(experiment->resolved.joints[joint].name, chapter.runs.front());
    std::erase_if(lanes, [](const Lane& lane) { return lane.curves.empty(); });
    const QSize size(ReportDocument::width, 40 + 115 * static_cast<int>(lanes.size()));
    SignalPlot plot;
    plot.resize(size);
    plot.setLanes(std::move(lanes));
    plot.setSpan(experiment->resolved.start, experiment->resolved.end);
    report.add(Style::Section, "Joint " + toQt(experiment->resolved.joints[joint].name));
    report.blocks.emplace_back(plot.picture(size));
  }
  if (const std::size_t all = experiment->resolved.joints.size(); all > joints.size()) {
    report.add(Style::Quiet, QString("Only %1 of the %2 joints are plotted.").arg(joints.size()).arg(all));
  }
}

void addScores(const Chapter& chapter, ReportDocument& report, Warnings& /*warnings*/) {
  std::vector<RunRecord> records;
  std::vector<std::string> recordings;
  for (const ShownRun& run : chapter.runs) {
    records.push_back(run.record);
    for (const Score& score : run.record.outcome.scores) {
      addUnique(recordings, {score.recording + (score.synthetic ? " (synthetic)" : "") +
                             (score.shift != 0 ? ", shifted by " + formatQuantity(score.shift, "s") : "")});
    }
  }
  if (!recordings.empty()) {
    report.add(Style::Section, "Prediction error");
    addTable(report, scoreTable(records));
    report.add(Style::Quiet,
               "Scored against " + toQt(join(recordings, "; ")) +
                   ". “Command as prediction” is the RMSE of the command, or of zero if that quantity is not "
                   "commanded. Coverage is the fraction of the run, or of its window, for which the "
                   "recording has data.");
  }
}

/// Any motion has some frequency response, but only one that is meant to show it is worth a figure.
bool isSwept(const JointAnalyses& analyses, std::size_t source) {
  const ExperimentBundle& bundle = analyses.inputs[source]->bundle;
  const JointSpec& joint =
      bundle.spec.joints[bundle.jointIndex(analyses.experiment->resolved.joints[analyses.joint].name)];
  if (const auto* generated = std::get_if<GeneratedReference>(&joint.reference);
      generated != nullptr && generated->recordings.empty()) {
    const auto* drawn = std::get_if<Segments>(&generated->profile);
    return drawn != nullptr &&
           std::any_of(drawn->segments.begin(), drawn->segments.end(), std::mem_fn(&Segment::isWave));
  }
  const JointAnalysis& analysis = analyses.sources[source].analysis;
  return analysis.response.bandwidth && analysis.steps.empty();
}

bool isAnySwept(const JointAnalyses& analyses) {
  for (std::size_t source = 0; source < analyses.sources.size(); ++source) {
    if (isSwept(analyses, source)) {
      return true;
    }
  }
  return false;
}

void addAnalyses(const Chapter& chapter, ReportDocument& report, Warnings& /*warnings*/) {
  const auto inputsOf = [&](const RunRecord& record) {
    const auto run = std::find_if(chapter.runs.begin(), chapter.runs.end(),
                                  [&](const ShownRun& each) { return each.record.id == record.id; });
    return OpenExperiment::of(chapter.inputs.at(run - chapter.runs.begin()));
  };
  for (const std::size_t joint : plottedJoints(chapter.experiment->resolved)) {
    const JointAnalyses analyses = JointAnalyses::of(chapter.experiment, joint, chapter.runs, {}, inputsOf);
    for (const AnalysisKind kind : {AnalysisKind::Steps, AnalysisKind::Frequency, AnalysisKind::Envelope}) {
      Table table = analyses.table(kind);
      const bool isInformative = kind != AnalysisKind::Frequency || isAnySwept(analyses);
      if (table.rows.empty() || !isInformative) {
        continue;
      }
      XyPlot plot;
      plot.setPanels(analyses.panels(kind, QApplication::palette()));
      report.add(Style::Section,
                 titleOf(kind) + " of " + toQt(chapter.experiment->resolved.joints[joint].name));
      report.blocks.emplace_back(plot.picture({ReportDocument::width, 185}));
      const std::size_t rows = table.rows.size();
      table.rows.resize(std::min(rows, maxStepRows));
      addTable(report, table);
      if (rows > maxStepRows) {
        report.add(Style::Quiet,
                   QString("And %1 more rows, which twinbench-cli analyse gives.").arg(rows - maxStepRows));
      }
      for (const std::string& remark : analyses.remarks(kind)) {
        report.add(Style::Quiet, toQt(remark));
      }
    }
  }
}

void addAccuracy(const Chapter& chapter, ReportDocument& report, Warnings& /*warnings*/) {
  std::vector<const Assessment*> assessments;
  std::vector<std::string> names;
  for (const ShownRun& run : chapter.runs) {
    assessments.push_back(&run.record.outcome.accuracy);
    names.push_back('#' + std::to_string(run.record.id));
  }
  for (const MeasurementRecord& measurement : chapter.measurements) {
    assessments.push_back(&measurement.accuracy);
    names.push_back('M' + std::to_string(measurement.id) + (measurement.synthetic ? ", synthetic" : ""));
  }
  bool isIso = false;
  for (const AccuracyTable& figures : tabulate(assessments)) {
    Table table{.headings = {"", "From", "Cycles"}, .textColumns = 2};
    table.headings.insert(table.headings.end(), figures.headings.begin(), figures.headings.end());
    for (const AccuracyTable::Row& row : figures.rows) {
      std::vector<std::string>& cells =
          table.rows.emplace_back(Table::Row{{row.subject, names[row.source], std::to_string(row.cycles)}})
              .cells;
      cells.insert(cells.end(), row.cells.begin(), row.cells.end());
    }
    report.add(Style::Section, toQt(figures.test.title));
    addTable(report, table);
    isIso = isIso || figures.test.kind != TestKind::Move;
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!assessments[i]->conditions.empty()) {
      report.add(Style::Quiet, toQt(names[i] + ": " + join(assessments[i]->conditions, " ")));
    }
  }
  if (isIso) {
    report.add(Style::Quiet, toQt(isoCaveat));
  }
}

/// A table for each set of values, which several joints and runs may share.
void addParameters(const Chapter& chapter, ReportDocument& report, Warnings& /*warnings*/) {
  struct Entry {
    std::string set;
    Table table;
    const ExperimentBundle* bundle;
    std::size_t joint;
    std::vector<std::string> runs;
    std::vector<std::string> joints;
  };
  std::vector<Entry> entries;
  for (std::size_t run = 0; run < chapter.runs.size(); ++run) {
    const ExperimentBundle& bundle = chapter.inputs[run];
    for (std::size_t joint = 0; joint < bundle.spec.joints.size(); ++joint) {
      const Entry fresh{bundle.setOf(bundle.spec.joints[joint]).name, parameterTable(bundle, joint), &bundle,
                        joint};
      auto entry = std::find_if(entries.begin(), entries.end(), [&](const Entry& each) {
        return each.set == fresh.set && each.table.rows == fresh.table.rows;
      });
      if (entry == entries.end()) {
        entry = entries.insert(entry, fresh);
      }
      addUnique(entry->runs, {'#' + std::to_string(chapter.runs[run].record.id)});
      addUnique(entry->joints, {bundle.spec.joints[joint].name});
    }
  }
  for (auto entry = entries.begin(); entry != entries.end(); ++entry) {
    report.add(Style::Section, toQt("Parameters of " + entry->set + ", at " + join(entry->joints) + " in " +
                                    join(entry->runs)));
    const auto first =
        std::find_if(entries.begin(), entry, [&](const Entry& each) { return each.set == entry->set; });
    // A value that is switched off here needs a row if the first table has one.
    Table table = parameterTable(*entry->bundle, entry->joint, first->table);
    std::erase_if(table.rows, [&](const Table::Row& row) {
      return first != entry && std::count(first->table.rows.begin(), first->table.rows.end(), row) > 0;
    });
    addTable(report, withParameterLabels(table));
    if (first != entry) {
      report.add(Style::Quiet, "The other parameters are as in this set's first table.");
    } else if (const std::string& notes =
                   entry->bundle->setOf(entry->bundle->spec.joints[entry->joint]).notes;
               !notes.empty()) {
      report.add(Style::Quiet, "The set's notes: " + toQt(notes).simplified());
    }
  }
  report.add(Style::Quiet, "Shaded values are assumed: neither measured, identified nor from a datasheet.");
}

std::string evidenceFor(const JointSetup& joint, Motion motion) {
  std::vector<std::string> ranges;
  for (const Quantity quantity : quantities) {
    if (const std::vector<double> values = joint.measured.series[quantity].withoutMissing().value;
        !values.empty()) {
      const auto [low, high] = std::minmax_element(values.begin(), values.end());
      ranges.push_back(axisLabel(joint.measured.predictedBy(quantity), "").toLower().toStdString() +
                       " from " + formatQuantity(*low, "", 3) + " to " +
                       formatQuantity(*high, unitOf(quantity).on(motion), 3));
    }
  }
  return joint.name + " was compared with " +
         (joint.measured.synthetic ? "synthetic data, which is no evidence about hardware," : "a recording") +
         " over " + join(ranges) + ". Other gains, loads and speeds were not compared.";
}

void addFindings(const Warnings& findings, ReportDocument& report) {
  if (!findings.empty()) {
    report.add(Style::Section, "Findings");
  }
  for (const Finding& finding : condensed(findings)) {
    report.add(Style::Bullet, toQt(labelled(finding)),
               finding.severity == Severity::Error ? Table::Tone::Bad : Table::Tone::Plain);
  }
}

void addValidity(const Chapter& chapter, ReportDocument& report, Warnings& /*warnings*/) {
  const Experiment& experiment = chapter.experiment->resolved;
  std::vector<std::string> limits;
  std::vector<std::string> unrecorded;
  for (const JointSetup& joint : experiment.joints) {
    if (joint.measured.recording.empty()) {
      unrecorded.push_back(joint.name);
    } else {
      limits.push_back(evidenceFor(joint, experiment.mechanism->joint(joint.name).motion));
    }
  }
  if (!unrecorded.empty()) {
    limits.push_back("Predictions only, with no recording to compare with: " + join(unrecorded) + '.');
  }
  addUnique(limits, envelopeLimits(chapter));
  limits.emplace_back(
      "Links are rigid. Gears are rigid and temperatures are constant, unless the parameters above say "
      "otherwise. Currents, voltages, temperatures, pressures, backlash and springs are verified against "
      "theory, and not against hardware.");
  std::vector<RunRecord> records;
  for (const ShownRun& run : chapter.runs) {
    records.push_back(run.record);
    if (run.stride > 1 && !run.record.outcome.figures) {
      limits.push_back(runName(run.record) +
                       " was decimated for its plots and step metrics, with its peaks kept. Its scores and "
                       "verdicts were computed before decimation.");
    }
  }
  addFindings(findingsOf(records), report);
  report.add(Style::Section, "Limits of validity");
  for (const std::string& limit : limits) {
    report.add(Style::Bullet, toQt(limit));
  }
}

}  // namespace

const std::vector<Section>& chapterSections() {
  static const std::vector<Section> all{addRig,      addSignals,    addScores,          addAnalyses,
                                        addAccuracy, addParameters, addIdentifications, addStudies,
                                        addValidity};
  return all;
}

}  // namespace twinbench
