#include <fmt/core.h>

#include "app/workflow/experiment/edits.h"
#include "core/actuator/parts/signals.h"
#include "core/base/text.h"
#include "storage/resolve/resolve.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"

namespace twinbench::test {
namespace {

/// 3 kg·m² about its joint, and balanced.
constexpr const char* heavy = "body.link = { inertia_x = 2, inertia_y = 3, inertia_z = 2 }\n";

Experiment tuned(const Rig& rig, double bandwidth) {
  ExperimentBundle bundle = rig.bundle();
  applyGains(bundle, suggestGains(resolve(bundle), bandwidth));
  return resolve(bundle);
}

double swingFrom(const Result& run, const std::string& channel, double time) {
  const auto [low, high] = std::minmax_element(
      run[channel].begin() + static_cast<std::ptrdiff_t>(run.trace.indexAt(time)), run[channel].end());
  return (*high - *low) / 2;
}

}  // namespace

class GainSuggestionTest : public QObject {
  Q_OBJECT

 private slots:
  void eachModeGetsTheBandwidthThatWasAskedFor() {
    for (const char* actuator : {"pulse115", "ideal-pd"}) {
      for (const std::string mode : {"position", "impedance", "velocity"}) {
        const std::string friction = actuator == std::string("pulse115") ? "friction.coulomb = 0\n" : "";
        Experiment experiment =
            tuned({.actuator = actuator,
                   .duration = 6,
                   .parameters = fmt::format("{}{}control.mode = '{}'", heavy, friction, mode)},
                  2);
        const Quantity quantity = mode == "velocity" ? Quantity::Velocity : Quantity::Position;
        Series& sine = experiment.joints[0].reference.series[quantity] = {};
        for (int sample = 0; sample < 6000; ++sample) {
          sine.append(1e-3 * sample, 0.01 * std::sin(2 * std::numbers::pi * 2 * 1e-3 * sample));
        }
        // The rules leave out 0.6 ms of lag, which is 0.75% of a radian at 2 Hz.
        CHECK_NEAR(swingFrom(simulate(experiment, {}), channelName("hinge", nameOf(quantity)), 5) / 0.01,
                   std::sqrt(0.5), 0.0075);
      }
    }
  }

  void aHeavyLinkThatTheCatalogueCannotHoldSettles() {
    const Rig rig{.duration = 8, .reference = steps("0.05"), .parameters = heavy};
    QVERIFY(swingFrom(rig.run(), "hinge.position", 7) > 0.05);
    const Result run = simulate(tuned(rig, 1), {});
    CHECK_NEAR(swingFrom(run, "hinge.position", 7), 0, 1e-4);
    CHECK_NEAR(run["hinge.position"].back(), 0.05, 1e-4);
  }

  void theInertiaCountsTheLinkAndTheRotor() {
    const GainSuggestion suggestion = suggestGains(resolve(Rig{.model = linkModel()}.bundle()), 2);
    CHECK_NEAR(suggestion.joints.at(0).inertia, linkInertia + pulse::rotorInertia, 1e-12);
    QCOMPARE(join(suggestion.warnings), "");
  }

  void itWarnsBeforeTheLoopGoesUnstable() {
    const Rig rig{.reference = steps("1e-4"), .parameters = "drive.bus_voltage = inf\nfriction.coulomb = 0"};
    QCOMPARE(join(suggestGains(resolve(rig.bundle()), 75).warnings), "");
    CHECK_NEAR(swingFrom(simulate(tuned(rig, 75), {}), "hinge.position", 0.5), 0, 1e-5);
    CHECK_CONTAINS(join(suggestGains(resolve(rig.bundle()), 400).warnings), "Stay below 76 Hz");
    CHECK_CONTAINS(simulate(tuned(rig, 400), {}).warnings(), "chatters");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::GainSuggestionTest)
#include "gain_suggestion_test.moc"
