#include <cmath>
#include <numbers>
#include <random>

#include "core/base/parameter.h"
#include "core/base/units.h"
#include "tests/support/checks.h"

namespace twinbench::test {
namespace {

using std::numbers::pi;

}  // namespace

class UnitsTest : public QObject {
  Q_OBJECT

 private slots:
  void convertsToSi() {
    const std::vector<std::tuple<const char*, const char*, double>> cases{{"90 deg", "rad", pi / 2},
                                                                          {"90°", "rad", pi / 2},
                                                                          {"−0.5 rev", "rad", -pi},
                                                                          {"60 rpm", "rad/s", 2 * pi},
                                                                          {"1.5 mH", "H", 1.5e-3},
                                                                          {"28.5µH", "H", 28.5e-6},
                                                                          {"85 mΩ", "ohm", 0.085},
                                                                          {"10 kHz", "Hz", 1e4},
                                                                          {"3 N·m/(rad/s)", "N*m*s/rad", 3},
                                                                          {"1 Nm/deg", "N*m/rad", 180 / pi},
                                                                          {"607 g cm^2", "kg*m^2", 6.07e-5},
                                                                          {"9.55 /s", "1/s", 9.55},
                                                                          {"1 rev/mm", "rad/m", 2000 * pi},
                                                                          {"50 %", "", 0.5},
                                                                          {" +1e-3 ", "s", 1e-3}};
    for (const auto& [text, unit, value] : cases) {
      CHECK_NEAR(parseQuantity(text, unit), value, 1e-14 * std::abs(value));
    }
  }

  void refusesWhatItCannotBeSureOf() {
    const std::vector<std::tuple<const char*, const char*, const char*>> cases{
        {"3 mH", "ohm", "wrong kind of unit; use Ω"},
        {"10 rad/s", "Hz", "wrong kind"},
        {"3 furlongs", "m", "not a known unit"},
        {"1,5", "s", "comma is ambiguous"},
        {"1 000", "s", "must be a number"},
        {"nan", "s", "must be a number"},
        {"", "", "must be a number"},
        {"2 (m", "m", "not a known unit"},
        {"2 m)", "m", "not a known unit"}};
    for (const auto& row : cases) {
      CHECK_CONTAINS(messageOf([&] { return parseQuantity(std::get<0>(row), std::get<1>(row)); }),
                     std::get<2>(row));
    }
  }

  void readsBackWhatItShows() {
    std::mt19937 generator(1);
    for (const Unit kind :
         {unit::perSecond, unit::inertia, unit::resistance, unit::damping, unit::gearRatio}) {
      for (const Motion motion : {Motion::Rotary, Motion::Linear}) {
        const double value = std::exp(std::uniform_real_distribution(-20.0, 20.0)(generator));
        CHECK_NEAR(parseQuantity(formatQuantity(value, kind.on(motion), 17), kind.on(motion)), value, 0);
      }
    }
  }

  void aRangeSaysWhatIsAllowed() {
    QCOMPARE(messageOf([] { return above(0).check(0, "ohm"); }), "must be above 0 Ω");
    QCOMPARE(messageOf([] { return atLeast(0).check(unlimited, "s"); }), "must be finite and at least 0 s");
    QCOMPARE(messageOf([] { return atLeast(1).upTo(9).whole().check(1.5, ""); }),
             "must be a whole number from 1 to 9");
    QVERIFY(above(0).orUnlimited().contains(unlimited));
    QVERIFY(!above(0).orUnlimited().contains(std::nan("")));
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::UnitsTest)
#include "units_test.moc"
