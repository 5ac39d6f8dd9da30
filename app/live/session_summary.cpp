#include "app/live/session_summary.h"

#include <fmt/chrono.h>

#include "app/workflow/provenance.h"
#include "app/workflow/storing.h"
#include "storage/project/study_record.h"

namespace twinbench {

void addSpreads(const std::vector<NamedSpread>& spreads, StudyResult& result) {
  Table table{{"", "Mean", "Deviation", "99 % within", "Worst"}};
  for (const auto& [key, name, spread] : spreads) {
    if (spread->count() == 0) {
      continue;
    }
    Table::Row& row = table.rows.emplace_back(Table::Row{{name}});
    for (const auto& [figure, value] : {std::pair{"mean", spread->mean()},
                                        {"deviation", spread->deviation()},
                                        {"p99", spread->quantile(0.99)},
                                        {"max", spread->max()}}) {
      row.cells.push_back(fmt::format("{:.3f} ms", 1e3 * value));
      result.data.push_back({{key, figure}, value});
    }
  }
  if (!table.rows.empty()) {
    result.tables.push_back({"Timing", table});
  }
}

void addSpreadChart(const std::vector<NamedSpread>& spreads, StudyResult& result) {
  Chart chart{
      .title = "Timing", .xLabel = "Time [ms]", .yLabel = "Cumulative fraction [%]", .isLogarithmic = true};
  for (const NamedSpread& each : spreads) {
    if (each.spread->max() > 0) {
      Chart::Series& series = chart.series.emplace_back(Chart::Series{each.name});
      for (int step = 1; step <= 200; ++step) {
        series.x.push_back(1e3 * each.spread->quantile(step / 200.0));
        series.y.push_back(step / 2.0);
      }
    }
  }
  if (!chart.series.empty()) {
    result.charts.push_back(chart);
  }
}

void addCounts(const Mailbox& mailbox, std::vector<NamedCount> counts, StudyResult& result) {
  constexpr std::array<const char*, Refusal::names.size()> causes{
      "malformed", "oversized", "not finite", "out of sequence", "not signed", "replayed"};
  counts.insert(counts.begin(), {"messages", "Messages", mailbox.accepted(), false});
  for (std::size_t cause = 0; cause < causes.size(); ++cause) {
    counts.push_back({std::string(Refusal::names[cause]), fmt::format("Dropped as {}", causes[cause]),
                      mailbox.dropped()[cause]});
  }
  Table table{{"", "Count"}};
  for (const NamedCount& each : counts) {
    result.data.push_back({{each.key}, static_cast<double>(each.count)});
    if (each.count > 0 || !each.isFault) {
      table.rows.push_back({{each.name, std::to_string(each.count)},
                            each.isFault ? Table::Tone::Caution : Table::Tone::Plain});
    }
  }
  result.tables.push_back({"Counts", table});
}

std::string sessionName(const ExperimentBundle& bundle, std::string_view word) {
  return fmt::format("{}, {} {:%Y-%m-%d %H.%M.%S}", bundle.spec.name, word,
                     fmt::localtime(std::time(nullptr)));
}

void storeSession(std::string_view kind, const std::string& name, const ExperimentBundle& bundle,
                  const LiveOptions& options, LiveResult& result) {
  StudyResult& summary = result.summary;
  StudyRecord record{.kind = std::string(kind),
                     .name = name,
                     .provenance = currentProvenance(bundle.spec.simulation.seed),
                     .settings = writeConnection(options.connection),
                     .experiments = {{bundle.spec.name, bundle.basis}}};
  record.fingerprint = sha256(name + record.settings + summary.rows + summary.summary);
  tryToStore("The session's summary", summary.warnings, [&] {
    result.study =
        Project(options.project, Project::Open::Existing).saveStudy(record, {bundle.snapshot()}, summary);
  });
}

}  // namespace twinbench
