#include "core/hosted/hosted_drive.h"

#include "tests/support/checks.h"

namespace twinbench::test {
namespace {

constexpr double inertia = 0.01;

/// An ideal PD at 10 kHz: ω = 20 rad/s and ζ = 0.25 on `inertia`.
ActuatorParameters spring() {
  return makeActuator("ideal-pd", {{"control.stiffness", 4}, {"control.damping", 0.1}, {"drive.rate", 1e4}});
}

double stepResponse(double time) {
  const double damped = 20 * std::sqrt(1 - 0.25 * 0.25);
  return 1 - std::exp(-5 * time) * (std::cos(damped * time) + 5 / damped * std::sin(damped * time));
}

/// An inertia under a load of which the drive is never told.
struct SmallHost {
  Host host;
  double load = 0.0;
  HostedDrive drive{spring(), {}, host};
  std::vector<double> state = std::vector<double>(HostedDrive::stateSize(spring()));
  JointState<double> joint{};

  void step(const Command<double>& command) {
    const HostJoint start{joint, inertia};
    const double torque = drive.forecast(state, command, start).torque;
    const double gained = (torque + load) * host.step / inertia;
    joint.position += (joint.velocity + (host.isSemiImplicit ? gained : gained / 2)) * host.step;
    joint.velocity += gained;
    drive.commit(state, command, start, torque, joint);
  }
};

}  // namespace

class HostedDriveTest : public QObject {
  Q_OBJECT

 private slots:
  void substepsDivideTheFirmwaresPeriod() {
    QCOMPARE(Substeps::of(2e-3, 1e-4, 1e4).count, 20);
    QCOMPARE(Substeps::of(2e-3, 5e-5, 1e4).count, 40);
    QCOMPARE(Substeps::of(2.5e-4, 1e-4, 1e4).count, 5);
    QCOMPARE(Substeps::of(2.5e-4, 1e-4, 1e4).firmwareRate, 1e4);
    CHECK_NEAR(Substeps::of(1 / 239.0, 1e-4, 1e4).firmwareRate, 1e4, 5);
    CHECK_CONTAINS(messageOf([] { return Substeps::of(0, 1e-4, 1e4); }), "must be from");
  }

  void aCommandIsLateByWholePeriods() {
    const auto delayOf = [](double delay) {
      return CommandDelay(makeActuator("torque-source", {{"drive.rate", 1e4}, {"control.delay", delay}}));
    };
    const CommandDelay delay = delayOf(3e-4);
    std::vector<double> state(delay.stateSize());
    for (int period = 0; period < 10; ++period) {
      QCOMPARE(delay.pass(state, {period + 1.0, 0, 0, 1}).position, std::max(period - 3, 0) + 1.0);
    }
    QCOMPARE(delayOf(0).stateSize(), 0);
  }

  /// Holding the PD's torque over 10 ms would take half of its damping, and err by 0.2 rad.
  void aLongStepKeepsTheClosedFormsResponse() {
    for (const bool isSemiImplicit : {false, true}) {
      for (const double step : {1e-4, 2e-3, 1e-2}) {
        SmallHost host{{.step = step, .isSemiImplicit = isSemiImplicit, .inertia = inertia}};
        for (int i = 1; i * step < 1; ++i) {
          host.step({1, 0, 0, 1});
          CHECK_NEAR(host.joint.position, stepResponse(i * step), 5e-3);
        }
      }
    }
  }

  void anUnknownLoadSagsTheSpringByItsShare() {
    SmallHost host{{.step = 1e-2, .isSemiImplicit = true, .inertia = inertia}, -1};
    for (int i = 0; i < 400; ++i) {
      host.step({1, 0, 0, 1});
    }
    CHECK_NEAR(host.joint.position, 1 - 1.0 / 4, 1e-6);
  }

  void theStateAloneCarriesARun() {
    const Host settings{.step = 2e-3, .isSemiImplicit = true, .inertia = inertia};
    SmallHost first{settings, -1};
    SmallHost second{settings, -1};
    for (int i = 0; i < 20; ++i) {
      first.step({1, 0, 0, 1});
      second.step({-3, 0, 0, 1});
    }
    second.state = first.state;
    second.joint = first.joint;
    for (int i = 0; i < 20; ++i) {
      second.drive.forecast(second.state, {9, 0, 0, 1}, {{5, 5}, inertia});
      first.step({1, 0, 0, 1});
      second.step({1, 0, 0, 1});
    }
    QVERIFY(first.joint.position > 0.1);
    QVERIFY(second.state == first.state);
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::HostedDriveTest)
#include "hosted_drive_test.moc"
