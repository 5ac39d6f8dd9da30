#include <cstring>
#include <set>

#include "core/actuator/kernels.h"
#include "core/base/text.h"
#include "core/study/parameter_labels.h"
#include "tests/core/actuator/dynamometer.h"
#include "tests/support/checks.h"

namespace twinbench::test {
namespace {

struct Mask {
  bool left;
  bool right;
  friend Mask operator&&(Mask a, Mask b) { return {a.left && b.left, a.right && b.right}; }
  friend Mask operator||(Mask a, Mask b) { return {a.left || b.left, a.right || b.right}; }
};

/// Two lanes, with no more than number.h asks for: a kernel that branches on a value will not compile.
struct Pair {
  double left;
  double right;
  Pair() = default;
  explicit Pair(double both) : left(both), right(both) {}
  Pair(double first, double second) : left(first), right(second) {}
  Pair operator-() const { return {-left, -right}; }
  friend Pair operator+(Pair a, Pair b) { return {a.left + b.left, a.right + b.right}; }
  friend Pair operator-(Pair a, Pair b) { return {a.left - b.left, a.right - b.right}; }
  friend Pair operator*(Pair a, Pair b) { return {a.left * b.left, a.right * b.right}; }
  friend Pair operator/(Pair a, Pair b) { return {a.left / b.left, a.right / b.right}; }
  friend Mask operator>(Pair a, Pair b) { return {a.left > b.left, a.right > b.right}; }
  friend Mask operator<(Pair a, Pair b) { return b > a; }
  friend Pair select(Mask mask, Pair a, Pair b) {
    return {mask.left ? a.left : b.left, mask.right ? a.right : b.right};
  }
  friend Pair sqrt(Pair a) { return {std::sqrt(a.left), std::sqrt(a.right)}; }
  friend Pair nearbyint(Pair a) { return {std::rint(a.left), std::rint(a.right)}; }
};

PmsmParameters limitedTwin() {
  PmsmParameters twin =
      plainTwin({.positionKp = 10, .velocityKp = 2, .velocityKi = 20, .velocityFilter = 900});
  twin.drive = {.busVoltage = 24, .currentLimit = 5};
  twin.sensor = {.motorBits = 16, .outputBits = 16};
  return twin;
}

/// One lane runs into the limits and the other does not. The lanes go through every stage, and the scalars
/// only through those that they need.
template <class Parameters>
void compareLanesWithScalars(const Parameters& parameters) {
  const Timing timing(parameters.parts(), 1e-4);
  const KernelOf<Parameters, Pair> kernel(parameters, parameters.parts(), timing);
  const Stages all{.mask = ~0U ^ (1U << static_cast<unsigned>(Stage::LongStep)),
                   .history = maxLatencyPeriods};
  JointState<Pair> joint{Pair(0.0), Pair(0.0)};
  auto state = kernel.start(joint, all);
  for (int tick = 0; tick < 3000; ++tick) {
    kernel.control(state, {{0.1, -6}, Pair(0.0), Pair(0.0), Pair(1.0)}, joint, all);
    joint.velocity = joint.velocity + Pair(1e-4) * kernel.beginStep(state, all) / Pair(0.05);
    joint.position = joint.position + Pair(1e-4) * joint.velocity;
    kernel.advance(state, joint, Pair(0.0), all);
  }
  for (const auto& [target, reached] : {std::pair{0.1, joint.position.left}, {-6.0, joint.position.right}}) {
    Dynamometer rig(parameters, 0.05);
    rig.hold({target, 0, 0, 1}, 0.3);
    CHECK_NEAR(reached, rig.joint.position, 0);
  }
}

template <class Parameters>
void checkEveryMemberIsDeclared(std::size_t omitted = 0) {
  Parameters parameters;
  std::set<const void*> members;
  for (const BoundField& each : boundFieldsOf(parameters)) {
    members.insert(each.member);
  }
  // A choice is padded to a double's size.
  QCOMPARE(members.size() + omitted, sizeof(Parameters) / sizeof(double));
}

}  // namespace

/// What lets the kernel run in SIMD lanes and inside other simulators.
class KernelFormTest : public QObject {
  Q_OBJECT

 private slots:
  void lanesGiveTheSameBitsAsScalars() {
    compareLanesWithScalars(limitedTwin());
    PmsmParameters detailed = limitedTwin();
    detailed.limit.acceleration = 400;
    detailed.firmware.rate = 2500;
    detailed.gear.stiffness = 900;
    detailed.motor.inertia = 1e-3;
    detailed.friction = {.coulomb = 0.1, .breakaway = 0.2};
    compareLanesWithScalars(detailed);
    compareLanesWithScalars(IdealPdParameters{{ControlMode::Position, 40, 2, 20}});
  }

  void theKernelsOwnFunctionsAreTheLibrarys() {
    for (int i = -500; i <= 500; ++i) {
      CHECK_NEAR(exponential(i / 100.0) / std::exp(i / 100.0), 1, 1e-11);
      CHECK_NEAR(phasorOfTurns(i / 97.0).sine, std::sin(2 * std::numbers::pi * i / 97), 1e-13);
      CHECK_NEAR(phasorOfTurns(i / 97.0).cosine, std::cos(2 * std::numbers::pi * i / 97), 1e-13);
    }
  }

  void theStateIsAllThatChanges() {
    using State = KernelOf<PmsmParameters, double>::State;
    static_assert(std::is_trivially_copyable_v<State> &&
                  sizeof(KernelOf<PmsmParameters, Pair>::State) == 2 * sizeof(State));
    Dynamometer original(limitedTwin(), 0.05);
    original.hold({3, 0, 0, 1}, 0.1);
    Dynamometer resumed(limitedTwin(), 0.05, original.joint);
    std::memcpy(&resumed.state, &original.state, sizeof(State));
    original.hold({-1, 0, 0, 1}, 0.1);
    resumed.hold({-1, 0, 0, 1}, 0.1);
    CHECK_NEAR(resumed.joint.position, original.joint.position, 0);
  }

  void everyParameterAndChannelIsDeclared() {
    checkEveryMemberIsDeclared<PmsmParameters>();
    // Of friction, the ideal joint has only the Coulomb and the viscous term.
    checkEveryMemberIsDeclared<IdealPdParameters>(sizeof(Friction) / sizeof(double) - 2);
    const Telemetry<double> sample;
    std::set<const double*> members;
    for (const ChannelInfo& channel : jointChannels) {
      members.insert(&(sample.*channel.member));
    }
    QCOMPARE(members.size(), sizeof(sample) / sizeof(double));
  }

  void everyParameterHasHelpAndAnAllowedDefault() {
    for (const std::string& kind : actuatorKinds()) {
      for (const ParameterInfo& info : parametersOf(kind)) {
        QVERIFY2(!info.label.empty() && info.help.ends_with('.'), info.path.c_str());
        QVERIFY2(info.is(Required) || info.range.contains(info.defaultValue), info.path.c_str());
      }
    }
  }

  void aParameterHasOneNameInEveryKindAndSharesItWithNone() {
    for (const std::string& kind : actuatorKinds()) {
      std::set<std::string_view> labels;
      for (const ParameterInfo& info : parametersOf(kind)) {
        QVERIFY2(labels.insert(info.label).second, info.path.c_str());
        QCOMPARE(std::string(parameterLabel("elbow:" + info.path)), std::string(info.label));
      }
    }
    QCOMPARE(std::string(parameterLabel("body.upper.arm.mass")), "Mass");
  }

  void aParameterIsFoundByItsSynonyms() {
    const auto found = [](const char* kind, const char* filter) {
      std::vector<ParameterInfo> matching = parametersOf(kind);
      std::erase_if(matching, [&](const ParameterInfo& info) { return !info.matches(filter); });
      return join(pathsOf(matching));
    };
    for (const char* kind : {"pmsm", "dc-servo", "ideal-pd", "torque-source"}) {
      QCOMPARE(found(kind, "Armature"), "motor.inertia");
      QCOMPARE(found(kind, "frictionloss"), "friction.coulomb");
    }
    QCOMPARE(found("pmsm", " loss  packet"), "control.loss");
    QCOMPARE(suggestParameter(parametersOf("pmsm"), "motor.armature"), "Did you mean \"motor.inertia\"?");
    QCOMPARE(suggestParameter(parametersOf("pmsm"), "friction.coulom"), "Did you mean \"friction.coulomb\"?");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::KernelFormTest)
#include "kernel_form_test.moc"
