#include <fmt/core.h>

#include "app/workflow/experiment/edits.h"
#include "core/simulation/batch/batch.h"
#include "storage/resolve/resolve.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"

Q_DECLARE_METATYPE(twinbench::EngineKind)

namespace twinbench::test {
namespace {

constexpr double mass = 2;  // kg

/// A mass on a slide along x and one along z, with nothing but a force of `push` along x. It starts at a
/// height of 0.3 m.
ExperimentBundle gantry(const std::string& table, double push = 0, const std::string& sensors = "") {
  return bundleOf(
      fmt::format("[mechanism]\nmodel = 'm.xml'\nparameters = {{ {} }}\n[simulation]\nduration = 2\n"
                  "[tool]\nframe = 'tip'\n[[joint]]\nname = 'x'\nactuator = 'ideal-pd'\nreference = {}\n"
                  "parameters = {{ control.mode = 'torque' }}\n",
                  table, steps(std::to_string(push))),
      {{"m.xml",
        "<mujoco><worldbody><body pos='0 0 0.4'><joint name='x' type='slide' axis='1 0 0'/><site "
        "name='cell'/>"
        "<inertial pos='0 0 0' mass='1e-6' diaginertia='1 1 1'/><body><joint name='z' type='slide'/>"
        "<inertial pos='0 0 0' mass='2' diaginertia='1 1 1'/><site name='tip' pos='0.1 0 -0.1'/>"
        "</body></body></worldbody><sensor>" +
            sensors + "</sensor></mujoco>"}});
}

/// Three servos on a raised and turned base, and a locked wrist. Their commands would take the tool below 0.2
/// m.
ExperimentBundle arm(const std::string& table) {
  std::string text = "[mechanism]\nmodel = 'm.xml'\nother_joints = 'locked'\nparameters = { " + table +
                     " }\n[tool]\nframe = 'hand'\noffset = [0.05, 0.02, 0]\n";
  for (const auto& [joint, goal] :
       {std::pair{"pan", "0, 0.4"}, {"lift", "0.3, 0.3"}, {"elbow", "0.4, 0.2"}}) {
    text += fmt::format(
        "[[joint]]\nname = '{}'\nactuator = 'generic-joint'\ninitial_position = 0\nreference = {}\n"
        "measured = {{ file = 'log.csv', position = 'q' }}\nparameters = {{ control.stiffness = 20, "
        "control.damping = 2, friction.coulomb = 0, motor.inertia = 0.01 }}\n",
        joint, steps(goal, 1));
  }
  const std::string link = "<inertial pos='0.1 0 0' mass='0.3' diaginertia='1e-3 1e-3 1e-3'/>";
  return bundleOf(
      text, {{"log.csv", "t,q\n0,0\n1,0.3\n2,0.6\n3,0.6\n"},
             {"m.xml",
              fmt::format("<mujoco><worldbody><body pos='0.1 0.2 0.3' euler='0 0 30'><joint name='pan'/>{0}"
                          "<body pos='0 0 0.05'><joint name='lift' axis='0 1 0'/>{0}"
                          "<body pos='0.2 0 0'><joint name='elbow' axis='0 1 0'/>{0}"
                          "<body name='hand' pos='0.2 0 0'><joint name='wrist' axis='1 0 0'/>{0}"
                          "</body></body></body></body></worldbody></mujoco>",
                          link)}});
}

}  // namespace

class TableTest : public QObject {
  Q_OBJECT

  static void addEngines() {
    QTest::addColumn<EngineKind>("engine");
    for (const EngineKind engine : {EngineKind::Exact, EngineKind::MultiRate, EngineKind::SubStep}) {
      QTest::newRow(std::string(nameOf(engine)).c_str()) << engine;
    }
  }

 private slots:
  void aDroppedMassSinksAsItsEnergySaysAndComesBack_data() { addEngines(); }

  /// m·g·(h + d) = k·d²/2
  void aDroppedMassSinksAsItsEnergySaysAndComesBack() {
    QFETCH(const EngineKind, engine);
    const Result run = simulate(gantry("table.height = 0.25, table.stiffness = 4000"), engine);
    const double rest = mass * gravity / 4000;
    const std::vector<double>& heights = run["tool.z"];
    const std::span first(heights.begin(), heights.size() / 6);  // It has one bounce.
    const auto lowest = std::ranges::min_element(first);
    CHECK_NEAR(0.25 - *lowest, rest + std::sqrt(rest * rest + 2 * rest * 0.05), 1e-4);
    CHECK_NEAR(*std::max_element(lowest, first.end()), 0.3, 5e-4);
  }

  void aPushedMassSlidesAgainstCoulombsFriction_data() { addEngines(); }

  /// It starts at its depth of rest, m·g/k.
  void aPushedMassSlidesAgainstCoulombsFriction() {
    QFETCH(const EngineKind, engine);
    const std::string table =
        fmt::format("table.height = {}, table.friction = 0.25", 0.3 + mass * gravity / 2000);
    const Result sliding = simulate(gantry(table, 8), engine);
    CHECK_NEAR(sliding.at("x.velocity", 2) - sliding.at("x.velocity", 1), 8 / mass - 0.25 * gravity, 1e-3);
    // At 0.6 of the limit, v/√(v² + v₀²) = 0.6.
    CHECK_NEAR(simulate(gantry(table, 0.6 * 0.25 * mass * gravity), engine)["x.velocity"].back(), 0.75 * 0.02,
               1e-6);
  }

  /// The slide along z carries nothing along z, so its carriage's load cell reads the carriage alone.
  void aLoadCellKnowsOfTheTablesForce() {
    const Result run = simulate(gantry(fmt::format("table.height = {}", 0.3 + mass * gravity / 2000), 0,
                                       "<force name='x.load_cell' site='cell'/>"));
    CHECK_NEAR(run["x.load_cell"].back(), 0, 1e-4);
  }

  void anArmsEnginesAgreeOnIt() {
    const ExperimentBundle bundle = arm("table.height = 0.2");
    const Result exact = simulate(bundle, EngineKind::Exact);
    QVERIFY(simulate(arm(""))["tool.z"].back() < 0.16);
    CHECK_NEAR(exact["tool.z"].back(), 0.2 - 0.003, 0.003);
    for (const EngineKind engine : {EngineKind::MultiRate, EngineKind::SubStep}) {
      const Result run = simulate(bundle, engine);
      for (const char* channel : {"pan.position", "lift.position", "elbow.position"}) {
        for (std::size_t i = 0; i < exact[channel].size(); ++i) {
          CHECK_NEAR(run[channel][i], exact[channel][i], 1e-3);
        }
      }
    }
  }

  void eachVariantOfABatchHasItsOwn() {
    const Experiment experiment = resolve(arm(""));
    const std::vector<Variant> variants{{},
                                        {{"", "table.height", -1}},
                                        {{"", "table.height", 0.2}},
                                        {{"", "table.height", 0.2}, {"", "table.friction", 1}},
                                        {{"", "table.height", 0.25}, {"", "table.stiffness", 300}}};
    const std::vector<BatchResult> together = runBatch(experiment, variants, {.threads = 1});
    for (std::size_t i = 1; i < variants.size(); ++i) {
      QCOMPARE(together[i].scores == together[i - 1].scores, i == 1);
      QVERIFY(together[i].scores == runBatch(withVariant(experiment, variants[i]), {{}}).front().scores);
    }
  }

  void aHeightThatIsSetBringsAToolAndOneInAFileNeedsIt() {
    ExperimentBundle bundle = arm("");
    bundle.spec.fittings.tool.reset();
    applyAssignment(bundle, "table.height=200mm");
    QCOMPARE(bundle.spec.fittings.tool.value_or(Tool()).frame, "hand");
    bundle.spec.fittings.tool.reset();
    CHECK_CONTAINS(messageOf([&] { return resolve(bundle); }), "table.height needs a [tool]");
  }

  void aTableAboveTheToolOrUnderOneJointIsRefused() {
    for (const std::string height : {"2", "inf"}) {
      CHECK_CONTAINS(messageOf([&] { return resolve(arm("table.height = " + height)); }),
                     "hand starts at a height of 0.35 m, far below table.height");
    }
    ExperimentBundle bundle = arm("table.height = 0.2");
    bundle.spec.joints.resize(1);
    CHECK_CONTAINS(messageOf([&] { return resolve(bundle); }), "two joints or more");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::TableTest)
#include "table_test.moc"
