#include <QComboBox>
#include <QDialogButtonBox>
#include <QLineEdit>
#include <QPushButton>
#include <QTabWidget>
#include <QTableWidget>

#include "tests/gui/workbench.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

namespace twinbench::test {
namespace {

struct Lab : Scratch {
  Lab() {
    useHome(*this);
    write("model.xml", flangeModel());
    write("swing.toml", Rig{.duration = 0.1}.text());
  }
};

const JointSetup& jointIn(const Workbench& bench) {
  return bench.workspace.document.experiment()->resolved.joints[0];
}

bool canAccept(Workbench& bench) {
  return bench.find<QDialogButtonBox>().button(QDialogButtonBox::Ok)->isEnabled();
}

}  // namespace

class LogsTest : public QObject {
  Q_OBJECT

 private slots:
  void aMotorAndARegistersSignArePicked() {
    Lab lab;
    std::string text = "t,motor_id,position,torque\n";
    for (int row = 0; row < 8; ++row) {
      text += QString("0.0%1,1,0.5,3\n0.0%1,2,0.00%1,%2\n").arg(row).arg(row < 4 ? 1 : 65535).toStdString();
    }
    Workbench bench(lab.path("swing.toml"));
    bench.drop(lab.write("log.csv", text));
    CHECK_CONTAINS(bench.label("recordingWarnings"), "has a row for each motor_id");
    bench.choose("recordedRows", "motor_id = 2");
    CHECK_CONTAINS(bench.label("recordingWarnings"), "signed_bits = 16");
    bench.choose("torque.sign", "16 bits");
    bench.photograph("logs-channels", &bench.find<QDialog>());
    bench.accept();
    QCOMPARE(jointIn(bench).measured.series[Quantity::Torque].value.back(), -1.0);
    QCOMPARE(jointIn(bench).measured.series[Quantity::Position].value.back(), 0.007);
  }

  void aLayoutIsOverruledAndKept() {
    Lab lab;
    Workbench bench(lab.path("swing.toml"));
    const std::string file = lab.write("log.csv", "Rig 3\nt;position [mrad]\n0;9,999\n1;1,234\n2;2,345\n");
    bench.drop(file);
    bench.type("layout.decimal", ",");
    bench.photograph("logs-layout", &bench.find<QDialog>());
    bench.accept();
    QVERIFY(canAccept(bench));
    bench.click("recordingLayout");
    QCOMPARE(bench.field("layout.header_line"), "2");
    bench.type("layout.first_line", "4");
    bench.type("layout.decimal", ",");
    bench.accept();
    bench.accept();
    CHECK_NEAR(jointIn(bench).measured.series[Quantity::Position].value.front(), 0.001234, 1e-15);
    bench.drop(file);
    bench.click("recordingLayout");
    QCOMPARE(bench.field("layout.first_line"), "4");
  }

  void aSettingGivesAParameterForEachLog() {
    Lab lab;
    const auto logWith = [&](const std::string& gain) {
      return lab.write(gain + ".json", R"({"motor": "x", "kp": )" + gain +
                                           R"(, "t": [0, 0.05, 0.1], "position": [0, 0, 0]})");
    };
    Workbench bench(lab.path("swing.toml"));
    bench.drop(logWith("16"));
    auto& settings = bench.find<QTableWidget>("logSettings");
    bench.find<QDialog>().findChild<QTabWidget*>()->setCurrentIndex(1);
    settings.item(1, 2)->setText("friction.viscuos");
    CHECK_CONTAINS(bench.label("recordingError"), "friction.viscous");
    QVERIFY(!canAccept(bench));
    settings.item(1, 2)->setText("friction.viscous");
    settings.item(1, 3)->setText("0.25");
    bench.photograph("logs-settings", settings.window());
    bench.accept();
    QCOMPARE(jointIn(bench).parameters.at("friction.viscous"), 4.0);
    bench.drop(logWith("8"));
    bench.accept();
    QCOMPARE(jointIn(bench).parameters.at("friction.viscous"), 2.0);
    bench.photograph("logs-bound");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::LogsTest)
#include "logs_test.moc"
