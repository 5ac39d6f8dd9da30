#include <cmath>
#include <numeric>
#include "app/workflow/identify/identified_draws.h"
#include "app/workflow/identify/identified_sets.h"
#include "app/workflow/runs/synthetic.h"
#include "app/workflow/studies/sweep_rows.h"
#include "core/base/statistics.h"
#include "core/metrics/tolerances.h"
#include "core/study/explore/sweep.h"
#include "storage/resolve/resolve.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

namespace twinbench::test {
namespace {

const VariedParameter mass{.path = "body.link.mass", .low = 1, .high = 3, .unit = "kg"};
const VariedParameter arm{.path = "body.link.com_z", .low = -0.15, .high = -0.1, .unit = "m"};
const VariedParameter stiffness{.path = "control.stiffness", .low = 50, .high = 150};

/// A link that is held level. In the window "late" it is at rest, and its torque is its weight's moment, to
/// 0.1 %.
Rig level(const std::string& more = "") {
  return {.model = linkModel(),
          .duration = 0.6,
          .reference = steps("'90 deg'"),
          .parameters =
              "control.mode = 'impedance'\ncontrol.stiffness = 100\ncontrol.damping = 4\nfriction.coulomb = "
              "0\nsensor.motor_bits = 0\nsensor.output_bits = 0",
          .joint = "initial_position = '90 deg'",
          .simulation = "[[window]]\nname = 'late'\nfrom = 0.5\nto = 0.6\n" + more};
}

StudyRequest requestOf(StudyKind kind, const std::string& method, std::size_t samples,
                       const std::vector<VariedParameter>& parameters, const Rig& rig = level()) {
  return {.kind = kind,
          .setup = {.fit = {rig.bundle()}, .parameters = parameters},
          .outputs = {"rms:torque@late"},
          .method = method,
          .samples = samples};
}

std::vector<double> columnOf(const Responder::Rows& rows, std::size_t column) {
  std::vector<double> values(rows.size());
  std::transform(rows.begin(), rows.end(), values.begin(),
                 [&](const std::vector<double>& row) { return row[column]; });
  return values;
}

struct Interruption {};

}  // namespace

class StudiesTest : public QObject {
  Q_OBJECT

 private slots:
  void localSensitivitiesAreTheExponents() {
    StudyRequest request = requestOf(StudyKind::Sensitivity, "local", 0, {mass, arm, stiffness});
    request.outputs = {"tracking@late"};  // m·g·l/k
    const StudyResult result = runStudy(request);
    CHECK_NEAR(result.numberAt({"value"}), linkMoment / 100, 1e-4);
    CHECK_NEAR(result.numberAt({"indices", mass.path, "normalised"}), 1, 0.01);
    CHECK_NEAR(result.numberAt({"indices", arm.path, "normalised"}), 1, 0.01);
    CHECK_NEAR(result.numberAt({"indices", stiffness.path, "normalised"}), -1, 0.01);
  }

  void globalIndicesAreThoseOfAProduct() {
    // For m·l, the parts of the variance are the squared coefficients of variation, and their product.
    const double ofMass = 4.0 / 12 / 4;
    const double ofArm = 0.05 * 0.05 / 12 / (0.125 * 0.125);
    const StudyResult sobol =
        runStudy(requestOf(StudyKind::Sensitivity, "sobol", 128, {mass, arm, stiffness}));
    CHECK_NEAR(sobol.numberAt({"indices", mass.path, "first"}), ofMass / (ofMass + ofArm + ofMass * ofArm),
               0.03);
    CHECK_NEAR(sobol.numberAt({"indices", stiffness.path, "total"}), 0, 1e-3);
    const StudyResult morris = runStudy(requestOf(StudyKind::Sensitivity, "morris", 4, {mass}));
    CHECK_NEAR(morris.numberAt({"indices", mass.path, "mu_star"}), 2 * gravity * 0.13, 0.02);
  }

  void aToleranceHasItsChanceAndTheBandItsWidth() {
    // The steady error, m·g·l/k, is within the bound for masses up to 2.5 kg.
    Rig rig = level("[[tolerance]]\nmetric = 'max'\nof = 'hinge.position'\nwindow = 'late'\nmax = " +
                    std::to_string(2.5 * gravity * 0.13 / 100));
    rig.joint += "\nmeasured = { file = 'level.csv', position = 'q' }";
    rig.files["level.csv"] = "t,q\n0,1.5707963\n0.55,1.5707963\n0.6,1.5707963\n";
    const StudyResult result = runStudy(requestOf(StudyKind::Uncertainty, "uniform", 400, {mass}, rig));
    const double perKilogram = gravity * 0.13;
    CHECK_NEAR(result.numberAt({"outputs", "rms:torque@late", "mean"}), 2 * perKilogram, 0.1);
    CHECK_NEAR(result.numberAt({"outputs", "rms:torque@late", "deviation"}), perKilogram / std::sqrt(3),
               0.05);
    const auto chance = std::find_if(result.data.begin(), result.data.end(),
                                     [](const auto& each) { return each.keys.back() == "chance"; });
    CHECK_NEAR(result.numberAt(chance->keys), 0.75, 0.06);
    const Chart::Series& band = result.charts.at(1).series.back();
    CHECK_NEAR(band.high.back() - band.low.back(), 0.95 * 2 * perKilogram, 0.08);

    const StudyResult normal = runStudy(requestOf(StudyKind::Uncertainty, "normal", 400, {mass}));
    CHECK_NEAR(normal.numberAt({"outputs", "rms:torque@late", "deviation"}), perKilogram / 1.96, 0.06);
  }

  void drawsFromAnIdentificationKeepItsCorrelations() {
    const Scratch scratch;
    Rig rig{.model = linkModel(),
            .reference = steps("0.6, -0.3, 0.9, 0.1", 0.25),
            .joint = "initial_position = 0\n"};
    writeSyntheticRecording(rig.bundle(), {.noise = {{2e-4, 0, 0}}}, scratch.path("log.csv"));
    rig.joint += "measured = { file = 'log.csv', position = 'hinge.position' }";
    rig.files["log.csv"] = scratch.read("log.csv");
    StudyRequest request{.kind = StudyKind::Uncertainty, .setup = {.fit = {rig.bundle()}}, .samples = 40};
    CHECK_CONTAINS(messageOf([&] { return runStudy(request); }),
                   "no parameter set that comes from an identification");

    const StudySetup study{.fit = {rig.bundle()},
                           .parameters = {{.path = "motor.inertia", .low = 4e-4, .high = 12e-4},
                                          {.path = "body.link.inertia_y", .low = 0.01, .high = 0.02}},
                           .options = {.compares = false}};
    ExperimentBundle& bundle = request.setup.fit.front();
    useIdentification(bundle, study, runIdentification(study));
    bundle = readExperiment(bundle.snapshot());
    // Only the sum of the two is known. Independent draws would spread it by 0.004 kg·m².
    const Draws draws = drawIdentified(bundle, resolve(bundle), 300, 0);
    std::vector<double> sums(draws.rows.size());
    std::transform(draws.rows.begin(), draws.rows.end(), sums.begin(),
                   [](const auto& row) { return 25 * row[0] + row[1]; });
    CHECK_NEAR(meanOf(sums), pulse::rotorInertia + 0.015, 3e-4);
    CHECK_NEAR(deviationOf(sums), 0, 3e-4);
    QVERIFY(deviationOf(columnOf(draws.rows, 1)) > 2e-3);
    CHECK_NEAR(runStudy(request).numberAt({"outputs", "rmse:position", "median"}), 2e-4, 1e-4);
  }

  void aCoarseStepIsFoundOut() {
    // A spring rings freely at 300 rad/s.
    Rig rig{.model = flangeModel("stiffness='180'"),
            .actuator = "ideal.toml",
            .duration = 0.03,
            .joint = "initial_position = 1",
            .files = {{"ideal.toml", "kind = 'ideal-pd'\ncontrol.stiffness = 0\ncontrol.damping = 0"}}};
    StudyRequest request{.kind = StudyKind::Convergence, .setup = {.fit = {rig.bundle()}}};
    const StudyResult coarse = runStudy(request);
    QVERIFY(!coarse.succeeded);
    CHECK_CONTAINS(coarse.summary, "Set simulation.step lower");
    // Euler's error is in proportion to the step, so the ratio is (1/2 − 1/4)/(1 − 1/4).
    CHECK_NEAR(coarse.numberAt({"changes", "hinge.position", "change_at_half"}) /
                   coarse.numberAt({"changes", "hinge.position", "change"}),
               1.0 / 3, 0.03);
    rig.simulation = "step = 1e-5";
    request.setup.fit = {rig.bundle()};
    request.outputs = {"peak:velocity"};
    QVERIFY(runStudy(request).succeeded);
  }

  void convergenceSaysWhatALongStepCosts() {
    Rig rig{.model = linkModel(), .reference = steps("0, 1", 0.2), .simulation = "record_rate = 500"};
    const Result fine = rig.run();
    rig.simulation += "\nstep = 2e-3";
    const Result coarse = rig.run();
    const StudyResult result = runStudy({.kind = StudyKind::Convergence, .setup = {.fit = {rig.bundle()}}});
    QCOMPARE(result.numberAt({"finest_step"}), 1e-4);
    const double shift =
        predictionError(coarse["hinge.position"], {fine.trace.time(), fine["hinge.position"]}, {}).rmse;
    CHECK_NEAR(result.numberAt({"changes", "hinge.position", "change"}), shift, 0.02 * shift);
    CHECK_CONTAINS(result.summary, "20 times fewer steps, and that costs up to");
  }

  void aGridHasEachCombinationAndItsHeatMap() {
    const StudyResult result = runStudy(requestOf(StudyKind::Sweep, "grid", 10, {mass, arm}));
    QCOMPARE(result.numberAt({"samples"}), 9.0);
    CHECK_CONTAINS(result.warnings.at(0).text, "3 levels");
    const Chart::Series& map = result.charts.at(0).series.at(0);
    for (std::size_t cell = 0; cell < 9; ++cell) {
      CHECK_NEAR(map.cells.at(cell), -gravity * map.x.at(cell % 3) * map.y.at(cell / 3), 0.02);
    }
    QCOMPARE(result.numberAt({"outputs", "rms:torque@late", "most", "at", mass.path}), 3.0);
  }

  void aSweepResumesAndKeepsItsFailures() {
    Scratch scratch;
    std::vector<VariedParameter> moments;  // Many of these are impossible.
    for (const char* axis : {"x", "y", "z"}) {
      moments.push_back({.path = std::string("body.link.inertia_") + axis, .low = 0.005, .high = 0.04});
    }
    StudyRequest request = requestOf(StudyKind::Sweep, "", 40, moments);
    request.setup.options.threads = 1;
    request.samples = 10 * responderOf(withDefaults(request)).rowsAtOnce();
    const StudyResult whole = runStudy(request);
    QVERIFY(whole.numberAt({"failed"}) > 0 && whole.numberAt({"failed"}) < whole.numberAt({"samples"}));
    CHECK_CONTAINS(whole.rows, ",,failed,\"body.link.inertia: no solid");

    request.journal = scratch.path("journal");
    const auto interrupt = [&] {
      QVERIFY_THROWS_EXCEPTION(Interruption, runStudy(request, [](double done) {
                                 if (done >= 0.5) {
                                   throw Interruption();
                                 }
                               }));
    };
    const auto batchesOf = [&](const StudyRequest& asked, const std::string& rows) {
      int batches = 0;
      return runStudy(asked, [&](double /*done*/) { ++batches; }).rows == rows ? batches : -1;
    };
    interrupt();
    const std::string kept = scratch.read("journal");
    scratch.write("journal", kept.substr(0, kept.size() - 9));  // As a kill leaves it.
    QCOMPARE(batchesOf(request, whole.rows), 6);                // Half of the ten, and one sample more.
    QVERIFY(scratch.names().empty());

    // The rows of another experiment are not taken up.
    interrupt();
    request.setup.fit.front().spec.description = "changed";
    QCOMPARE(batchesOf(request, whole.rows), 10);
  }

  void outputsInLanesAreThoseOfSingleRuns() {
    StudyRequest request = loadRequest(StudyKind::Sweep, sourcePath("projects/pendulum/design.toml"));
    request.outputs = {"overshoot", "settling@180° steps", "peak:current_q",
                       "tracking",  "rms_margin",          "rmse"};
    Responder responder = responderOf(withDefaults(request));
    const Responder::Rows rows = SweepPlan(responder.parameters, false, 11, 0).values();
    std::vector<std::vector<double>> expected(rows.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const Experiment& experiment = responder.experiments.front();
      Experiment varied = withVariant(experiment, variantOf(experiment, responder.parameters, rows[row]));
      varied.recordRate = unlimited;
      const Result run = simulate(varied, {});
      for (const Output& output : responder.outputs) {
        OutputTally tally(output);
        tally.observe(varied, run.trace);
        tally.take(varied, run.outcome);
        expected[row].push_back(tally.value());
      }
      const auto checked = [&](const char* metric, const char* window) {
        Tolerance tolerance{metric, "hinge", window};
        tolerance.max = 0.0;
        return checkTolerance(tolerance, varied, run.outcome).value;
      };
      QVERIFY(checked("overshoot", "") == expected[row][0]);
      QVERIFY(checked("settling", "180° steps") == expected[row][1]);
    }
    QVERIFY(expected[0] != expected[1]);
    for (const unsigned threads : {1, 2}) {
      responder.threads = threads;
      QVERIFY(responder.rowsAtOnce() >= std::size_t{16} * threads);  // Four without lanes.
      const std::vector<Response> responses = responder(rows);
      for (std::size_t row = 0; row < rows.size(); ++row) {
        QVERIFY(responses[row].outputs == expected[row]);
      }
    }
  }

  void aTorquesPeakAndRmsAreThoseOfItsChannelAtEveryTick() {
    StudyRequest request = loadRequest(StudyKind::Sweep, sourcePath("projects/pendulum/design.toml"));
    request.outputs = {"peak:torque", "rms:hinge.torque"};
    Responder responder = responderOf(withDefaults(request));
    Experiment& experiment = responder.experiments.front();
    experiment.recordRate = unlimited;
    const std::vector<double> torque = simulate(experiment, {})["hinge.torque"];
    const auto [least, most] = std::minmax_element(torque.begin(), torque.end());
    const double peak = std::max(*most, -*least);
    const double rms = std::sqrt(std::inner_product(torque.begin(), torque.end(), torque.begin(), 0.0) /
                                 static_cast<double>(torque.size()));
    const auto check = [&](const std::vector<double>& row, double gain) {
      const std::vector<double> outputs = responder({row}).at(0).outputs;
      CHECK_NEAR(outputs.at(0), gain * peak, 1e-6);
      CHECK_NEAR(outputs.at(1), gain * rms, 1e-6);
    };
    responder.parameters = {};
    QVERIFY(responder.prepared(experiment).recordRate < 1);  // The figures have them.
    check({}, 1);

    // A sensor reports another torque than the motor's, whether it is varied or set.
    responder.parameters = {{.joint = "hinge", .path = "sensor.torque_gain", .low = 1, .high = 3}};
    check({2}, 2);
    responder.parameters = {};
    experiment.joints.front().parameters["sensor.torque_gain"] = 3;
    check({}, 3);
  }

  void aFaultyRequestIsRefused() {
    const auto refusal = [](const std::string& output, const std::string& method = "",
                            std::size_t samples = 0) {
      StudyRequest request = requestOf(StudyKind::Sweep, method, samples, {mass, arm});
      request.outputs = {output};
      return messageOf([&] { return runStudy(request); });
    };
    CHECK_CONTAINS(refusal("overshot"), "overshoot");
    CHECK_CONTAINS(refusal("rmse"), "no experiment has a recording");
    CHECK_CONTAINS(refusal("peak:winding_temperature"), "there is no channel");
    CHECK_CONTAINS(refusal("tracking:knee"), "there is no joint");
    CHECK_CONTAINS(refusal("tracking@early"), "there is no window");
    CHECK_CONTAINS(refusal("AP"), "ISO 9283");
    CHECK_CONTAINS(refusal("tracking", "grit"), "grid");
    CHECK_CONTAINS(refusal("tracking", "grid", 3), "at least 4 samples");
    CHECK_CONTAINS(refusal("tracking", "", 2'000'000), "from 1 to 1000000");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::StudiesTest)
#include "studies_test.moc"
