#include "tests/gui/workbench.h"
#include "tests/support/checks.h"
#include "tests/support/scratch.h"

namespace twinbench::test {

class HardwareWindowTest : public QObject {
  Q_OBJECT

 private slots:
  void initTestCase() {
    if (!QFile::exists(sourcePath("projects/ak80-pendulum/data/ddp/data_measured.csv").c_str())) {
      QSKIP("The real recordings are not there. Run ./dev data.");
    }
  }

  void theRealSwingUpRunsBesideTheIdealPd() {
    const Scratch home;
    useHome(home);
    Workbench bench;
    bench.find<QAction>("example.ak80-pendulum").trigger();
    bench.settle();
    for (const char* part : {"Recorded", "Reference", "#1 T-Motor AK80-6", "#2 Ideal PD"}) {
      CHECK_CONTAINS(bench.label("legend"), part);
    }
    bench.workspace.playhead.setTime(0.78 * bench.workspace.playhead.to());
    bench.photograph("ak80");

    bench.run();
    const std::string results = bench.results();
    const std::string row = "#3 T-Motor AK80-6|";
    QVERIFY(results.starts_with("hinge.position [mrad], "));
    CHECK_CONTAINS(results, " % covered|");
    CHECK_CONTAINS(results, row);
    CHECK_NEAR(std::stod(results.substr(results.find(row) + row.size())), 0, 6);
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::HardwareWindowTest)
#include "hardware_test.moc"
