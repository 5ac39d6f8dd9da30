#include <QJsonDocument>
#include <QJsonValue>
#include <cmath>
#include "app/workflow/experiment/edits.h"
#include "app/workflow/project/project_items.h"
#include "app/workflow/provenance.h"
#include "app/workflow/studies/stored_studies.h"
#include "storage/project/database.h"
#include "storage/project/result_packing.h"
#include "storage/project/schema.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

namespace twinbench::test {
namespace {

using Words = std::vector<std::string>;
using Numbers = std::vector<double>;

StudyRequest sweepRequest() {
  const ExperimentBundle bundle = Rig{.duration = 0.2, .reference = steps("1")}.bundle();
  return {.kind = StudyKind::Sweep,
          .setup = {.name = "Robert'); DROP TABLE study; -- Ω",
                    .fit = {bundle},
                    .parameters = {variedParameterOf(bundle, "control.position_kp")},
                    .options = {.seed = 4'000'000'000}},
          .samples = 4};
}

/// No member has its default.
StudyResult fullResult() {
  const Chart::Series series{"Heat",      Chart::Series::Style::Recorded, {1, 2}, {-0.0}, {-unlimited},
                             {unlimited}, {std::nan(""), 5e-324}};
  return {.summary = "It is <b>hot</b>.",
          .tables = {{"Extremes", {{"Name", "Unit", "Value"}, {{{"θ", "", "1"}, Table::Tone::Caution}}, 2}}},
          .charts = {{Chart::Kind::HeatMap, "Map", "x [s]", "y [m]", true, {"a", "b"}, {series}}},
          .data = {{{"a", "b"}, std::nan("")}, {{"met"}, true}, {{"why"}, std::string("a\0b", 3)}},
          .warnings = {Finding::error("no-fit", "hinge", "One sample failed.")},
          .succeeded = false,
          .proposal = {{"hinge", "control.position_kp", 0.1}},
          .rows = "sample,kp\n0,1\n"};
}

void checkChart(const Chart& chart) {
  QVERIFY(chart.kind == Chart::Kind::HeatMap && chart.isLogarithmic);
  QCOMPARE((Words{chart.title, chart.xLabel, chart.yLabel}), (Words{"Map", "x [s]", "y [m]"}));
  QCOMPARE(chart.categories, (Words{"a", "b"}));
  const Chart::Series& series = chart.series.at(0);
  QVERIFY(series.name == "Heat" && series.style == Chart::Series::Style::Recorded);
  QVERIFY(series.x == (Numbers{1, 2}) && std::signbit(series.y.at(0)));
  QVERIFY(series.low == Numbers{-unlimited} && series.high == Numbers{unlimited});
  QVERIFY(std::isnan(series.cells.at(0)) && series.cells.at(1) == 5e-324);
}

void checkFullResult(const Project& project, std::int64_t id, int format = 6) {
  StudyResult wanted = fullResult();
  if (format < 6) {
    wanted.warnings = {{"unclassified", Severity::Warning, "", wanted.warnings[0].text}};
  }
  const StudyResult result = project.studyResult(id);
  QVERIFY(result.summary == wanted.summary && result.warnings == wanted.warnings && !result.succeeded);
  const auto& [title, table] = result.tables.at(0);
  QVERIFY(title == "Extremes" && table.textColumns == 2 && table.headings.at(2) == "Value");
  QVERIFY(table.rows == wanted.tables[0].table.rows);
  checkChart(result.charts.at(0));
  QVERIFY(std::isnan(result.numberAt({"a", "b"})));
  QVERIFY(result.data.at(1).value == wanted.data[1].value && result.data.at(2).value == wanted.data[2].value);
  const Override& change = result.proposal.at(0);
  QVERIFY(change.joint == "hinge" && change.path == "control.position_kp" && change.value == 0.1);
  QCOMPARE(project.studyRows(id), wanted.rows);
}

}  // namespace

class StoredStudiesTest : public QObject {
  Q_OBJECT

 private slots:
  void aStudyComesBackWhole() {
    const Scratch scratch;
    const StudyRequest request = sweepRequest();
    Project writer(scratch.path("p"), Project::Open::OrCreate);
    QCOMPARE(storeStudy(writer, request, fullResult()), 1);

    const Project project(scratch.path("p"), Project::Open::Existing);
    checkFullResult(project, 1);
    const StoredStudy study = loadStoredStudy(project, 1);
    QCOMPARE(nameOf(study.record), "S1 Sweep");
    QCOMPARE(study.record.name, request.setup.name);
    QCOMPARE(study.record.provenance, currentProvenance(4'000'000'000));
    QCOMPARE(study.record.settings, settingsOf(request));
    QCOMPARE(study.record.fingerprint, fingerprintOf(request));
    QCOMPARE(readExperiment(study.inputs.at(0)).snapshot().hash(), request.setup.fit[0].snapshot().hash());
    QCOMPARE(project.items(FileRole::Experiment).size(), 1);
    CHECK_CONTAINS(messageOf([&] { return project.studyResult(2); }), "holds no study S2");
  }

  void onlyAnotherRequestOrResultIsStoredAgain() {
    const Scratch scratch;
    Project project(scratch.path("p"), Project::Open::OrCreate);
    StudyRequest request = sweepRequest();
    StudyResult result = fullResult();
    QCOMPARE(storeStudy(project, request, result), 1);
    QCOMPARE(storeStudy(project, request, result), 1);
    result.rows += "1,2\n";
    QCOMPARE(storeStudy(project, request, result), 2);
    request.samples = 5;
    QCOMPARE(storeStudy(project, request, result), 3);
  }

  void aStudyFollowsANewNameAndGoesStaleWithAnEdit() {
    const Scratch scratch;
    Project project(scratch.path("p"), Project::Open::OrCreate);
    const StudyRequest request = sweepRequest();
    storeStudy(project, request, fullResult());
    renameItem(project, FileRole::Experiment, request.setup.fit[0].spec.name, "Renamed");
    QVERIFY(isStudyOf(project.study(1), "Renamed") && !loadStoredStudy(project, 1).isStale);
    ExperimentBundle edited = listedExperiment(project, "Renamed");
    applyAssignment(edited, "control.position_kp=3");
    project.saveExperiment(edited.snapshot());
    QVERIFY(loadStoredStudy(project, 1).isStale);
  }

  void aDamagedResultSpoilsOnlyItself() {
    const Scratch scratch;
    Project project(scratch.path("p"), Project::Open::OrCreate);
    storeStudy(project, sweepRequest(), fullResult());
    Database database(scratch.path("p"), false, migrations());
    QVERIFY_THROWS_EXCEPTION(SQLite::Exception, database.execute("UPDATE study SET name = 'other'"));
    database.execute("INSERT OR REPLACE INTO study_result VALUES (1, x'00', x'00')");
    QCOMPARE(project.studies().at(0).summary, fullResult().summary);
    CHECK_CONTAINS(messageOf([&] { return project.studyResult(1); }), "is damaged");
    CHECK_CONTAINS(messageOf([&] { return project.studyRows(1); }), "is damaged");

    const std::string packed = packResult(fullResult());
    for (std::size_t size = 0; size < packed.size(); ++size) {
      CHECK_CONTAINS(messageOf([&] { return unpackResult(packed.substr(0, size)); }), "is damaged");
    }
  }

  void theCommandLineListsShowsAndExports() {
    const Scratch scratch;
    const std::string path = scratch.path("p");
    Project project(path, Project::Open::OrCreate);
    storeStudy(project, sweepRequest(), fullResult());
    storeStudy(project, {.kind = StudyKind::Convergence, .setup = {.fit = sweepRequest().setup.fit}}, {});
    const auto cli = [&](std::vector<std::string> words) {
      words.insert(words.begin(), cliProgram);
      words.insert(words.end(), {"--project", path});
      return runProgram(words, scratch.path());
    };
    CHECK_CONTAINS(cli({"list", "studies"}).output, "S2 Numerical check");
    CHECK_CONTAINS(cli({"show", "S1", "--csv", "rows.csv"}).output, "It is <b>hot</b>.");
    QCOMPARE(contentsOf(scratch.path("rows.csv")), fullResult().rows);
    const QJsonDocument shown = QJsonDocument::fromJson(cli({"show", "s1", "--json"}).output.c_str());
    QCOMPARE(shown["study"]["kind"], "sweep");
    QCOMPARE(shown["provenance"]["files"][0]["role"], "experiment");
    QCOMPARE(shown["stale"], false);
    CHECK_CONTAINS(cli({"show", "S2", "--csv", "none.csv"}).errors, "has no rows");
    CHECK_CONTAINS(cli({"show", "S1", "--mat", "rows.mat"}).errors, "--csv writes");
    CHECK_CONTAINS(cli({"show", "Sweep"}).errors, "is not a study's number");
  }

  /// The fixture stands for what users have stored. It is never written again.
  void formatVersion5OpensWhole() {
    Scratch scratch;
    const Project project(scratch.write("p", contentsOf(sourcePath("tests/fixtures/version-5.twinbench"))),
                          Project::Open::Existing);
    checkFullResult(project, 1, 5);
    const StoredStudy study = loadStoredStudy(project, 1);
    QVERIFY(isStudyOf(study.record, "Renamed") && !study.isStale);
    QCOMPARE(study.record.provenance.seed, 4'000'000'000);
    QCOMPARE(readExperiment(study.inputs.at(0)).snapshot().hash(), study.record.experiments.at(0).snapshot);
  }

  void formatVersion6OpensWhole() {
    Scratch scratch;
    const Project project(scratch.write("p", contentsOf(sourcePath("tests/fixtures/version-6.twinbench"))),
                          Project::Open::Existing);
    const RunOutcome run = project.run(1).outcome;
    const Finding* error = firstError(run.warnings);
    QVERIFY(error != nullptr && error->code == "too-little-data" &&
            error->subject == "RMSE of hinge.position");
    CHECK_NEAR(run.scores.at(0).coverage.value(), 0.26, 1e-9);  // 26 samples of 10 ms each, in 1 s.
    QVERIFY(run.checks.at(0).failed() && !run.checks.at(1).applies);
    const JointFigures& figures = run.figures->joints.at(0);
    QCOMPARE(merged(figures.slices).ticks, 10'001.0);
    QCOMPARE(figures.steps.at(0).steps.at(0).target, 0.5);
    QCOMPARE(project.studyResult(1).warnings.at(0).code, "low-coverage");
    QCOMPARE(readExperiment(project.snapshot(project.run(1).snapshot)).spec.accepted, Words{"wrong-scale"});
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::StoredStudiesTest)
#include "studies_test.moc"
