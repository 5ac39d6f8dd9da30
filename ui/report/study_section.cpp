#include "ui/report/study_section.h"

#include <QApplication>
#include <algorithm>

#include "ui/document/qt_text.h"
#include "ui/figures/chart_view.h"

namespace twinbench {
namespace {

using Style = ReportDocument::Style;
using Tone = Table::Tone;

constexpr std::size_t maxRows = 60;

void addTable(const StudyResult::Section& section, std::int64_t study, ReportDocument& report) {
  Table table = section.table;
  table.rows.resize(std::min(table.rows.size(), maxRows));
  report.add(Style::Caption, toQt(section.title));
  report.blocks.emplace_back(table);
  if (const std::size_t more = section.table.rows.size() - table.rows.size(); more > 0) {
    report.add(Style::Quiet,
               QString("And %1 more rows, which twinbench-cli show S%2 gives.").arg(more).arg(study));
  }
}

int heightOf(const Chart& chart) {
  const auto rows = static_cast<int>(chart.categories.size());
  const int rowHeight = 12 + 7 * static_cast<int>(chart.series.size());
  if (chart.kind == Chart::Kind::Bars) {
    return std::min(50 + rows * rowHeight, 800);
  }
  return chart.kind == Chart::Kind::HeatMap ? 280 : 185;
}

void addChart(const Chart& chart, ReportDocument& report) {
  XyPlot plot;
  plot.setPanels({panelOf(chart, QApplication::palette())});
  report.add(Style::Caption, toQt(chart.title));
  report.blocks.emplace_back(plot.picture({ReportDocument::width, heightOf(chart)}));
}

void addStudy(const StoredStudy& study, ReportDocument& report) {
  const StudyResult& result = study.result;
  report.add(Style::Section, toQt(nameOf(study.record)));
  report.add(Style::Body, toQt(result.summary), result.succeeded ? Tone::Plain : Tone::Bad);
  if (study.isStale) {
    report.add(Style::Body, "Stale, since its experiment has changed.", Tone::Caution);
  }
  for (const std::string& warning : linesOf(result.warnings)) {
    report.add(Style::Bullet, toQt(warning));
  }
  for (const StudyResult::Section& section : result.tables) {
    if (!section.table.rows.empty()) {
      addTable(section, study.record.id, report);
    }
  }
  for (const Chart& chart : result.charts) {
    addChart(chart, report);
  }
  report.add(Style::Quiet, toQt("Made on " + study.record.created + " by Twinbench " +
                                study.record.provenance.programVersion +
                                ". The study's settings and files are under Provenance."));
}

}  // namespace

void addStudies(const Chapter& chapter, ReportDocument& report, Warnings& /*warnings*/) {
  for (const StoredStudy& study : chapter.studies) {
    addStudy(study, report);
  }
}

}  // namespace twinbench
