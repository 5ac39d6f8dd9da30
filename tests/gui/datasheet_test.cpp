#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>

#include "app/workflow/project/project_items.h"
#include "tests/gui/workbench.h"
#include "tests/support/checks.h"
#include "tests/support/scratch.h"
#include "ui/panels/experiment/datasheet_dialog.h"

namespace twinbench::test {

class DatasheetDialogTest : public QObject {
  Q_OBJECT

 private slots:
  void fromTheFiguresToTheJoint() {
    Scratch home;
    useHome(home);
    Workbench bench;
    bench.trigger("datasheet");
    auto& dialog = bench.find<DatasheetDialog>();
    CHECK_CONTAINS(bench.label("error"), "still needs pole_pairs");
    QVERIFY(!bench.find<QPushButton>("ok").isEnabled());
    bench.photograph("datasheet-empty", &dialog);

    bench.click("openDatasheet");
    bench.giveFile(sourcePath("projects/pendulum/pulse115-datasheet.toml"));
    CHECK_CONTAINS(bench.rows("checks"), "Peak torque|62.5 N·m|52.9 N·m|-15.3 %");
    const auto warnings = [&] { return bench.find<QPlainTextEdit>("disagreements").toPlainText(); };
    QVERIFY(warnings().contains("inertia's side"));
    bench.photograph("datasheet", &dialog);

    bench.type("datasheet.peak_current", "16.5 V");
    CHECK_CONTAINS(bench.label("error"), "Peak current: ");
    QVERIFY(dialog.width() <= 1366 && dialog.height() <= 700);  // With room for a title bar and a panel.
    bench.type("datasheet.peak_current", "16.5 A");
    CHECK_CONTAINS(bench.rows("checks"), "Peak torque|62.5 N·m|62.4 N·m");
    bench.choose("datasheet.inertia_at", "output");
    QVERIFY(!warnings().contains("inertia's side"));
    bench.accept();

    const Document& document = bench.workspace.document;
    const ParameterSet saved = storedSet(*document.project(), "PULSE115 from Table 1");
    CHECK_NEAR(saved.values.at("motor.inertia"), 7.8e-4, 1e-12);
    QCOMPARE(setWithOverrides(document.experiment()->bundle, document.joint()).values, saved.values);
    bench.run();

    bench.trigger("datasheet");  // A screw, which the hinge cannot take.
    bench.choose("datasheet.motor", "brushed");
    QVERIFY(!bench.find<QLineEdit>("datasheet.pole_pairs").isEnabled());
    for (const auto& [key, text] : {std::pair{"speed_constant", "300 rpm/V"},
                                    {"resistance", "2"},
                                    {"inertia", "1e-6"},
                                    {"bus_voltage", "24"},
                                    {"lead", "2 mm"}}) {
      bench.type(QString("datasheet.") + key, text);
    }
    QCOMPARE(bench.find<QLineEdit>("datasheet.peak_torque").placeholderText(), "N");
    bench.accept();
    QCOMPARE(storedSet(*document.project(), "New actuator").motion, Motion::Linear);
    QCOMPARE(setWithOverrides(document.experiment()->bundle, document.joint()).values, saved.values);
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::DatasheetDialogTest)
#include "datasheet_test.moc"
