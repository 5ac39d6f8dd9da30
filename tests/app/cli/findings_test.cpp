#include <fmt/core.h>
#include <QJsonArray>
#include "tests/support/checks.h"
#include "tests/support/cli_folder.h"
#include "tests/support/rig.h"

namespace twinbench::test {
namespace {

using Words = std::vector<std::string>;

/// A smooth move with a log of it, in radians times `scale`; and a study of its friction.
struct Desk : CliFolder {
  explicit Desk(double scale, const std::string& top = "", const std::string& parameters = "") {
    std::string log = "t,q\n";
    for (int i = 0; i <= 100; ++i) {
      const double share = std::clamp(i / 50.0 - 0.4, 0.0, 1.0);
      log += fmt::format("{},{}\n", i / 100.0, scale * 0.5 * share * share * (3 - 2 * share));
    }
    write("log.csv", log);
    write("model.xml", linkModel());
    write("move.toml", top + Rig{.reference = "{ kind = 'segments', segments = [{ kind = 'hold', duration = "
                                              "0.2 }, { kind = 'cubic', to = 0.5, duration = 0.5 }] }",
                                 .parameters = parameters,
                                 .joint = "measured = { file = 'log.csv', position = 'q' }"}
                                 .text());
    write("study.toml",
          "fit = ['move.toml']\ncompare = false\n[[parameter]]\npath = 'friction.coulomb'\nrange = [0, 1]\n");
  }
};

const std::vector<Words> commands{{"run", "move.toml", "--project", "p.twinbench"},
                                  {"trajectory", "move.toml"},
                                  {"analyse", "1", "--project", "p.twinbench"},
                                  {"matrix", "--project", "p.twinbench", "--with", "own"},
                                  {"identify", "study.toml"},
                                  {"sweep", "study.toml", "--samples", "3"},
                                  {"uncertainty", "study.toml", "--samples", "3"},
                                  {"sensitivity", "study.toml"},
                                  {"tune", "move.toml"},
                                  {"size", "move.toml"},
                                  {"demand", "move.toml"},
                                  {"converge", "move.toml"},
                                  {"verify", "move.toml"},
                                  {"export-twin", "move.toml", "--out", "twin"}};

QJsonValue findingIn(const QJsonValue& json, const QString& code) {
  for (const QJsonValue finding : json["findings"].toArray()) {
    if (finding["code"] == code) {
      return finding;
    }
  }
  return {};
}

}  // namespace

class FindingsTest : public QObject {
  Q_OBJECT

 private slots:
  void aLogInDegreesFailsEveryCommandThatUsesIt() {
    const Desk desk(57.2958);
    for (Words words : commands) {
      words.emplace_back("--json");
      const Finished done = desk.cli(words);
      const QJsonValue json = QJsonDocument::fromJson(QByteArray::fromStdString(done.output)).object();
      QVERIFY2(done.status == 1, (words[0] + ": " + done.errors).c_str());
      CHECK_CONTAINS(done.errors, "[wrong-scale]");
      const QJsonValue first = json["findings"][0];
      QVERIFY2(first["code"] == "wrong-scale" && first["severity"] == "error" && first["subject"] == "hinge",
               words[0].c_str());
      QCOMPARE(json["warnings"][0], first["text"]);
    }
    QCOMPARE(findingIn(desk.json({"show", "1", "--project", "p.twinbench"}), "wrong-scale")["severity"],
             "error");
    QCOMPARE(desk.json({"report", "--project", "p.twinbench", "--out", "r.html"})["passed"], false);
    CHECK_CONTAINS(desk.read("r.html"), "Fail. Runs with an error among their findings");
  }

  void anAcceptedErrorIsStillShown() {
    const Desk desk(57.2958, "accept = ['wrong-scale']\n");
    for (const Words& words : {commands[0], commands[5]}) {
      const Finished done = desk.cli(words);
      QCOMPARE(done.status, 0);
      CHECK_CONTAINS(done.errors, "The experiment accepts this.");
    }
  }

  void everyCommandThatSimulatesTellsOfChatter() {
    const Desk desk(1, "", "control.velocity_kp = 900");
    for (const Words& words : commands) {
      const QJsonValue json = desk.json(words);
      const bool simulates = words[0] != "trajectory" && words[0] != "size" && words[0] != "demand";
      QVERIFY2(findingIn(json, "unstable").isObject(), words[0].c_str());
      QVERIFY2(findingIn(json, "chatter").isObject() == simulates, words[0].c_str());
    }
  }

  void aSweepCountsTheSamplesThatHaveAFinding() {
    Desk desk(1);
    desk.write("gains.toml",
               "fit = ['move.toml']\n[[parameter]]\npath = 'control.velocity_kp'\nrange = [3, 900]\n");
    const QJsonValue json =
        desk.json({"sweep", "gains.toml", "--method", "grid", "--samples", "3", "--csv", "rows.csv"});
    CHECK_CONTAINS(findingIn(json, "chatter")["text"].toString().toStdString(),
                   "In 1 of 3 samples, such as: hinge chatters");
    CHECK_CONTAINS(desk.read("rows.csv"), ",ok,,chatter\n");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::FindingsTest)
#include "findings_test.moc"
