#include <sys/stat.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <future>
#include <random>

#include "core/base/text.h"
#include "tests/app/live/shadowed_rig.h"
#include "tests/support/checks.h"
#include "tests/support/patience.h"
#include "tests/support/scratch.h"

namespace twinbench::test {
namespace {

constexpr const char* done = R"({"done": true})";

/// The message for a sample at this time, or nothing if it is lost.
using Sender = std::function<std::string(std::size_t sample, double time)>;

struct Watch {
  ScriptedWire wire;
  StudyResult summary;

  Watch() { wire.control.armed = true; }

  void send(const Result& run, const Sender& message, double delay = 0) {
    for (std::size_t i = 0; i < run.trace.size(); ++i) {
      if (const std::string text = message(i, run.trace.time()[i]); !text.empty()) {
        wire.add(delay + run.trace.time()[i], text);
      }
    }
  }

  void run(const std::string& connection = watching, const LiveOptions& options = {}) {
    summary = follow(wire, swing().bundle(), connection, options).summary;
  }

  [[nodiscard]] double operator[](const std::string& key) const { return summary.numberAt({key}); }
  [[nodiscard]] double stoppedAt() const { return wire.sent.at(0).time; }
};

std::string withKey(std::string message, const std::string& member) {
  return message.insert(1, member + ", ");
}

std::size_t countOf(const Warnings& findings, const std::string& code) {
  return std::ranges::count(findings, code, &Finding::code);
}

/// Tells another thread of the first stop, and calls `meanwhile` with the time at each look for a datagram.
class TappedWire final : public Wire {
 public:
  double now() override { return script.now(); }
  std::optional<Datagram> receive(double deadline) override {
    if (meanwhile) {
      meanwhile(now());
    }
    return script.receive(deadline);
  }
  void send(const Endpoint& to, std::string_view bytes) override {
    if (script.sent.empty()) {
      stop_.set_value();
    }
    script.send(to, bytes);
  }

  [[nodiscard]] bool awaitStop() const {
    return stopped_.wait_for(std::chrono::milliseconds(patience())) == std::future_status::ready;
  }

  LiveResult run(LiveOptions options) {
    script.control.armed = true;
    options.control = &script.control;
    options.connection = readConnection(watching, "c.toml", swing().bundle());
    return shadow(swing().bundle(), *this, options);
  }

  ScriptedWire script;
  std::function<void(double)> meanwhile;

 private:
  std::promise<void> stop_;
  std::shared_future<void> stopped_ = stop_.get_future();
};

}  // namespace

/// The rig's link gets heavier at 3 s, which a shadow that can see tells by 3.15 s.
class BlindnessTest : public QObject {
  Q_OBJECT

  Result sound_ = hardware(swing(8));
  Result faulty_ = hardware(swing(8), 3);

 private slots:
  void aRigThatSaysItIsDoneMayFallSilent() {
    Watch watch;
    stream(watch.wire, sound_);
    watch.wire.add(7.985, done);  // It overtakes the last two messages.
    watch.wire.end = 30;
    watch.run();
    QVERIFY(watch.summary.succeeded && watch.wire.sent.empty() && watch.summary.warnings.empty());
    CHECK_NEAR(watch["watched"], 7.5 / 8, 1e-9);  // All but the time to settle.
    CHECK_CONTAINS(watch.summary.summary, "There was no alarm. The bands were watched for 93 % of the time.");
  }

  void silenceIsAnAlarm() {
    Watch watch;
    stream(watch.wire, faulty_, {"", 2.005, 9});
    watch.wire.end = 8;
    watch.run();
    QVERIFY(!watch.summary.succeeded);
    QCOMPARE(watch["alarms"], 1.0);
    CHECK_CONTAINS(watch.summary.summary, "fallen silent, and has not said that it is done");
    CHECK_NEAR(watch.stoppedAt(), 2 + 2 + 0.05, 0.01);
    QVERIFY(watch.wire.sent.back().time > 7.9);  // A rig that is not heard may still hear.
    CHECK_NEAR(watch["watched"], 1.5 / 8, 1e-3);
  }

  void aSilenceThatEndsIsOneAlarmAndTheWatchGoesOn() {
    Watch watch;
    stream(watch.wire, sound_, {"", 2.005, 4.995});
    watch.run("joint = [{ name = 'hinge', band.position = 0.02 }]");
    QCOMPARE(watch["alarms"], 1.0);
    CHECK_CONTAINS(watch.wire.told(Kind::Note), "follows the rig again");
    CHECK_NEAR(watch["watched"], (1.5 + 2.5) / 8, 0.005);
  }

  void theTimeoutCanBeSetAndTheDurationOutlastsASilence() {
    Watch watch;
    stream(watch.wire, sound_, {"", 2.005, 9});
    watch.wire.end = 100;
    watch.run(std::string(watching) + "shadow.timeout = '500 ms'", {.duration = 6});
    CHECK_NEAR(watch.stoppedAt(), 2 + 0.5 + 0.05, 0.01);
    CHECK_NEAR(watch.wire.now(), 6.05, 0.01);
  }

  void regularGapsAreAnAlarm() {
    // Every so many samples, 15 are lost. Each loss is followed by 50 of settling.
    for (const std::size_t period : {30, 60, 67, 100}) {
      Watch watch;
      watch.send(sound_, [&](std::size_t i, double time) {
        return i % period >= period - 15 ? "" : telemetry(sound_, i, time);
      });
      watch.run("joint = [{ name = 'hinge', band.position = 0.02 }]");
      QVERIFY(!watch.summary.succeeded && watch.stoppedAt() < 4.5);
      CHECK_CONTAINS(watch.summary.summary, "cannot watch hinge.position: gaps");
      CHECK_NEAR(watch["watched"], std::max(1 - 66.0 / static_cast<double>(period), 0.0), 0.03);
    }
  }

  void aFewGapsAreSaidButAreNoAlarm() {
    Watch watch;
    watch.send(sound_,
               [&](std::size_t i, double time) { return i % 300 >= 285 ? "" : telemetry(sound_, i, time); });
    watch.run("joint = [{ name = 'hinge', band.position = 0.02 }]");
    QVERIFY(watch.summary.succeeded);
    CHECK_NEAR(watch["watched"], (7.5 - 2 * 0.66) / 8, 0.005);
    QCOMPARE(countOf(watch.summary.warnings, "partly-watched"), 1);
  }

  void stampsThatDoNotKeepTimeAreAnAlarm() {
    const std::vector<std::function<double(double)>> clocks{
        [](double /*time*/) { return 2.0; }, [](double /*time*/) { return 0.0; },
        [](double /*time*/) { return 4e9; }, [](double time) { return 2 + (time - 2) * 1e-3; },
        [](double time) { return 4 - time; }};
    for (const auto& broken : clocks) {
      Watch watch;
      watch.send(faulty_, [&](std::size_t i, double time) {
        return telemetry(faulty_, i, time > 2 ? broken(time) : time);
      });
      watch.run();
      QVERIFY(!watch.summary.succeeded);
      CHECK_NEAR(watch.stoppedAt(), 3.1, 1);
      CHECK_CONTAINS(watch.wire.told(Kind::Alarm), "stamps do not keep time");
      CHECK_NEAR(watch["watched"], 1.5 / 8, 0.005);
    }
  }

  void aClockThatRestartsHidesNothing() {
    Watch unbroken;
    stream(unbroken.wire, faulty_);
    unbroken.run();
    for (const std::size_t period : {40, 100, 190, 250}) {
      Watch watch;
      watch.send(faulty_, [&](std::size_t i, double /*time*/) {
        return i == 800 ? "" : telemetry(faulty_, i, 0.01 * static_cast<double>(i % period));
      });
      watch.run();
      CHECK_NEAR(watch["first_alarm"], unbroken["first_alarm"], 1e-9);
      CHECK_CONTAINS(watch.summary.summary, "hinge.torque is");
      CHECK_NEAR(watch["watched"], 7.49 / 7.99, 1e-6);
      QCOMPARE(watch["late"] + watch["off_clock"], 0.0);
    }
  }

  void aBurstOfStragglersIsNoNewClock() {
    Watch watch;
    for (std::size_t i = 0; i < sound_.trace.size(); ++i) {
      const double time = sound_.trace.time()[i];
      watch.wire.add(i >= 200 && i < 208 ? 2.505 : time, telemetry(sound_, i, time));
    }
    watch.run();
    QCOMPARE(watch.wire.told(Kind::Note).find("clock jumped"), std::string::npos);
    QCOMPARE(watch["late"], 8.0);
    CHECK_NEAR(watch["duration"], 8, 1e-9);
  }

  void aValueThatIsNotFiniteCostsOnlyItself() {
    for (const std::string member :
         {R"("temperature": NaN)", R"("a": [1,-Infinity,nan,-nan, inf])", R"("x": 1e999)",
          R"("hinge.enable": NaN)", R"("hinge.reference_torque": 1e12)"}) {
      Watch watch;
      watch.send(faulty_,
                 [&](std::size_t i, double time) { return withKey(telemetry(faulty_, i, time), member); });
      watch.run();
      CHECK_NEAR(watch["first_alarm"], 3.125, 0.025);
      QCOMPARE(watch["messages"], 801.0);
    }
  }

  void messagesThatAreAllDroppedAreAnAlarm() {
    for (const std::string broken : {R"({"time": 1, "time": 2})", R"({"hinge": {"position": 1}})",
                                     R"({"time": 3, "state": "ok"})", "junk"}) {
      Watch watch;
      watch.send(faulty_,
                 [&](std::size_t i, double time) { return time > 2 ? broken : telemetry(faulty_, i, time); });
      watch.run();
      CHECK_NEAR(watch.stoppedAt(), 4.05, 0.01);
      CHECK_CONTAINS(watch.summary.summary, "what comes is dropped, or has none of the signals");
    }
  }

  void aWatchedChannelThatGoesMissingIsAnAlarm() {
    for (const std::string lack :
         {"\"torque\": null", "\"torque\": NaN", "\"torque\": 1e12", "\"effort\": 1"}) {
      Watch watch;
      watch.send(sound_, [&](std::size_t i, double time) {
        const std::string whole = telemetry(sound_, i, time);
        return time > 2.005 && time < 5 ? whole.substr(0, whole.find("\"torque\"")) + lack + "}}" : whole;
      });
      watch.run();
      QCOMPARE(watch.wire.told(Kind::Alarm),
               "The shadow cannot watch hinge.torque: there has been no value since 2.000 s.\n");
      CHECK_NEAR(watch.stoppedAt(), 4.05, 0.02);
      CHECK_CONTAINS(watch.wire.told(Kind::Note), "watches hinge.torque again");
      CHECK_NEAR(watch["watched"], 4.5 / 8, 0.005);
      CHECK_NEAR(watch.summary.numberAt({"residuals", "hinge.position", "watched"}), 7.5 / 8, 1e-9);
    }
  }

  void aBandThatWasNeverWatchedFailsEvenABriefSession() {
    Watch watch;
    watch.send(sound_, [&](std::size_t i, double time) {
      return time > 1.5
                 ? ""
                 : fmt::format(R"({{"time": {}, "hinge": {{"reference": {}, "position": {}, "effort": 9}}}})",
                               time, sound_["hinge.reference_position"][i], sound_["hinge.position"][i]);
    });
    watch.run();
    QVERIFY(!watch.summary.succeeded);
    CHECK_CONTAINS(watch.summary.summary, "hinge.torque could not be watched at all");
    CHECK_CONTAINS(firstError(watch.summary.warnings)->text, "hinge/effort");
  }

  void aTwinWithNoCommandsIsAnAlarm() {
    Watch watch;
    watch.send(sound_, [](std::size_t /*i*/, double time) {
      return fmt::format(R"({{"time": {}, "hinge.position": 0, "hinge.torque": 0}})", time);
    });
    watch.run();
    CHECK_CONTAINS(watch.summary.summary, "the twin has had no command for hinge");
    CHECK_NEAR(watch.stoppedAt(), 2.55, 0.02);
  }

  void slowSensorsAndAPoorNetworkAreStillWatched() {
    std::mt19937 generator(7);
    for (const std::size_t stride : {1, 20, 100}) {
      Watch watch;
      for (std::size_t i = 0; i < sound_.trace.size(); ++i) {
        const double time = sound_.trace.time()[i];
        const std::string whole = telemetry(sound_, i, time);
        if (stride > 1 || generator() % 5 != 0) {
          watch.wire.add(time + 1e-3 * static_cast<double>(generator() % 40),
                         i % stride == 0 ? whole : whole.substr(0, whole.find(", \"position\"")) + "}}");
        }
      }
      watch.run("joint = [{ name = 'hinge', band.position = 0.05 }]");
      QVERIFY2(watch.summary.succeeded, watch.summary.summary.c_str());
      QVERIFY(watch["watched"] > (stride == 100 ? 0.74 : 0.89));
    }
  }

  void aRigThatBeginsAgainIsWatchedAgain() {
    // Its clock starts from zero, goes on from where it stopped, or has run all the while.
    for (const double origin : {0.0, 8.01, 20.0}) {
      Watch watch;
      stream(watch.wire, sound_);
      watch.wire.add(8.001, done);
      watch.send(
          sound_, [&](std::size_t i, double time) { return telemetry(sound_, i, origin + time); }, 20);
      watch.wire.end = 31;
      watch.run();
      QCOMPARE(watch["alarms"], 1.0);  // For the second silence.
      CHECK_NEAR(watch.stoppedAt(), 30.05, 0.01);
      CHECK_NEAR(watch["watched"], 15.0 / 19, 0.002);
    }
  }

  void predictionsThatEndAreAnAlarmIfNothingElseWatches() {
    for (const bool hasBand : {false, true}) {
      Watch watch;
      watch.send(sound_, [&](std::size_t i, double time) { return telemetry(sound_, i, time); });
      watch.run(std::string(hasBand ? watching : "") + "shadow = { ahead = 1, plan_start = -1 }");
      QCOMPARE(watch.summary.succeeded, hasBand);
      QCOMPARE(watch.wire.sent.empty(), hasBand);
      QCOMPARE(countOf(watch.summary.warnings, "partly-watched"), 1);
    }
  }

  void aTerminalThatClosesStopsOnlyAnArmedRig() {
    for (const bool armed : {false, true}) {
      Watch watch;
      stream(watch.wire, sound_);
      watch.wire.control.armed = armed;
      watch.wire.control.signal = SIGHUP;
      watch.wire.end = 2;
      watch.run();
      QCOMPARE(watch.wire.sent.empty(), !armed);
      QCOMPARE(watch.summary.succeeded, !armed);
    }
  }

  void anAngleThatWrapsIsCountedOn() {
    for (const bool unwraps : {true, false}) {
      Watch watch;
      watch.send(sound_, [&](std::size_t i, double time) {
        const auto wrapped = [&](const char* channel) {
          return std::fmod(sound_[channel][i] + 2 * std::numbers::pi, 2 * std::numbers::pi);
        };
        return fmt::format(R"({{"time": {}, "hinge.reference": {}, "q": {}}})", time,
                           wrapped("hinge.reference_position"), wrapped("hinge.position"));
      });
      watch.run(fmt::format("joint = [{{ name = 'hinge', band.position = 1e-6, measured.position = {} }}]",
                            unwraps ? "'q'" : "{ channel = 'q', unwrap = false }"));
      CHECK_NEAR(watch.summary.numberAt({"residuals", "hinge.position", "max"}),
                 unwraps ? 0 : 2 * std::numbers::pi, 1e-6);
      QCOMPARE(countOf(watch.summary.warnings, "unwrapped"), unwraps ? 2 : 1);
    }
  }

  void watchingOutlivesStorageThatFails() {
    Watch watch;
    stream(watch.wire, faulty_);
    watch.run(watching,
              {.project = "/dev/null/p", .log = "/dev/full", .record = "/dev/full", .partSize = 800});
    CHECK_NEAR(watch.stoppedAt(), 3.175, 0.035);
    CHECK_NEAR(watch["duration"], 8, 1e-9);
    for (const char* what : {"rest of the log", "rest of the messages", "part 1", "session's summary"}) {
      CHECK_CONTAINS(join(watch.summary.warnings), what);
    }
    QCOMPARE(countOf(watch.summary.warnings, "not-stored"), watch.summary.warnings.size());
    CHECK_CONTAINS(watch.wire.told(Kind::Storage), "Free some space");
  }

  void aProjectThatComesBackGetsAllOfTheStream() {
    const Scratch scratch;
    const Project project(scratch.path("away"), Project::Open::OrCreate);
    TappedWire wire;
    stream(wire.script, sound_);
    std::promise<void> refusal;
    bool isRefused = false;
    const auto onUpdate = [&](const LiveUpdate& update) {
      if (std::ranges::count(update.events, Kind::Storage, &LiveEvent::kind) > 0 &&
          !std::exchange(isRefused, true)) {
        std::filesystem::copy(scratch.path("away"), scratch.path("p"));
        refusal.set_value();
      }
    };
    // The script gives the writing thread time, until the first part has been refused.
    wire.meanwhile = [refused = refusal.get_future().share()](double time) {
      refused.wait_for(std::chrono::milliseconds(time > 3 ? 20 : 0));
    };
    const LiveResult result =
        wire.run({.project = scratch.path("p"), .partSize = 1200, .onUpdate = onUpdate});
    QVERIFY(isRefused && result.summary.warnings.empty());
    QCOMPARE(result.experiments.size(), 4);
    const StudyResult stored = Project(scratch.path("p"), Project::Open::Existing).studyResult(result.study);
    CHECK_NEAR(stored.numberAt({"watched"}), 7.5 / 8, 1e-9);
  }

  void watchingOutlivesADiskAndATerminalThatHang() {
    const Scratch scratch;
    const std::string pipe = scratch.path("pipe");
    QCOMPARE(mkfifo(pipe.c_str(), 0600), 0);
    TappedWire wire;
    stream(wire.script, hardware(swing(40), 38));  // Late enough for every queue to fill.
    auto disk = std::async(std::launch::async, [&] {
      std::ifstream file(pipe);
      const bool stopped = wire.awaitStop();
      return stopped ? std::count(std::istreambuf_iterator<char>(file), {}, '\n') : -1;
    });
    bool wasTold = false;
    const auto onUpdate = [&](const LiveUpdate& update) {
      wasTold = wire.awaitStop() &&
                (wasTold || std::ranges::count(update.events, Kind::Alarm, &LiveEvent::kind) > 0);
    };
    const LiveResult result = wire.run({.record = pipe, .onUpdate = onUpdate});
    CHECK_NEAR(result.summary.numberAt({"first_alarm"}), 38.15, 0.05);
    QCOMPARE(disk.get(), 4001);
    QVERIFY(wasTold);
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::BlindnessTest)
#include "blindness_test.moc"
