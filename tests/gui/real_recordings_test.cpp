#include <QComboBox>
#include <QDialogButtonBox>
#include <QDirIterator>
#include <QLineEdit>
#include <QPushButton>
#include "tests/gui/workbench.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

namespace twinbench::test {
namespace {

QString dataFolder() {
  return qEnvironmentVariable("TWINBENCH_REAL_DATA");
}

}  // namespace

class RealRecordingsTest : public QObject {
  Q_OBJECT

 private slots:
  void initTestCase() {
    if (dataFolder().isEmpty()) {
      QSKIP("TWINBENCH_REAL_DATA does not name the folder of real recordings.");
    }
  }

  void eachImportsThroughTheDialog_data() {
    QTest::addColumn<QString>("path");
    // Whole robots' logs lie beside those of single joints.
    for (const QString& folder : {dataFolder(), dataFolder() + "/../rigs"}) {
      QDirIterator files(folder, {"*.csv", "*.json", "*.mat", "*.pt", "metadata.yaml"}, QDir::Files,
                         QDirIterator::Subdirectories);
      while (files.hasNext()) {
        const QFileInfo file = files.nextFileInfo();
        const bool isInSet = file.dir().exists("joint_list.txt");
        if (const QString path = isInSet ? file.path() : file.filePath();
            !isInSet || file.fileName() == "control.csv") {
          QTest::newRow(qPrintable(QDir(folder).relativeFilePath(path))) << path;
        }
      }
    }
  }

  void eachImportsThroughTheDialog() {
    QFETCH(const QString, path);
    Scratch home;
    useHome(home);
    home.write("model.xml", flangeModel());
    Workbench bench(home.write("swing.toml", Rig{.duration = 0.1}.text()));
    bench.drop(path.toStdString());
    if (path.contains("twincat")) {
      bench.choose("position", "func_OS");  // It holds test signals, and no joint's.
    }
    QPushButton* ok = bench.find<QDialogButtonBox>().button(QDialogButtonBox::Ok);
    bench.photograph("real-" + QString(QTest::currentDataTag()).section('/', 0, 0), ok->window());
    QVERIFY2(ok->isEnabled(), qPrintable(bench.find<QWidget>("recordingError").property("text").toString()));
    QCOMPARE(bench.find<QLineEdit>("position.unit").text(),
             path.contains("moteus") || path.contains("cycloid") ? "rev" : "");
    QTest::mouseClick(ok, Qt::LeftButton);
    const auto& measured = bench.workspace.document.experiment()->resolved.joints[0].measured.series;
    const bool hasNoAngle = path.contains("dynamometer");
    const Series signal = measured[hasNoAngle ? Quantity::Velocity : Quantity::Position].withoutMissing();
    QCOMPARE(measured[Quantity::Position].empty(), hasNoAngle);
    QVERIFY(signal.size() > (hasNoAngle ? 30 : 200));
    QVERIFY(signal.time.back() > 1 && signal.time.back() < 200);
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::RealRecordingsTest)
#include "real_recordings_test.moc"
