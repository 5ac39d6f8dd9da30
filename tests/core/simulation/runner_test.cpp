#include <random>

#include "core/analysis/difference.h"
#include "core/base/text.h"
#include "core/simulation/run_control.h"
#include "core/simulation/runner.h"
#include "core/simulation/simulation.h"
#include "storage/resolve/resolve.h"
#include "tests/support/allocations.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"

namespace twinbench::test {
namespace {

Rig stepping() {
  return {.model = linkModel(), .duration = 0.5, .reference = steps("1, -1", 0.25)};
}

}  // namespace

class RunnerTest : public QObject {
  Q_OBJECT

 private slots:
  void slicingChangesNoBit() {
    const Experiment experiment = resolve(stepping().bundle());
    Simulation simulation(experiment);
    std::mt19937 generator(7);
    Trace trace;
    while (!simulation.finished()) {
      simulation.advance(std::uniform_int_distribution(1, 300)(generator));
      trace.append(simulation.recorder().takeChunk());
    }
    QVERIFY(compareTraces(stepping().run().trace, trace).identical);
  }

  void aTickAllocatesNothing() {
    Rig rig = stepping();
    rig.joint = R"(measured = { file = "log.csv", position = "q" })";
    rig.files = {{"log.csv", "time,q\n0,0\n0.1,0\n0.2,0\n0.3,0\n"}};
    for (const EngineKind engine :
         {EngineKind::Exact, EngineKind::SingleJoint, EngineKind::MultiRate, EngineKind::SubStep}) {
      rig.model = linkModel("range='-20 20'");
      const Experiment experiment = resolve(rig.bundle());
      const auto allocationsIn = [&](std::int64_t ticks, bool gathers = false) {
        Simulation simulation(experiment, engine, VectorPath::Widest, {.figures = gathers});
        return countAllocations([&] { simulation.advance(ticks); });
      };
      QVERIFY(allocationsIn(2) > 0);  // Room for the samples, which shows that the count works.
      QCOMPARE(allocationsIn(5000), allocationsIn(2));
      // The first figures make room for a step, and measuring one at its end allocates too.
      QCOMPARE(allocationsIn(2400, true), allocationsIn(200, true));
    }
  }

  void onlyTheChosenChannelsAreRecorded() {
    Rig rig = stepping();
    rig.simulation = "channels = ['torque', 'hinge.current_q']";
    const Result run = rig.run();
    QCOMPARE(namesOf(run.trace.channels),
             (std::vector<std::string>{"time", "hinge.torque", "hinge.current_q"}));
    QCOMPARE(run["hinge.torque"], stepping().run()["hinge.torque"]);
    QCOMPARE(readExperiment(rig.bundle().snapshot()).spec.simulation.channels.size(), 2);
    rig.simulation = "channels = ['torgue']";
    CHECK_CONTAINS(messageOf([&] { return rig.run(); }), "Did you mean \"torque\"?");
  }

  void aLiveEditIsLoggedAndReplays() {
    const Experiment experiment = resolve(stepping().bundle());
    RunControl control;
    Trace edited;
    bool sent = false;
    const auto editOnce = [&](const Trace& /*chunk*/, const RunProgress& /*progress*/) {
      if (!std::exchange(sent, true)) {
        control.edit("hinge", "control.position_kp", 3);
        control.edit("hinge", "friction.coulomb", 1);
      }
    };
    const RunOutcome outcome =
        runExperiment(experiment, {.control = &control, .trace = &edited, .onChunk = editOnce});
    QCOMPARE(outcome.edits.size(), 2);
    QVERIFY(outcome.edits[0].tick > 0);
    QVERIFY(compareTraces(stepping().run().trace, edited).largest > 0.1);
    Trace replayed;
    QCOMPARE(runExperiment(experiment, {.replay = outcome.edits, .trace = &replayed}).edits, outcome.edits);
    QVERIFY(compareTraces(edited, replayed).identical);
  }

  void anEditAtTheStartEqualsAnOverride() {
    Trace edited;
    runExperiment(resolve(stepping().bundle()),
                  {.replay = {{0, 0, "hinge", "friction.coulomb", 1}}, .trace = &edited});
    Rig overridden = stepping();
    overridden.parameters = "friction.coulomb = 1";
    QVERIFY(compareTraces(overridden.run().trace, edited).identical);
  }

  void theGearCannotChangeInARun() {
    const Experiment experiment = resolve(stepping().bundle());
    CHECK_CONTAINS(messageOf([&] { Simulation(experiment).edit("hinge", "gear.ratio", 2); }), "during a run");
  }

  void aPausedRunCanBeCancelled() {
    RunControl control;
    control.setPaused(true);
    control.cancel();
    QCOMPARE(runExperiment(resolve(stepping().bundle()), {.control = &control}).status, RunStatus::Cancelled);
  }

  void aTraceThatCannotFitIsRefused() {
    CHECK_CONTAINS(messageOf([] { return Rig{.duration = 1e5}.run(); }), "lower simulation.record_rate");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::RunnerTest)
#include "runner_test.moc"
