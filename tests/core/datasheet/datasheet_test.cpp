#include "core/datasheet/datasheet.h"

#include <QJsonDocument>
#include <QJsonObject>

#include "core/base/text.h"
#include "storage/experiment/datasheet_file.h"
#include "storage/experiment/parameter_file.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

namespace twinbench::test {
namespace {

using Figures = std::map<std::string, std::string>;

/// `changes` replace figures of `sheet`, and an empty one removes its key.
DatasheetResult built(const Figures& sheet, Figures changes = {}) {
  changes.insert(sheet.begin(), sheet.end());
  DatasheetForm form;
  for (const auto& [key, text] : changes) {
    if (!text.empty()) {
      form.entries[key] = {text, key};
    }
  }
  return buildFromDatasheet("test", form.values());
}

/// A made-up motor, in the model's own conventions. Its Kt is 0.15 N·m/A, and its Kv 55.1329 rpm/V.
Figures brushless() {
  return {{"flux_linkage", "0.01"},  {"pole_pairs", "10"},   {"resistance", "0.2"}, {"inductance", "0.1 mH"},
          {"measured", "phase"},     {"winding", "star"},    {"currents", "peak"},  {"voltages", "peak"},
          {"constants_at", "rotor"}, {"ratio", "6"},         {"inertia", "1e-4"},   {"inertia_at", "rotor"},
          {"bus_voltage", "24"},     {"peak_current", "20"}, {"peak_torque", "18"}};
}

Figures brushed() {
  return {{"motor", "brushed"},    {"torque_constant", "30 mNm/A"},
          {"resistance", "2"},     {"inertia", "10 g cm^2"},
          {"inertia_at", "rotor"}, {"constants_at", "rotor"},
          {"bus_voltage", "24"},   {"peak_current", "3"}};
}

std::string table1() {
  return sourcePath("projects/pendulum/pulse115-datasheet.toml");
}

std::string warningsOf(const DatasheetResult& result) {
  return join(result.warnings, "\n");
}

}  // namespace

class DatasheetTest : public QObject {
  Q_OBJECT

 private slots:
  void everyConventionGivesTheSameSet() {
    const ParameterSet expected = built(brushless()).set;
    QCOMPARE(expected.values.at("motor.resistance"), 0.2);
    for (const Figures& changes : std::vector<Figures>{
             {{"measured", "line-to-line"}, {"resistance", "0.4"}, {"inductance", "0.2 mH"}},
             {{"measured", "line-to-line"},
              {"winding", "delta"},
              {"resistance", "0.4"},
              {"inductance", "0.2 mH"}},
             {{"winding", "delta"}, {"resistance", "0.6"}, {"inductance", "0.3 mH"}},
             {{"flux_linkage", ""}, {"torque_constant", "0.15"}},
             {{"flux_linkage", ""}, {"torque_constant", "0.9"}, {"constants_at", "output"}},
             {{"flux_linkage", ""},
              {"torque_constant", "0.212132"},
              {"currents", "rms"},
              {"peak_current", "14.14214"}},
             {{"flux_linkage", ""}, {"speed_constant", "55.1329 rpm/V"}},
             {{"flux_linkage", ""}, {"speed_constant", "77.9697 rpm/V"}, {"voltages", "rms"}},
             {{"flux_linkage", ""}, {"speed_constant", "9.18882 rpm/V"}, {"constants_at", "output"}},
             {{"torque_constant", "0.15"},
              {"speed_constant", "55.1329 rpm/V"},
              {"no_load_speed", "220.5 rpm"}},
             {{"inertia", "36e-4"}, {"inertia_at", "output"}, {"ratio", "6:1"}},
             {{"peak_current", ""}}}) {
      const DatasheetResult result = built(brushless(), changes);
      QCOMPARE(warningsOf(result), "");
      QCOMPARE(keysOf(result.set.values), keysOf(expected.values));
      for (const auto& [path, value] : expected.values) {
        CHECK_NEAR(result.set.values.at(path), value, 1e-5 * value);
      }
      for (const DatasheetCheck& check : result.checks) {
        CHECK_NEAR(check.difference(), 0, 1e-3);
      }
    }
  }

  void table1DisagreesWithItself() {
    const DatasheetResult result = buildFromDatasheet("test", readDatasheet(table1()).values());
    CHECK_CONTAINS(warningsOf(result), "stated as 62.5 N·m, but 14 A at 3.78 N·m/A gives 52.9 N·m");
    CHECK_CONTAINS(warningsOf(result), "stated as 18.5 N·m, but 3.62 A at 3.78 N·m/A gives 13.7 N·m");
    CHECK_CONTAINS(warningsOf(result), "feels 0.4875 kg·m²; read at the output, that would be 0.0195 kg·m²");
    CHECK_CONTAINS(warningsOf(result), "assumed: currents = peak");
    CHECK_CONTAINS(result.set.notes, "52.9 N·m");
    CHECK_NEAR(result.set.values.at("gear.backlash"), 0.11 * std::numbers::pi / 180, 1e-12);
    for (const auto& [path, value] : result.set.values) {
      const bool assumed = path.starts_with("control.") || path.starts_with("motor.inductance");
      QCOMPARE(result.set.sourceOf(path).origin, assumed ? Origin::Assumed : Origin::Datasheet);
    }
  }

  void aDisagreementHintsAtTheConvention() {
    for (const auto& [constant, hint] : Figures{{"0.212", "about √2"},
                                                {"0.0866", "about √3"},
                                                {"0.3", "about 2"},
                                                {"0.9", "about the gear ratio"}}) {
      CHECK_CONTAINS(warningsOf(built(brushless(), {{"torque_constant", constant}})), hint);
    }
    QCOMPARE(warningsOf(built(brushless(), {{"torque_constant", "0.157"}})), "");
    QCOMPARE(warningsOf(built(brushless(), {{"torque_constant", "0.16"}})),
             "Torque constant Kt is stated as 0.16 N·m/A, but 0.01 Wb gives 0.15 N·m/A.");
  }

  void aBrushedMotorOnAScrewHasForces() {
    const DatasheetResult result = built(brushed(), {{"lead", "2 mm"},
                                                     {"ratio", "4"},
                                                     {"efficiency", "80 %"},
                                                     {"speed_constant", "318.31 rpm/V"},
                                                     {"rated_current", "1"},
                                                     {"rated_torque", "301.6 N"},
                                                     {"rated_speed", "58.36 mm/s"}});
    QCOMPARE(result.set.kind, "dc");
    QCOMPARE(result.set.motion, Motion::Linear);
    CHECK_NEAR(result.set.values.at("gear.ratio"), 12566.37, 0.01);
    QCOMPARE(result.set.values.at("motor.resistance"), 2.0);
    QCOMPARE(result.checks.size(), 3U);
    for (const DatasheetCheck& check : result.checks) {
      CHECK_NEAR(check.difference(), 0, 1e-3);
    }
    CHECK_CONTAINS(messageOf([] {
                     return built(brushed(), {{"lead", "2 mm"}, {"peak_torque", "3 Nm"}});
                   }),
                   "wrong kind of unit");
  }

  void theSetRunsAsItIs() {
    ParameterValues paper = readDatasheet(table1()).values();
    const ParameterSet atRotor = buildFromDatasheet("test", paper).set;
    paper["inertia_at"] = datasheetKey("inertia_at").parse("output", Motion::Rotary);
    for (const ParameterSet& set : {atRotor, buildFromDatasheet("test", paper).set, built(brushless()).set,
                                    built(brushed(), {{"ratio", "100"}}).set}) {
      const Result run = Rig{.model = linkModel(),
                             .actuator = "set.toml",
                             .duration = 3,
                             .reference = steps("0.5"),
                             .files = {{"set.toml", writeParameterSet(set)}}}
                             .run();
      CHECK_NEAR(run["hinge.position"].back(), 0.5, 0.005);
    }
    const Result run =
        Rig{.model =
                "<mujoco><worldbody><body><joint name='hinge' type='slide'/><geom size='0.05' "
                "mass='5'/></body></worldbody></mujoco>",
            .actuator = "set.toml",
            .duration = 3,
            .reference = steps("0.02"),
            .files = {{"set.toml", writeParameterSet(built(brushed(), {{"lead", "2 mm"}}).set)}}}
            .run();
    CHECK_NEAR(run["hinge.position"].back(), 0.02, 1e-4);
  }

  void whatIsMissingOrDoubtfulIsNamed() {
    const auto refusal = [](const Figures& changes) {
      return messageOf([&] { return built(brushless(), changes); });
    };
    CHECK_CONTAINS(refusal({{"resistance", ""}, {"pole_pairs", ""}}), "needs pole_pairs, resistance");
    CHECK_CONTAINS(refusal({{"flux_linkage", ""}}), "speed_constant or torque_constant or flux_linkage");
    CHECK_CONTAINS(refusal({{"speed_constant", "55"}}), "needs its unit");
    CHECK_CONTAINS(refusal({{"lead", "1 nm"}}), "gear.ratio comes out as");
    CHECK_CONTAINS(warningsOf(built(brushless(), {{"measured", ""}})), "measured = line-to-line");
    CHECK_CONTAINS(warningsOf(built(brushless(), {{"rated_current", "30"}})), "above the peak current");
    CHECK_CONTAINS(warningsOf(built(brushless(), {{"rated_speed", "3"}})), "without rated_torque");
    const DatasheetResult result = built(brushed(), {{"currents", "rms"}});
    CHECK_CONTAINS(warningsOf(result), "currents was left out");
    QCOMPARE(result.set.values.at("drive.current_limit"), 3.0);
  }

  void theCommandWritesASetOnce() {
    Scratch desk;
    const auto cli = [&](std::vector<std::string> words) {
      words.insert(words.begin(), {cliProgram, "datasheet"});
      return runProgram(words, desk.path());
    };
    CHECK_CONTAINS(cli({}).output, "line-to-line, phase");
    const Finished first =
        cli({table1(), "--set", "inertia_at=output", "--set", "backlash=", "--out", "set.toml", "--json"});
    QCOMPARE(first.status, 0);
    const QJsonValue json = QJsonDocument::fromJson(QByteArray::fromStdString(first.output)).object();
    CHECK_NEAR(json["checks"]["peak_torque"]["implied"].toDouble(), 52.92, 1e-9);
    const std::string written = desk.read("set.toml");
    const ParameterSet set = readParameterSet(written, "set.toml");
    CHECK_NEAR(set.values.at("motor.inertia"), 7.8e-4, 1e-12);
    QVERIFY(!set.values.contains("gear.backlash"));

    QCOMPARE(cli({table1(), "--out", "set.toml"}).status, 2);
    QCOMPARE(desk.read("set.toml"), written);
    CHECK_CONTAINS(cli({"--set", "resistence=1"}).errors, "Did you mean " + inQuotes("resistance"));
    CHECK_CONTAINS(cli({desk.write("bad.toml", "ratio = 5\nresistance = '1 V'\n")}).errors, "bad.toml:2");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::DatasheetTest)
#include "datasheet_test.moc"
