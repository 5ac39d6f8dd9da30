#include <fmt/core.h>
#include <numbers>
#include <random>

#include "core/base/text.h"
#include "core/base/units.h"
#include "storage/recording/formats/reader.h"
#include "storage/recording/headings.h"
#include "storage/recording/signals/recorded_signals.h"
#include "storage/recording/signals/summary.h"
#include "tests/support/checks.h"
#include "tests/support/recordings.h"

namespace twinbench::test {
namespace {

constexpr double turn = 2 * std::numbers::pi;
// From the definitions of the pound, the inch and standard gravity.
constexpr double poundInch = 0.45359237 * 9.80665 * 0.0254;  // N·m

struct Reading {
  std::vector<double> values;
  Warnings findings;

  [[nodiscard]] std::string error() const {
    return firstError(findings) != nullptr ? firstError(findings)->code + ": " + firstError(findings)->text
                                           : "";
  }
};

Reading read(const std::string& text, const ChannelChoice& choice, std::string_view siUnit,
             const RecordingClock& clock = {}) {
  const Recording recording = readRecording(text);
  Reading reading;
  reading.values = RecordedSignals(recording, clock, reading.findings).read(choice, siUnit).value;
  return reading;
}

/// A value of 1 under this heading.
Reading readOne(const std::string& heading, std::string_view siUnit, double scale = 1) {
  return read("t;" + heading + "\n0;1\n", {.channel = heading, .scale = scale}, siUnit);
}

std::string tableOf(const std::vector<double>& values) {
  std::string text = "t,x\n";
  for (std::size_t row = 0; row < values.size(); ++row) {
    text += fmt::format("{},{}\n", 0.01 * static_cast<double>(row), values[row]);
  }
  return text;
}

}  // namespace

class MeaningTest : public QObject {
  Q_OBJECT

 private slots:
  void aUnitThatIsStatedIsNeverTakenAsSi() {
    const std::vector<std::tuple<std::string, std::string, double>> cases{
        {"torque (oz-in)", "N*m", poundInch / 16},
        {"Torque (Oz-In)", "N*m", poundInch / 16},
        {"torque [oz·in]", "N*m", poundInch / 16},
        {"torque (ounce inches)", "N*m", poundInch / 16},
        {"torque [lbf·in]", "N*m", poundInch},
        {"torque (in-lbs)", "N*m", poundInch},
        {"torque_ft_lb", "N*m", 12 * poundInch},
        {"torque (kg.cm)", "N*m", 0.0980665},
        {"torque [kgf·cm]", "N*m", 0.0980665},
        {"tau_kgcm", "N*m", 0.0980665},
        {"torque_mNm", "N*m", 1e-3},
        {"torque_mNm_filtered", "N*m", 1e-3},
        {"torque_N_mm", "N*m", 1e-3},
        {"torque (Newton-meters)", "N*m", 1},
        {"torque_nm", "N*m", 1},
        {"angle°", "rad", turn / 360},
        {"angle (º)", "rad", turn / 360},
        {"ANGLEDEG", "rad", turn / 360},
        {"angle_cdeg", "rad", turn / 36000},
        {"force (lbf)", "N", poundInch / 0.0254},
        {"angle_mrad", "rad", 1e-3},
        {"q_deg[3]", "rad", turn / 360},
        {"hipAngleDeg", "rad", turn / 360},
        {"pos_deg_2", "rad", turn / 360},
        {"angle (arcmin)", "rad", turn / 21600},
        {"q (hip) (deg)", "rad", turn / 360},
        {"MotorRPM", "rad/s", turn / 60},
        {"RPM", "rad/s", turn / 60},
        {"speed (r/min)", "rad/s", turn / 60},
        {"n [1/min]", "rad/s", turn / 60},
        {"vel_deg_per_s", "rad/s", turn / 360},
        {"speed (degrees per second)", "rad/s", turn / 360},
        {"x (in)", "m", 0.0254},
        {"v_mm_s", "m/s", 1e-3},
        {"torque_rms", "N*m", 1},
        {"torque (measured)", "N*m", 1},
        {"q (FL)", "rad", 1},
        {"q (joint 2)", "rad", 1},
        {"degraded_q", "rad", 1},
        {"pos_in", "m", 1}};
    for (const auto& [heading, unit, factor] : cases) {
      const Reading reading = readOne(heading, unit);
      QVERIFY2(std::abs(reading.values.at(0) / factor - 1) < 1e-12 && reading.findings.empty(),
               heading.c_str());
    }
    for (const char* clock : {"timeMs", "millis", "time (msec)", "timestamp_usec"}) {
      const double duration = summarise(readRecording(fmt::format("{},q\n0,1\n500,1\n", clock)), {}).duration;
      CHECK_NEAR(duration, std::string(clock).ends_with("usec") ? 5e-4 : 0.5, 1e-15);
    }
    CHECK_NEAR(conversionFactor("oz*in^2", "kg*m^2"), 0.45359237 / 16 * 0.0254 * 0.0254, 1e-18);  // A mass.
  }

  void whatIsUnknownIsAskedForWithAdviceThatWorks() {
    for (const char* heading :
         {"torque (furlongs)", "torque (dyn-cm)", "torque (counts)", "load_ticks", "current_mA"}) {
      const std::string error = readOne(heading, "N*m").error();
      CHECK_CONTAINS(error, "unknown-unit: ");
      CHECK_CONTAINS(error,
                     "unit = \"N*m\", scale = X }, where X is what a value of 1 in the file comes to in N·m");
      const Reading followed = read(fmt::format("t;{}\n0;4\n", heading), {heading, "N*m", 0.25}, "N*m");
      QVERIFY(followed.values == std::vector{1.0} && followed.findings.empty());
    }
    CHECK_CONTAINS(messageOf([] { return readOne("q [counts]", "rad"); }),
                   "has a size that the file does not give");
    QCOMPARE(readOne("q [counts]", "rad", 0.25).values, std::vector{0.25});
    QCOMPARE(read("t,q (alpha),q (beta)\n0,1,2\n", {"q (beta)"}, "rad").error(), "");
    QCOMPARE(read("t,q (counts),q (rad)\n0,1,2\n", {"q"}, "rad").values, std::vector{2.0});
  }

  void aScaleThatAlreadyConvertsIsNotDoubled() {
    QCOMPARE(readOne("torque_mNm", "N*m", -0.001).values, std::vector{-0.001});
    const Reading geared = readOne("MotorRPM", "rad/s", 1.0 / 6);
    CHECK_NEAR(geared.values.at(0), turn / 360, 1e-15);
    QCOMPARE(geared.findings.at(0).code, "uncertain-scale");
    CHECK_CONTAINS(readOne("q (deg)", "rad", 0.01745).error(), "would convert it a second time");
    QCOMPARE(read("t,q (mm)\n0,1\n", {"q", "mm", 0.001}, "m").error(), "");
  }

  void signedRegistersAreDecodedAndNoticed() {
    std::mt19937 random(2);
    for (const ChannelChoice& form :
         {ChannelChoice{.signedBits = 16}, {.signedBits = 32}, {.signBit = 10}, {.signBit = 15}}) {
      std::vector<double> truth;
      std::vector<double> logged;
      for (int row = 0; row < 300; ++row) {
        const double value = truth.emplace_back(std::round(900 * std::sin(0.05 * row)) +
                                                static_cast<double>(random() % 9) - 4);
        const double negative =
            form.signBit > 0 ? std::ldexp(1, form.signBit) - value : std::ldexp(1, form.signedBits) + value;
        logged.push_back(value >= 0 ? value : negative);
      }
      ChannelChoice choice = form;
      choice.channel = "x";
      const Reading stated = read(tableOf(logged), choice, "N*m");
      QVERIFY(stated.values == truth && stated.findings.empty());
      QVERIFY(read(tableOf(truth), choice, "N*m").values == truth);
      CHECK_CONTAINS(read(tableOf(logged), {"x"}, "N*m").error(),
                     fmt::format("{} = {} }}", form.signBit > 0 ? "sign_bit" : "signed_bits",
                                 form.signBit + form.signedBits));
    }
    CHECK_CONTAINS(
        messageOf([] { return read(tableOf({70000}), {.channel = "x", .signedBits = 16}, "N*m"); }),
        "needs more than the 16 bits");
  }

  void aRegisterThatItsLoggerHasDividedIsOneToo() {
    const std::string table = tableOf({0.4F, 0.08F, 10.32F, 10.64F, 0});
    CHECK_CONTAINS(read(table, {"x"}, "N*m").error(), "10.64 would be -0.4");
    QCOMPARE(read(table, {.channel = "x", .signBit = 10}, "N*m").values,
             (std::vector{0.4, 0.08, -0.08, -0.4, 0.0}));
    CHECK_CONTAINS(messageOf([] { return read(tableOf({0.12345}), {.channel = "x", .signBit = 10}, "N*m"); }),
                   "not whole counts");
  }

  void anUnsignedSignalIsNoRegister() {
    std::vector<double> ramp(2000);
    for (int row = 0; row < 2000; ++row) {
      ramp[row] = std::round(1000 + 900 * std::sin(0.02 * row));
    }
    for (const std::vector<double>& values :
         {ramp, {0, 1024, 0, 1024}, {100, 1100, 101, 1098}, {1000, 3000, 1000}, {30000, 35000, 30000}}) {
      QCOMPARE(read(tableOf(values), {"x"}, "N*m").error(), "");
    }
    const Reading encoder =
        read(tableOf({65000, 65300, 64, 364}), {.channel = "x", .scale = turn / 65536}, "rad");
    QCOMPARE(encoder.error(), "");
    CHECK_NEAR(encoder.values.back(), turn * 65900 / 65536, 1e-12);
  }

  void aRowForEachMotorIsPickedAndNoticed() {
    for (const auto& [heading, first, second] :
         {std::tuple{"motor_id", "1", "2"}, {"joint", "hip", "knee"}, {"k", "7", "3"}}) {
      std::string text = fmt::format("t,{},q\n", heading);
      for (int row = 0; row < 6; ++row) {
        text += fmt::format("{0}.0,{1},0.{0}\n{0}.25,{2},2.{0}\n", row, first, second);
      }
      CHECK_CONTAINS(read(text, {"q"}, "rad").error(),
                     fmt::format("mixed-devices: the table has a row for each {}", heading));
      CHECK_CONTAINS(join(summarise(readRecording(text), {}).warnings), "Pick one");
      std::string warnings;
      const Series picked = signalIn(readRecording(text), {"q"}, {.where = {{heading, second}}}, &warnings);
      QCOMPARE(picked.value, (std::vector{2.0, 2.1, 2.2, 2.3, 2.4, 2.5}));
      QCOMPARE(picked.time.front(), 0.25);
      QCOMPARE(warnings, "");
      QCOMPARE(signalIn(readRecording(text), {"q"}, {.rate = 2, .where = {{heading, first}}}).time.back(),
               2.5);
      CHECK_CONTAINS(messageOf([&, name = heading] {
                       return read(text, {"q"}, "rad", {.where = {{name, "9"}}});
                     }),
                     "no row has");
    }
  }

  void aCounterOrANoisyCurrentIsNoMotorsId() {
    std::mt19937 random(3);
    std::string text = "t,sequence,id,q\n";
    for (int row = 0; row < 400; ++row) {
      text += fmt::format("{},{},{},{}\n", 0.01 * row, row % 16, random() % 5, std::sin(0.02 * row));
    }
    QCOMPARE(read(text, {"q"}, "rad").error(), "");
    text.replace(0, text.find('\n'), "t,id,noise,q");
    QCOMPARE(read(text, {"q"}, "rad").error(), "");
    QCOMPARE(read("t,id,q,v\n0,1,0,\n0,2,,5\n1,1,1,\n1,2,,5\n2,1,2,\n2,2,,5\n", {"q"}, "rad").error(), "");
  }

  void aClockWhoseStepsAreTooLongForSecondsIsNoticed() {
    std::string text = "timestamp,q\n";
    for (int row = 0; row < 30; ++row) {
      text += fmt::format("{},1\n", 20'000 * row);
    }
    CHECK_CONTAINS(join(read(text, {"q"}, "rad").findings), "write time = { unit = \"us\" }");
    QVERIFY(read(text, {"q"}, "rad", {.time = ChannelChoice{.unit = "us"}}).findings.empty());
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::MeaningTest)
#include "meaning_test.moc"
