#include "core/study/size/sizing.h"
#include <cmath>
#include "app/workflow/experiment/loading.h"
#include "core/base/text.h"
#include "storage/experiment/catalogue.h"
#include "storage/experiment/parameter_file.h"
#include "storage/resolve/resolve.h"
#include "tests/support/checks.h"
#include "tests/support/drives.h"
#include "tests/support/scratch.h"

namespace twinbench::test {
namespace {

/// 0.1 kg·m² about its joint, and balanced.
constexpr const char* wheel = "body.link = { inertia_x = 0.1, inertia_y = 0.1, inertia_z = 0.1 }\n";

/// ±8 rad/s² for 0.5 s at each end, and 4 rad/s for 1 s between.
constexpr const char* trapezoid =
    "{ kind = 'segments', segments = [{ kind = 'trapezoid', duration = 2, to = 6 }] }";

/// At the output K = 0.5 N·m/A, R = 2 Ω and J = 0.001 kg·m², on 12 V and with at most 4 A.
ParameterSet motorWith(const std::string& lines) {
  return readParameterSet("name = 'Motor'\nkind = 'dc'\n" + brushed + "drive.current_limit = 4\n" + lines,
                          "motor.toml");
}

std::vector<ParameterSet> catalogue() {
  std::vector<ParameterSet> sets;
  for (const std::string& name : catalogueNames()) {
    sets.push_back(readParameterSet(*catalogueFile(name), name));
  }
  return sets;
}

Experiment wheelMove(const std::string& actuator = "pulse115", const std::string& joint = "") {
  return resolve(
      Rig{.actuator = actuator, .duration = 2, .reference = trapezoid, .parameters = wheel, .joint = joint}
          .bundle());
}

/// Of the best place that "Motor" has in the ranking.
double figureOf(const StudyResult& result, const std::string& key) {
  const auto found =
      std::find_if(result.data.begin(), result.data.end(), [](const StudyResult::Datum& datum) {
        const auto* name = std::get_if<std::string>(&datum.value);
        return name != nullptr && *name == "Motor";
      });
  std::vector<std::string> keys = result.data.at(found - result.data.begin()).keys;
  keys.back() = key;
  return result.numberAt(keys);
}

}  // namespace

class SizingTest : public QObject {
  Q_OBJECT

 private slots:
  void aTrapezoidHasTheMarginsThatAreWorkedOutByHand() {
    const ParameterSet motor = motorWith(
        "friction.coulomb = 0.1\nfriction.viscous = 0.01\ngear.efficiency = 0.8\ngear.back_efficiency = "
        "0.7\ndrive.continuous_current = 2");
    // Whatever the present actuator spends on itself must not count.
    for (const char* present : {"pulse115", "generic-100", "ideal-pd"}) {
      const StudyResult result =
          rankActuators(wheelMove(present), 100, {.candidates = {motor}, .ratios = {10}});
      const auto driving = [](double speed, double acceleration) {
        return (0.1 * acceleration + 0.1 + 0.01 * speed) / 0.8 + 0.001 * acceleration;
      };
      const double peak = driving(3.92, 8);  // One sample before the top speed.
      CHECK_NEAR(figureOf(result, "peak_torque"), peak, 1e-9);
      CHECK_NEAR(figureOf(result, "torque_margin"), 1 - peak / 2, 1e-9);
      CHECK_NEAR(figureOf(result, "speed_margin"), 1 - 4.0 / 24, 1e-9);
      const double braking = -0.8 * 0.7 + 0.1 + 0.01 * 2 - 0.008;
      const double rms =
          std::sqrt((std::pow(driving(2, 8), 2) + 2 * std::pow(driving(4, 0), 2) + braking * braking) / 4);
      CHECK_NEAR(figureOf(result, "rms_torque"), rms, 0.01 * rms);  // The corners take three of 200 samples.
      CHECK_NEAR(figureOf(result, "thermal_margin"), 1 - rms / 1.0, 0.01 * rms);
    }
  }

  void anotherRatioScalesTheFrictionAndMeetsTheVoltage() {
    const StudyResult result = rankActuators(
        wheelMove(), 100,
        {.candidates = {motorWith("friction.coulomb = 0.1\nfriction.viscous = 0.01")}, .ratios = {40}});
    const double peak = (0.1 + 0.016) * 8 + 0.4 + 0.16 * 3.92;
    CHECK_NEAR(figureOf(result, "peak_torque"), peak, 1e-9);
    // K is 2 N·m/A, so the voltage leaves (12 − 2ω)/2 A of the 4 A.
    CHECK_NEAR(figureOf(result, "torque_margin"), (12 - 2 * 3.92 - peak) / 8, 1e-9);
    CHECK_NEAR(figureOf(result, "speed_margin"), 1 - 4.0 / 6, 1e-9);
    QVERIFY(std::isnan(figureOf(result, "thermal_margin")));
    CHECK_CONTAINS(join(result.warnings), "At another ratio");
    CHECK_CONTAINS(join(result.warnings), "heat is unknown");
  }

  void theBestRatioMatchesTheInertias() {
    ParameterSet motor = motorWith("");
    motor.values.erase("drive.bus_voltage");
    const StudyResult result =
        rankActuators(wheelMove(), 100, {.candidates = {motor}, .ratios = {25, 50, 90, 100, 110, 200}});
    CHECK_NEAR(figureOf(result, "ratio"), std::sqrt(0.1 / 1e-5), 1e-9);
    CHECK_NEAR(figureOf(result, "torque_margin"), 1 - 2 * std::sqrt(0.1 * 1e-5) * 8 / (0.05 * 4), 1e-9);
  }

  void aModelOfHeatGivesTheSteadyTemperature() {
    // 0.5 N·m takes 1 A, and 2 W at 25 °C. Through 10 K/W the rise x is 20·(1 + 0.00393·x).
    const ParameterSet motor = motorWith(
        "heat = { winding_resistance = 4, winding_capacity = 5, housing_resistance = 6, housing_capacity = "
        "20, limit = 125 }");
    const StudyResult result = rankActuators(resolve(Rig{.joint = loadOf("-0.5")}.bundle()), 100,
                                             {.candidates = {motor}, .ratios = {10}});
    const double rise = 20 / (1 - 20 * 0.00393);
    CHECK_NEAR(figureOf(result, "temperature"), 25 + rise, 0.01);
    CHECK_NEAR(figureOf(result, "thermal_margin"), 1 - rise / 100, 1e-4);

    // Every candidate works in the joint's own air, even if that is past its limit.
    for (const double ambient : {110.0, 130.0}) {
      const Rig hot{.parameters = "heat.ambient = " + std::to_string(ambient), .joint = loadOf("-0.5")};
      const StudyResult inHeat =
          rankActuators(resolve(hot.bundle()), 100, {.candidates = {motor}, .ratios = {10}});
      CHECK_NEAR(figureOf(inHeat, "temperature"), 25 + (ambient - 25 + 20) / (1 - 20 * 0.00393), 0.01);
      QVERIFY(figureOf(inHeat, "thermal_margin") < 0);
    }
  }

  void anOutsideLoadThatHelpsLowersTheTorque() {
    const StudyResult result =
        rankActuators(wheelMove("pulse115", loadOf("0.3")), 100,
                      {.candidates = {motorWith("friction.coulomb = 0.4")}, .ratios = {10}});
    CHECK_NEAR(figureOf(result, "peak_torque"), 0.101 * 8 + 0.4 - 0.3, 1e-9);
  }

  void stepsAndCornersAreSizedByWhatTheTwinDoes() {
    for (const std::string& reference :
         {steps("0.5"), steps("0, 0.5", 0.5),
          std::string("{ kind = 'segments', segments = [{ kind = 'linear', duration = 0.5, to = 1 }] }")}) {
      const Rig rig{.model = linkModel(), .reference = reference, .joint = "initial_position = 0"};
      const StudyResult result = rankActuators(resolve(rig.bundle()), 100, {});
      CHECK_CONTAINS(join(result.warnings), "infinite acceleration");
      const double peak = largestOf(rig.run()["hinge.torque"]);
      CHECK_NEAR(result.numberAt({"joints", "hinge", "present", "peak_torque"}), peak, 0.01 * peak);
    }
    QVERIFY(join(rankActuators(wheelMove(), 100, {}).warnings).find("simulation") == std::string::npos);
  }

  void theCatalogueIsRankedForTheArm() {
    const StudyResult result = rankActuators(resolve(loadExperiment(sourcePath("projects/arm/reach.toml"))),
                                             100, {.candidates = catalogue()});
    QVERIFY(result.succeeded);
    QCOMPARE(result.tables.size(), 4U);
    QCOMPARE(result.charts.size(), 8U);
    CHECK_CONTAINS(join(result.warnings), "not for a hinge: EMPS");
    CHECK_CONTAINS(join(result.warnings), "no gear ratio: Generic PD joint (assumed), Ideal");
    QVERIFY(result.summary.find("Present actuator") == std::string::npos);
    for (int rank = 1; rank < 40; ++rank) {
      QVERIFY(result.numberAt({"joints", "elbow", "ranking", std::to_string(rank), "least_margin"}) >=
              result.numberAt({"joints", "elbow", "ranking", std::to_string(rank + 1), "least_margin"}));
    }
  }

  void itFailsIfNothingFits() {
    const StudyResult result = rankActuators(wheelMove("generic-100"), 100, {.ratios = {200}});
    QVERIFY(!result.succeeded);
    CHECK_CONTAINS(result.summary, "nothing fits");
  }

  void badOptionsAreRefused() {
    CHECK_CONTAINS(messageOf([] { return rankActuators(wheelMove(), 100, {.ratios = {0}}); }), "ratios");
    CHECK_CONTAINS(messageOf([] { return rankActuators(wheelMove(), 100, {.joints = {"knee"}}); }), "knee");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::SizingTest)
#include "sizing_test.moc"
