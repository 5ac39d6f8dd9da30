#include "ui/widgets/slider_scale.h"
#include "core/actuator/parameter_set.h"
#include "tests/support/checks.h"

namespace twinbench::test {

class SliderScaleTest : public QObject {
  Q_OBJECT

 private slots:
  void everySliderRisesThroughAllowedValuesAndReachesItsBase() {
    std::vector<ParameterInfo> all;
    for (const std::string& kind : actuatorKinds()) {
      all.insert(all.end(), parametersOf(kind).begin(), parametersOf(kind).end());
    }
    for (const ParameterInfo& info : all) {
      for (const double base : {info.defaultValue, info.range.wholeOnly ? 7 : 1.2345 * info.typical}) {
        if (!info.choices.empty() || !info.range.contains(base)) {
          continue;
        }
        const SliderScale scale(info, base);
        QCOMPARE(scale.valueAt(scale.positionOf(base)), base);
        QVERIFY2(scale.valueAt(0) < scale.valueAt(SliderScale::steps), info.path.c_str());
        for (int position = 1; position <= SliderScale::steps; ++position) {
          QVERIFY2(info.range.contains(scale.valueAt(position)) &&
                       scale.valueAt(position) >= scale.valueAt(position - 1),
                   info.path.c_str());
        }
      }
    }
  }

  void aGainSpansTwoDecadesAndZero() {
    const SliderScale scale(*findParameter(parametersOf("pmsm"), "control.velocity_kp"), 4);
    QCOMPARE(scale.positionOf(4), SliderScale::steps / 2);
    QCOMPARE(scale.valueAt(SliderScale::steps), 40.0);
    QCOMPARE(scale.valueAt(0), 0.0);
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::SliderScaleTest)
#include "slider_scale_test.moc"
