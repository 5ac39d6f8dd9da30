#include <algorithm>

#include "app/workflow/runs/result_tables.h"
#include "core/base/figures.h"
#include "core/base/text.h"
#include "core/load/demand.h"
#include "core/mechanism/mounting_parameters.h"
#include "ui/document/qt_text.h"
#include "ui/figures/scene_builder.h"
#include "ui/report/sections.h"
#include "viz/scene/viewport.h"

namespace twinbench {
namespace {

using Style = ReportDocument::Style;

Table::Row overviewRowOf(const JointSummary& joint, const JointSetup& setup, const RunRecord& run) {
  const std::string_view torque = unit::torque.on(joint.motion);
  const std::string_view position = unit::position.on(joint.motion);
  const auto score = std::ranges::find_if(run.outcome.scores, [&](const Score& each) {
    return each.window.empty() && each.channel == joint.joint + ".position";
  });
  const auto [verdict, tone] = joint.passed.value_or(true) ? std::pair("pass", Table::Tone::Plain)
                                                           : std::pair("FAIL", Table::Tone::Bad);
  return {
      {joint.joint, '#' + std::to_string(run.id), formatFigure(joint.error, position),
       formatFigure(joint.error ? std::optional(score->referenceRmse) : std::nullopt, position),
       formatFigure(joint.error ? std::nullopt : joint.tracking, unitOf(commandedAt(setup)).on(joint.motion)),
       formatFigure(joint.peakTorque, torque), formatFigure(joint.rmsTorque, torque),
       formatFigure(joint.margin, ""), formatFigure(joint.temperature, "degC"), joint.passed ? verdict : "–"},
      tone};
}

}  // namespace

void addRig(const Chapter& chapter, ReportDocument& report, Warnings& warnings) {
  if (!chapter.description.empty()) {
    report.add(Style::Body, toQt(chapter.description));
  }
  QImage picture;
  if (Viewport::isSupported()) {
    const Experiment& experiment = chapter.experiment()->resolved;
    Viewport viewport;
    viewport.resize(2 * QSize(ReportDocument::width, 190));
    viewport.setMechanism(experiment.mechanism);
    const Pose pose{buildScene(experiment, {chapter.runs.back()}, (experiment.start + experiment.end) / 2)
                        .solid.coordinates};
    viewport.setPalette(QPalette(Qt::white));
    viewport.setPoses({pose}, experiment.fittings.contacts, tableIn(experiment.bodyValues).height);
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

void addOverview(const Chapter& chapter, ReportDocument& report) {
  Table table{.headings = {"Joint", "Run", "RMSE", "Command as\nprediction", "Tracking\nerror, RMS",
                           "Peak load", "RMS load", "Least\nmargin", "Hottest\nwinding", "Verdict"},
              .textColumns = 2};
  for (const RankedJoint& ranked : chapter.joints) {
    for (const std::size_t run : chapter.byAge()) {
      const std::vector<JointSummary>& joints = chapter.summaries[run];
      if (const auto own = std::ranges::find(joints, chapter.joint(ranked).name, &JointSummary::joint);
          own != joints.end()) {
        table.rows.push_back(overviewRowOf(*own, chapter.inputs[run]->resolved.joints[own - joints.begin()],
                                           chapter.runs[run].record));
      }
    }
  }
  report.add(Style::Section, "All joints, the worst first");
  report.add(withoutEmptyColumns(table));
  std::vector<std::string> names;
  std::ranges::transform(chapter.records(), std::back_inserter(names), runName);
  report.add(Style::Quiet,
             toQt("Runs: " + join(names, "; ") +
                  ". A load is the motor's torque or force at the joint, and the margin is what is left of "
                  "its stall value at the worst instant."));
}

void addScores(const Chapter& chapter, ReportDocument& appendix) {
  const std::vector<RunRecord> records = chapter.records();
  std::vector<std::string> recordings;
  for (const RunRecord& run : records) {
    for (const Score& score : run.outcome.scores) {
      addUnique(recordings, {score.recording + (score.synthetic ? " (synthetic)" : "") +
                             (score.shift != 0 ? ", shifted by " + formatQuantity(score.shift, "s") : "")});
    }
  }
  if (!recordings.empty()) {
    appendix.add(Style::Section, toQt("Prediction error in " + chapter.name));
    appendix.add(scoreTable(records));
    appendix.add(
        Style::Quiet,
        "Scored against " + toQt(join(recordings, "; ")) +
            ". “Command as prediction” is the RMSE of the command, or of zero if that quantity is not "
            "commanded. Coverage is the fraction of the run, or of its window, for which the "
            "recording has data.");
  }
}

}  // namespace twinbench
