#include <fmt/core.h>

#include <random>

#include "app/workflow/project/project_items.h"
#include "app/workflow/runs/runs.h"
#include "core/actuator/identification_record.h"
#include "core/base/text.h"
#include "core/platform/platform_pose.h"
#include "storage/experiment/design_file.h"
#include "storage/recording/text/json_reader.h"
#include "storage/resolve/resolve.h"
#include "tests/app/live/shadowed_rig.h"
#include "tests/support/checks.h"
#include "tests/support/scratch.h"

namespace twinbench::test {
namespace {

double largestOf(const LiveResult& result) {
  return result.summary.numberAt({"residuals", "hinge.position", "max"});
}

}  // namespace

class ShadowTest : public QObject {
  Q_OBJECT

 private slots:
  void anUnchangedRigLeavesNoResidualWhateverItsClockAndTheNetwork() {
    const Result run = hardware(swing());
    std::mt19937 generator(3);
    ScriptedWire wire;
    wire.control.armed = true;
    for (std::size_t i = 0; i < run.trace.size(); ++i) {
      // Its own keys and units, an epoch in ns, a wrapped angle, and two messages for each instant.
      const auto stamp = 1'766'700'000'000'000'000 + static_cast<std::int64_t>(i) * 10'000'000;
      const double angle = std::fmod(360 - run["hinge.position"][i] * 180 / std::numbers::pi + 1e-9, 360);
      for (const std::string& values :
           {fmt::format(R"("cmd": [7, {}])", run["hinge.reference_position"][i]),
            fmt::format(R"("drive": {{"angle [deg]": {}, "state": "ok"}})", angle)}) {
        wire.add(50.3 + run.trace.time()[i] + static_cast<double>(generator() % 40) * 1e-3,
                 fmt::format(R"({{"ts": {}, {}}})", stamp, values));
      }
    }
    const LiveResult result =
        follow(wire, swing().bundle(),
               "[[joint]]\nname = 'hinge'\nreference.position = 'cmd[1]'\nband.position = 1e-6\n"
               "measured.position = { channel = 'drive/angle', scale = -1, unwrap = true }");
    CHECK_NEAR(largestOf(result), 0, 1e-4);
    CHECK_CONTAINS(wire.told(Kind::Note), "stamps are in ns");
    CHECK_NEAR(result.summary.numberAt({"duration"}), 4, 1e-9);
    QVERIFY(result.summary.numberAt({"reordered"}) > 100);
    QCOMPARE(result.summary.numberAt({"late"}) + result.summary.numberAt({"gaps"}), 0.0);
    CHECK_NEAR(result.summary.numberAt({"delay", "mean"}), 0.0195, 0.002);
  }

  void aPayloadRaisesTheAlarmAndStopsOnlyAnArmedRig() {
    const Result run = hardware(swing(), 3);
    for (const bool armed : {false, true}) {
      ScriptedWire wire;
      wire.control.armed = armed;
      stream(wire, run);
      const LiveResult result =
          follow(wire, swing().bundle(), std::string(watching) + "shadow.stop_port = 6000");
      QVERIFY(!result.summary.succeeded);
      CHECK_NEAR(result.summary.numberAt({"first_alarm"}), 3.125, 0.025);
      CHECK_CONTAINS(wire.told(Kind::Alarm), "hinge.torque is");
      QCOMPARE(wire.sent.size() > 5, armed);  // Again and again, since one may be lost.
      QCOMPARE(wire.sent.empty(), !armed);
      if (armed) {
        QVERIFY(wire.sent[0].json()["stop"].toBool() && wire.sent[0].to.port == 6000);
        CHECK_NEAR(wire.sent[0].time, result.summary.numberAt({"first_alarm"}) + 0.05, 0.01);
      }
    }
  }

  void aSpikeIsNoAlarm() {
    Result run = hardware(swing());
    for (Channel& channel : run.trace.channels) {
      for (std::size_t i = 100; channel.name == "hinge.torque" && i < 400; i += 20) {
        std::fill_n(channel.values.begin() + static_cast<std::ptrdiff_t>(i), 8, 50.0);
      }
    }
    ScriptedWire wire;
    stream(wire, run);
    const LiveResult result = follow(wire, swing().bundle(), watching);
    QVERIFY(result.summary.succeeded && result.summary.numberAt({"residuals", "hinge.torque", "max"}) > 40);
    CHECK_NEAR(largestOf(result), 0, 0);
  }

  void lossesWithinTheTimeoutAreGapsAndNoAlarms() {
    const Result run = hardware(swing(9));
    std::mt19937 generator(5);
    ScriptedWire wire;
    double lost = 0;
    for (std::size_t i = 0; i < run.trace.size(); ++i) {
      const bool isLost =
          (i > 10 && i < 890 && generator() % 20 == 0) || (i > 200 && i < 250) || (i > 400 && i < 700);
      if (isLost) {
        ++lost;
      } else {
        wire.add(run.trace.time()[i], telemetry(run, i, run.trace.time()[i]));
      }
    }
    const LiveResult result =
        follow(wire, swing().bundle(),
               "shadow.timeout = 5\njoint = [{ name = 'hinge', band = { position = 0.02 } }]");
    QCOMPARE(wire.told(Kind::Alarm), "");
    QCOMPARE(result.summary.numberAt({"lost"}), lost);
    CHECK_CONTAINS(wire.told(Kind::Gap), "gets 0.5 s to settle");
    CHECK_CONTAINS(wire.told(Kind::Gap), "starts again from the rig's state");
    const std::vector<double>& shown = wire.rig.find("hinge.position")->values;
    QCOMPARE(
        static_cast<double>(std::ranges::count_if(shown, [](double value) { return std::isnan(value); })),
        result.summary.numberAt({"gaps"}));
    QVERIFY(std::isnan(shown[wire.rig.indexAt(2.4)]) && std::ranges::is_sorted(wire.twin.time()));
  }

  void aWildStampIsDroppedAndARestartedClockGoesOn() {
    const Result run = hardware(swing());
    ScriptedWire wire;
    for (std::size_t i = 0; i < run.trace.size(); ++i) {
      const double time = run.trace.time()[i];
      wire.add(time, telemetry(run, i, i < 250 ? time + 500 : time - 2.5));
    }
    for (const double time : {0.0, 0.051, 1.001}) {
      wire.add(time, telemetry(run, 9, 4e9));
    }
    wire.add(1.5, telemetry(run, 3, 501));
    wire.add(1.6, R"({"time": 501.6, "hinge": {"position": 1e12}})");
    wire.add(1.7, R"({"hinge": {"position": 1}})");
    const LiveResult result = follow(wire, swing().bundle(), watching);
    CHECK_NEAR(largestOf(result), 0, 1e-4);
    CHECK_NEAR(result.summary.numberAt({"duration"}), 4, 1e-6);
    CHECK_CONTAINS(wire.told(Kind::Note), "clock jumped by -502.5 s");
    for (const auto& [key, count] : {std::pair{"off_clock", 3.0}, {"late", 1}, {"malformed", 1}}) {
      QCOMPARE(result.summary.numberAt({key}), count);
    }
  }

  void telemetryThatDoesNotFitIsExplained() {
    ScriptedWire wire;
    for (int i = 0; i < 300; ++i) {
      wire.add(i * 0.01, R"({"setpoint": 1, "hinge": {"position": 1, "torque [mm]": 2}})");
    }
    const std::string warnings = join(follow(wire, swing().bundle(), "").summary.warnings);
    CHECK_CONTAINS(warnings, "waits for commands for hinge");
    CHECK_CONTAINS(warnings, "\"setpoint\"");
    CHECK_CONTAINS(warnings, "that of its arrival");
    CHECK_CONTAINS(warnings, "mm");
  }

  void theStreamIsKeptInPartsThatRunAsExperiments() {
    const Scratch scratch;
    const Project project(scratch.path("p"), Project::Open::OrCreate);
    ScriptedWire wire;
    stream(wire, hardware(swing()), {"", 3.0, 3.035});
    const LiveResult result =
        follow(wire, swing().bundle(), watching,
               {.project = project.path(), .record = scratch.path("all.jsonl"), .partSize = 800});
    QCOMPARE(result.experiments.size(), 3);
    std::int64_t samples = 0;
    std::int64_t blanks = 0;
    for (const std::string& name : result.experiments) {
      const Score score = performRun(listedExperiment(project, name)).outcome.scores.at(0);
      CHECK_NEAR(score.error.rmse, 0, name == result.experiments.front() ? 1e-9 : 0.02);
      samples += score.error.samples;
      blanks += score.error.missing;
    }
    QCOMPARE(samples, result.summary.numberAt({"messages"}));
    QCOMPARE(blanks, 1);
    QCOMPARE(readJson(scratch.read("all.jsonl")).rows(), samples);
    QCOMPARE(project.studyResult(result.study).summary, result.summary.summary);
  }

  void aShadowThatComparedNothingHasFailed() {
    const Result run = hardware(swing(3));
    ScriptedWire wire;
    for (std::size_t i = 0; i < run.trace.size(); ++i) {
      wire.add(run.trace.time()[i], telemetry(run, i, 1e3 * run.trace.time()[i]));
    }
    const StudyResult summary =
        follow(wire, swing().bundle(),
               std::string(watching) + "shadow.time = { channel = 'time', unit = 's' }")
            .summary;
    QVERIFY(!summary.succeeded);
    CHECK_CONTAINS(summary.summary, "stamps do not keep time");
    QCOMPARE(summary.numberAt({"watched"}), 0.0);
    CHECK_CONTAINS(summary.warnings.back().text, "the unit of shadow.time");
  }

  void aRefitMustBeAbleToFindTheTwinsOwnValue() {
    ScriptedWire wire;
    CHECK_CONTAINS(messageOf([&] {
                     follow(wire, swing().bundle(),
                            "parameter = [{ path = 'body.link.mass', range = [3, 5] }]");
                   }),
                   "leaves out the twin's own 1.7 kg");
  }

  void driftIsProposedAndNeverApplied() {
    const std::string refit =
        std::string(watching) +
        "refit = { window = 3, every = 60 }\nparameter = [{ path = 'body.link.mass', range = [0.5, 5] }]";
    ScriptedWire same;
    stream(same, hardware(swing()));
    const LiveResult agreed = follow(same, swing().bundle(), refit, {.duration = 4});
    CHECK_NEAR(agreed.summary.numberAt({"drift", "body.link.mass", "value"}), 1.7, 0.01);
    QVERIFY(agreed.summary.proposal.empty() && agreed.proposed.empty());

    ScriptedWire heavy;
    stream(heavy, hardware(swing(), 0));
    const LiveResult drifted = follow(heavy, swing().bundle(), refit, {.duration = 4});
    CHECK_NEAR(drifted.summary.proposal.at(0).value, 2.7, 0.01);
    CHECK_NEAR(drifted.proposed.at(0).identification->bodies.at("body.link.mass"), 2.7, 0.01);
    QVERIFY(heavy.twin.find("hinge.torque")->values == same.twin.find("hinge.torque")->values);

    ScriptedWire brief;
    stream(brief, hardware(swing(2)));
    CHECK_CONTAINS(follow(brief, swing().bundle(), refit).summary.warnings.at(0).text,
                   "No refit began. Each needs 3 s");
  }

  void anOverloadIsPredictedAsFarAheadAsAsked() {
    // The link is raised slowly, and needs more than 1.5 N·m from asin(1.5 / its moment) on.
    const Rig lift{
        .model = linkModel(),
        .actuator = "ideal-pd",
        .duration = 6,
        .reference =
            "{ kind = 'segments', from = 0, segments = [{ kind = 'linear', to = 1.2, duration = 6 }] }",
        .parameters = "control.stiffness = 20\ncontrol.damping = 1",
        .simulation = "reference_rate = 1000\nrecord_rate = 1000"};
    const Result run = hardware(lift);
    const std::vector<double>& torque = run["hinge.torque"];
    const double reached =
        run.trace
            .time()[std::ranges::find_if(torque, [](double each) { return each > 1.5; }) - torque.begin()];
    CHECK_NEAR(run.at("hinge.position", reached), std::asin(1.5 / linkMoment), 0.02);
    ScriptedWire wire;
    wire.control.armed = true;
    stream(wire, run);
    const LiveResult result =
        follow(wire, lift.bundle(), "shadow.ahead = 1.5\njoint = [{ name = 'hinge', overload = 1.5 }]");
    CHECK_NEAR(result.summary.numberAt({"first_prediction", "time"}), reached, 0.01);
    CHECK_NEAR(wire.sent.at(0).time, reached - 1.5 + 0.05, 0.02);
    QCOMPARE(result.summary.numberAt({"predictions"}), 1.0);

    ScriptedWire other;
    stream(other, hardware(swing(6)));
    QCOMPARE(follow(other, lift.bundle(), "shadow.ahead = 1.5\njoint = [{ name = 'hinge', overload = 1.5 }]")
                 .summary.numberAt({"predictions"}),
             0.0);
    CHECK_CONTAINS(other.told(Kind::Note), "are not the experiment's");
  }

  void saturationAndAnEndStopArePredicted() {
    Rig rig{.model = linkModel("range='-1 1'"),
            .duration = 3,
            .reference = steps("0, 0, 2", 1),
            .simulation = "record_rate = 100"};
    ScriptedWire wire;
    stream(wire, hardware(rig));
    follow(wire, rig.bundle(), "shadow.ahead = 1");
    CHECK_CONTAINS(wire.told(Kind::Prediction), "hinge will hit its end stop");
    CHECK_CONTAINS(wire.told(Kind::Prediction), "hinge will stay at its current limit");
  }

  void aPlatformIsStoppedBeforeItLeavesItsWorkspace() {
    // One leg alone extends, by 0.1 m/s. The rig sends no commands, so the plan's are used.
    std::string text = "mechanism.model = 'design.toml'\nsimulation.duration = 2\n";
    for (std::size_t leg = 0; leg < legCount; ++leg) {
      text += fmt::format(
          "[[joint]]\nname = '{}'\nactuator = 'generic-screw'\ninitial_position = 0.2\nreference = {{ kind = "
          "'segments', "
          "from = 0.2, segments = [{{ kind = 'linear', to = {}, duration = 2 }}] }}\n",
          legName(leg), leg == 0 ? 0.4 : 0.2);
    }
    PlatformDesign design = typicalDesign();
    design.platformAngleLimit = 0.35;
    const Platform platform(design);
    int millimetres = 0;
    while (platform.at(platform.placementFor({1 + millimetres * 1e-3, 1, 1, 1, 1, 1})).feasible()) {
      ++millimetres;
    }
    ScriptedWire wire;
    for (int i = 0; i < 30; ++i) {
      wire.add(i * 0.01, fmt::format(R"({{"time": {}, "leg2.position": 0.2}})", i * 0.01));
    }
    const LiveResult result = follow(wire, bundleOf(text, {{"design.toml", writeDesign(design)}}),
                                     "shadow = { ahead = 2, settle = 0 }");
    CHECK_CONTAINS(wire.told(Kind::Prediction), "will leave its workspace");
    CHECK_NEAR(result.summary.numberAt({"first_prediction", "time"}), millimetres / 100.0 + 1 / 30.0,
               0.03);  // The loop lags by 1/Kp.
    CHECK_NEAR(result.summary.numberAt({"residuals", "leg2.position", "max"}), 0, 1e-3);
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::ShadowTest)
#include "core/actuator/identification_record.h"
#include "shadow_test.moc"
