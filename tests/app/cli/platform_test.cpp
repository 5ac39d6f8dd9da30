#include <fmt/core.h>

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include "app/workflow/experiment/platforms.h"
#include "app/workflow/project/examples.h"
#include "core/base/text.h"
#include "storage/experiment/design_file.h"
#include "storage/project/project.h"
#include "storage/recording/signals/channel_choice.h"
#include "storage/recording/text/csv_reader.h"
#include "tests/support/checks.h"
#include "tests/support/cli_folder.h"

namespace twinbench::test {
namespace {

/// A folder with a design.
struct Shop : CliFolder {
  Shop() { write("design.toml", writeDesign(typicalDesign())); }

  /// The example, with one part of its experiment replaced wherever it stands.
  std::string example(const std::string& part, const std::string& replacement) {
    for (const std::string name : {"platform.toml", "recordings/synthetic-load-cells.csv"}) {
      write(name, contentsOf(sourcePath("projects/stewart/" + name)));
    }
    return write("motion.toml", QString::fromStdString(contentsOf(sourcePath("projects/stewart/motion.toml")))
                                    .replace(part.c_str(), replacement.c_str())
                                    .toStdString());
  }
};

}  // namespace

class PlatformCommandTest : public QObject {
  Q_OBJECT

 private slots:
  void lengthsGiveBackThePose() {
    const Shop shop;
    const QJsonValue pose = shop.json({"stewart", "design.toml", "--pose", "-50 mm,0.02,0.9,5deg,-0.1,0.2"});
    QVERIFY(pose["feasible"].toBool());
    std::vector<std::string> lengths(legCount);
    for (std::size_t leg = 0; leg < legCount; ++leg) {
      lengths[leg] = fmt::format("{}", pose["lengths"][static_cast<int>(leg)].toDouble());
    }
    const QJsonValue back = shop.json({"stewart", "design.toml", "--lengths", join(lengths, ",")});
    const std::array wanted{-0.05, 0.02, 0.9, std::numbers::pi / 36, -0.1, 0.2};
    for (int i = 0; i < 6; ++i) {
      CHECK_NEAR(back["pose"][i].toDouble(9), wanted.at(i), 1e-9);
    }
  }

  void anInfeasiblePoseIsAnAnswer() {
    const Shop shop;
    const Finished high = shop.cli({"stewart", "design.toml", "--pose", "0,0,1.3,0,0,0"});
    QCOMPARE(high.status, 0);
    CHECK_CONTAINS(high.output, "The pose is not feasible");
    CHECK_CONTAINS(high.errors, "past its extended length");
    const QJsonValue singular =
        shop.json({"stewart", "design.toml", "--pose", "0,0,0.8,0,0,90deg", "--workspace"});
    QVERIFY(singular["static_forces"][0].isNull());
    QCOMPARE(singular["violations"].toArray().last().toObject()["limit"].toString(), "singularity");
    QCOMPARE(singular["workspace"]["volume"].toDouble(1), 0.0);
    QVERIFY(shop.json({"stewart", "design.toml", "--workspace"})["workspace"]["bounded_by"]["extended"]
                .toDouble() > 0.2);
  }

  void badInputNamesItsCause() {
    Shop shop;
    shop.write("slip.toml", "strok = 0.4\n");
    for (const auto& [words, message] : std::vector<std::pair<std::vector<std::string>, std::string>>{
             {{"design.toml", "--pose", "0,0,0,9,0,0,0"}, "has 7 values"},
             {{"design.toml", "--pose", "0,0,0.9,0,0,"}, "--pose"},
             {{"design.toml", "--pose", "0,0,nan,0,0,0"}, "--pose"},
             {{"design.toml", "--pose", "0,0,9 deg,0,0,0"}, "deg"},
             {{"design.toml", "--lengths", "1,1,1,1,1,9"}, "singularity"},
             {{"design.toml", "--mjcf", "./design.toml"}, "reads that file"},
             {{"design.toml", "--out", "slip.toml"}, "is there already"},
             {{"slip.toml"}, "stroke"},
             {{sourcePath("projects/arm/reach.toml")}, "is not a platform's design"}}) {
      std::vector<std::string> command{"stewart"};
      command.insert(command.end(), words.begin(), words.end());
      const Finished refused = shop.cli(command);
      QCOMPARE(refused.status, 2);
      CHECK_CONTAINS(refused.errors, message);
    }
    QCOMPARE(loadDesign(shop.path("design.toml")), typicalDesign());
    CHECK_CONTAINS(shop.cli({"run", "design.toml"}).errors, "`stewart --out` makes one");
    CHECK_CONTAINS(shop.cli({"run", sourcePath("projects/pendulum/link.xml")}).errors, "`import` makes one");
  }

  void theExportsDescribeTheSamePlatform() {
    const Shop shop;
    QCOMPARE(shop.cli({"stewart", "design.toml", "--csv", "joints.csv", "--mjcf", "model.xml"}).status, 0);
    const Recording joints = readCsv(shop.read("joints.csv"));
    const auto at = [&](const std::string& prefix, std::size_t row) {
      const auto cell = [&](const char* axis) { return findChannel(joints, prefix + axis).values.at(row); };
      return Vector3{cell("x"), cell("y"), cell("z")};
    };
    for (std::size_t leg = 0; leg < legCount; ++leg) {
      const Vector3 span = at("lowest_", legCount + leg) - at("lowest_", leg);
      CHECK_NEAR(span.norm(), 0.8, 1e-8);
      CHECK_NEAR(distance(span / 0.8, at("axis_", leg)), 0, 1e-8);
      CHECK_NEAR(at("", legCount + leg).norm(), 0.4, 1e-8);
    }
    CHECK_NEAR(shop.json({"inspect", "model.xml"})["mass"].toDouble(), 125 + 6 * 8.6, 1e-6);
  }

  void aDesignIsVersionedAndItsRunsRepeat() {
    Shop shop;
    QCOMPARE(shop.cli({"stewart", "design.toml", "--out", "first.toml"}).status, 0);
    const QJsonValue run = shop.json({"run", "first.toml", "--project", "p", "--record-rate", "100"});
    QCOMPARE(run["warnings"].toArray().size(), 0);
    QVERIFY(run["loop_gap"].toDouble(1) < 10e-6);
    PlatformDesign heavier = typicalDesign();
    heavier.payloadMass = 150;
    shop.write("design.toml", writeDesign(heavier));
    QVERIFY(shop.json({"demand", "first.toml", "--project", "p"})["feasible"].toBool());
    QVERIFY(shop.json({"rerun", "1", "--project", "p"})["identical"].toBool());
    const Project project(shop.path("p"), Project::Open::Existing);
    const std::vector<ProjectItem> versions = project.items(FileRole::Model, Project::Versions::All);
    QCOMPARE(versions.size(), 2);
    QCOMPARE(readDesign(project.file(versions[0].sha256).bytes(), ""), typicalDesign());
    QCOMPARE(readDesign(project.file(versions[1].sha256).bytes(), ""), heavier);
  }

  void verificationFindsTheLagAndAWrongPayload() {
    Shop shop;
    const std::string unaligned = shop.example("shift = \"-40 ms\"", "");
    const QJsonValue result = shop.json({"verify", unaligned});
    CHECK_NEAR(result["lags"]["recordings/synthetic-load-cells.csv"].toDouble(), 0.04, 1e-3);
    QVERIFY(result["passed"].toBool() && result["synthetic"].toBool());
    const Finished light = shop.cli({"verify", unaligned, "--set", "body.payload.mass=90"});
    QCOMPARE(light.status, 1);
    CHECK_CONTAINS(light.output, "outside the sensor's tolerance");
  }

  void theExampleInstallsAndReports() {
    const Shop shop;
    installExample(findExample("stewart"), shop.path("p"));
    const std::vector<RunRecord> runs = Project(shop.path("p"), Project::Open::Existing).runs();
    QCOMPARE(runs.size(), 2);
    QCOMPARE(join(runs[0].outcome.warnings), "");
    QCOMPARE(runs[0].outcome.scores.size(), 6);
    for (const Score& score : runs[0].outcome.scores) {
      QVERIFY(score.synthetic && score.channel.ends_with("load_cell") && score.error.rmse < 12.5);
    }
    QCOMPARE(shop.cli({"report", "--project", "p", "--out", "review.html"}).status, 0);
    CHECK_CONTAINS(shop.read("review.html"), "leg6.load_cell");
  }

  void theScriptMakesTheSyntheticRecording() {
    const Scratch scratch;
    const Finished script =
        runProgram({sourcePath("projects/stewart/recordings/generate.sh"), scratch.path()}, scratch.path(),
                   {std::string("TWINBENCH_CLI=") + cliProgram});
    QVERIFY2(script.status == 0, script.errors.c_str());
    const Recording made = readCsv(scratch.read("synthetic-load-cells.csv"));
    const Recording kept =
        readCsv(contentsOf(sourcePath("projects/stewart/recordings/synthetic-load-cells.csv")));
    QVERIFY(kept.synthetic);
    QCOMPARE(made.rows(), kept.rows());
    for (std::size_t row = 0; row < kept.rows(); ++row) {
      CHECK_NEAR(made.channels.at(6).values[row], kept.channels.at(6).values[row], 0.75);  // Half the noise.
    }
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::PlatformCommandTest)
#include "platform_test.moc"
