#include <random>

#include "core/study/identify/identification.h"
#include "storage/resolve/resolve.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"

namespace twinbench::test {
namespace {

constexpr int joints = 17;
constexpr double noise = 1e-4;  // rad

/// Links side by side, whose small steps pull with less than much of the friction's range.
Experiment links() {
  QString model = "<mujoco><worldbody>";
  QString text = "[mechanism]\nmodel = 'links.xml'\n[simulation]\nduration = 0.4\n";
  for (int i = 0; i < joints; ++i) {
    model += QString(
                 "<body pos='%1 0 0'><joint name='j%1' axis='0 1 0'/>"
                 "<inertial pos='0 0 -0.1' mass='0.6' diaginertia='0.004 0.004 0.002'/></body>")
                 .arg(i);
    text += QString(
                "[[joint]]\nname = 'j%1'\nactuator = 'drive.toml'\n"
                "reference = { kind = 'steps', values = [0.1, -0.05, 0.15], hold = 0.13 }\n")
                .arg(i);
  }
  return resolve(
      bundleOf(text.toStdString(),
               {{"links.xml", model.toStdString() + "</worldbody></mujoco>"},
                {"drive.toml", "kind = 'ideal-pd'\ncontrol = { stiffness = 20, damping = 0.5 }"}}));
}

}  // namespace

class ManyParametersTest : public QObject {
  Q_OBJECT

 private slots:
  void fiftyParametersConvergeFromTheMiddleOfWideRanges() {
    FitProblem problem{.fit = {links()}, .options = {.compares = false, .startsInMiddle = true}};
    Experiment& experiment = problem.fit[0];
    std::mt19937 generator(1);
    std::vector<double> truth;
    for (const JointSetup& joint : experiment.joints) {
      for (const auto& [path, typical, high] : {std::tuple{"friction.coulomb", 0.4, 8.0},
                                                {"friction.viscous", 0.1, 1.0},
                                                {"motor.inertia", 0.02, 0.1}}) {
        problem.parameters.push_back({.joint = joint.name, .path = path, .high = high});
        truth.push_back(typical * std::uniform_real_distribution(0.5, 1.5)(generator));
      }
    }
    const Result run =
        simulate(withVariant(experiment, variantOf(experiment, problem.parameters, truth)), {});
    std::normal_distribution normal(0.0, noise);
    for (JointSetup& joint : experiment.joints) {
      for (std::size_t i = 0; i < run.trace.size(); i += 20) {
        joint.measured.series[Quantity::Position].append(
            run.trace.time()[i], run[joint.name + ".position"][i] + normal(generator));
      }
    }
    const Identification result = identify(problem);
    int covered = 0;
    for (std::size_t i = 0; i < truth.size(); ++i) {
      covered +=
          static_cast<int>(result.estimates[i].low <= truth[i] && truth[i] <= result.estimates[i].high);
    }
    qInfo("covered %d of %zu, in %d evaluations", covered, truth.size(),
          static_cast<int>(result.evaluations));
    CHECK_NEAR(result.fit[Quantity::Position].value(), noise, 0.05 * noise);
    QCOMPARE(join(result.warnings), "");
    QVERIFY(covered >= 45);  // Binomial at 95 %: fewer of 51 come once in 80.
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::ManyParametersTest)
#include "many_parameters_test.moc"
