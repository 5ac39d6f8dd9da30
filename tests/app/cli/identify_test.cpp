#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include "storage/project/database.h"
#include "storage/project/schema.h"
#include "tests/support/checks.h"
#include "tests/support/cli_folder.h"
#include "tests/support/rig.h"

namespace twinbench::test {
namespace {

const std::string friction = "\n[[parameter]]\npath = 'friction.coulomb'\n";

/// A folder with an experiment whose synthetic log has a Coulomb friction of 0.5 N·m.
struct Lab : CliFolder {
  Lab() {
    write("model.xml", linkModel());
    Rig rig{.reference = steps("0.6, -0.3, 0.9, 0.1", 0.25), .joint = "initial_position = 0\n"};
    write("bare.toml", rig.text());
    static_cast<void>(cli({"synthesize", "bare.toml", "--csv", "log.csv", "--set", "friction.coulomb=0.5",
                           "--noise", "position=1e-4"}));
    rig.joint += "measured = { file = 'log.csv', position = 'hinge.position' }";
    write("swing.toml", "name = 'Swing'\n" + rig.text());
  }

  Finished identify(const std::string& study, std::vector<std::string> options = {}) {
    write("study.toml", study);
    options.insert(options.begin(), {"identify", "study.toml"});
    return cli(options);
  }
};

QJsonValue jsonOf(const Finished& finished) {
  return QJsonDocument::fromJson(finished.output.c_str()).object();
}

}  // namespace

class IdentifyTest : public QObject {
  Q_OBJECT

 private slots:
  void aSplitLogGivesASetThatRunsAndIsStored() {
    Lab lab;
    const QJsonValue result =
        jsonOf(lab.identify("fit = [{ experiment = 'swing.toml', window = [0, 0.5] }]\n"
                            "validate = [{ experiment = 'swing.toml', window = ['500 ms', 1] }]" +
                                friction + "range = [0, '2 Nm']",
                            {"--json", "--out", "set.toml", "--project", "p.twinbench"}));
    const QJsonValue estimate = result["parameters"]["friction.coulomb"];
    CHECK_NEAR(estimate["value"].toDouble(), 0.5, 0.02);
    QVERIFY(estimate["low"].toDouble() < estimate["value"].toDouble() &&
            estimate["value"].toDouble() < estimate["high"].toDouble());
    CHECK_NEAR(result["pooled"]["validate"]["position"].toDouble(), 1e-4, 5e-5);
    QCOMPARE(result["warnings"].toArray().size(), 0);
    QCOMPARE(result["sets"].toArray().size(), 1);
    CHECK_CONTAINS(lab.read("set.toml"), "identified: 95 % from");
    const QJsonValue run = jsonOf(lab.cli({"run", "swing.toml", "--actuator", "set.toml", "--json"}));
    CHECK_NEAR(run["errors"]["hinge.position"]["rmse"].toDouble(), 1e-4, 5e-5);
  }

  void theProjectKeepsTheStudyAndItsExperimentTakesTheValues() {
    Lab lab;
    const QJsonValue fit =
        jsonOf(lab.identify("fit = ['swing.toml']" + friction + "[[parameter]]\npath = 'body.link.mass'",
                            {"--json", "--project", "p.twinbench", "--out", "set.toml"}));
    const double rmse = fit["pooled"]["fit"]["position"].toDouble();
    CHECK_CONTAINS(lab.cli({"list", "studies", "--project", "p.twinbench"}).output, "S1 Identification");
    const QJsonValue shown = lab.json({"show", "S1", "--project", "p.twinbench"});
    QCOMPARE(shown["parameters"], fit["parameters"]);
    QCOMPARE(shown["stale"], false);
    QCOMPARE(lab.json({"run", "Swing", "--project", "p.twinbench"})["errors"]["hinge.position"]["rmse"],
             rmse);
    QCOMPARE(lab.json({"run", "swing.toml", "--actuator", "set.toml"})["errors"]["hinge.position"]["rmse"],
             rmse);
  }

  void aLogInDegreesFailsTheFitAndLeavesNoSet() {
    Lab lab;
    std::string swing = lab.read("swing.toml");
    const std::string channel = "'hinge.position'";
    lab.write("swing.toml", swing.replace(swing.find(channel), channel.size(),
                                          "{ channel = " + channel + ", scale = 57.29578 }"));
    const Finished finished =
        lab.identify("fit = ['swing.toml']" + friction, {"--out", "set.toml", "--project", "p.twinbench"});
    QCOMPARE(finished.status, 1);
    CHECK_CONTAINS(finished.errors, "radians");
    CHECK_CONTAINS(finished.output, "The fit has failed");
    QCOMPARE(std::ranges::count(lab.names(), "set.toml"), 0);
    QCOMPARE(lab.json({"history", "PULSE115", "--parameters", "--project", "p.twinbench"})["versions"]
                 .toArray()
                 .size(),
             1);
  }

  void theResultIsPrintedEvenIfItCannotBeStored() {
    Lab lab;
    Database(lab.path("p.twinbench"), true, migrations())
        .execute("CREATE TRIGGER full BEFORE INSERT ON study BEGIN SELECT RAISE(ABORT, 'no room'); END");
    const Finished finished = lab.identify("fit = ['swing.toml']" + friction,
                                           {"--json", "--out", "set.toml", "--project", "p.twinbench"});
    QCOMPARE(finished.status, 1);
    CHECK_CONTAINS(finished.errors, "The fit could not be stored");
    CHECK_NEAR(jsonOf(finished)["parameters"]["friction.coulomb"]["value"].toDouble(), 0.5, 0.02);
    CHECK_CONTAINS(lab.read("set.toml"), "identified: 95 % from");
  }

  void aNewcomerNeedsNoRange() {
    const QJsonValue result = jsonOf(Lab().identify("fit = ['swing.toml']" + friction, {"--json"}));
    CHECK_NEAR(result["parameters"]["friction.coulomb"]["value"].toDouble(), 0.5, 0.02);
  }

  void weakValidationIsWarnedOf() {
    Lab lab;
    CHECK_CONTAINS(lab.identify("fit = ['swing.toml']" + friction).errors, "There is no validation data");
    CHECK_CONTAINS(
        lab.identify("fit = ['swing.toml']\nvalidate = [{ experiment = 'swing.toml', window = [0.9, 1] }]" +
                     friction)
            .errors,
        "overlaps the fitting data of Swing");
  }

  void theSyntheticExampleFindsItsMakersValues() {
    const QJsonValue found =
        jsonOf(Lab().cli({"identify", sourcePath("projects/pendulum/study.toml"), "--json"}))["parameters"];
    CHECK_NEAR(found["motor.inertia"]["value"].toDouble(), 9e-4, 9e-6);
    CHECK_NEAR(found["friction.coulomb"]["value"].toDouble(), 0.3, 0.003);
    CHECK_NEAR(found["friction.viscous"]["value"].toDouble(), 0.02, 0.002);
    CHECK_NEAR(found["drive.bus_voltage"]["value"].toDouble(), 46.5, 0.05);
  }

  void aFaultyStudyIsRefusedWithItsCause() {
    Lab lab;
    const std::string fit = "fit = ['swing.toml']\n";
    const std::vector<std::pair<std::string, std::string>> cases{
        {fit, "parameter"},
        {"fit = []" + friction, "at least one experiment"},
        {"fit = ['none.toml']" + friction, "none.toml"},
        {"fit = ['bare.toml']" + friction, "has no measured recording"},
        {fit + "valdate = []" + friction, "validate"},
        {fit + "weights.position = 0" + friction, "too few measured samples"},
        {fit + "[[parameter]]\npath = 'friction.colomb'", "friction.coulomb"},
        {fit + "[[parameter]]\npath = 'control.mode'", "cannot be fitted"},
        {fit + friction + "range = [1, 0]", "lower end first"},
        {fit + friction + "range = [-1, 1]", "study.toml:5"},
        {"fit = [{ experiment = 'swing.toml', window = [5, 6] }]" + friction, "Swing"}};
    for (const auto& [study, message] : cases) {
      const Finished finished = lab.identify(study);
      CHECK_CONTAINS(finished.errors, message);
      QCOMPARE(finished.status, 2);
    }
    CHECK_CONTAINS(lab.identify(fit + friction, {"--out", "swing.toml"}).errors, "reads that file");
    QVERIFY(lab.identify(fit + friction, {"--out", "none/set.toml"}).errors.starts_with("error: --out"));
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::IdentifyTest)
#include "identify_test.moc"
