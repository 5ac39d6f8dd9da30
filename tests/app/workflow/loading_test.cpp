#include "app/workflow/experiment/loading.h"
#include "core/analysis/difference.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

namespace twinbench::test {
namespace {

constexpr const char* tetrahedron =
    "v 0 0 0\nv 0.3 0 0\nv 0 0.1 0\nv 0 0 0.1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

std::string meshModel(const std::string& header, const std::string& mesh) {
  return "<mujoco>" + header + "<asset><mesh name='m' file='" + mesh +
         "'/></asset><worldbody><body>"
         "<joint name='hinge' axis='0 1 0'/><geom type='mesh' mesh='m'/></body></worldbody></mujoco>";
}

std::string experimentOn(const std::string& model) {
  return "[mechanism]\nmodel = '" + model +
         "'\n[[joint]]\nname = 'hinge'\nactuator = 'pulse115'\nreference = " + steps("1", 0.05);
}

}  // namespace

class LoadingTest : public QObject {
  Q_OBJECT

 private slots:
  void aModelsFilesAreKeptWhereverTheyLie_data() {
    QTest::addColumn<QString>("header");
    QTest::addColumn<QString>("mesh");
    QTest::addColumn<int>("files");
    QTest::newRow("above the experiment") << ""
                                          << "../../meshes/part.obj" << 2;
    QTest::newRow("meshdir in an include") << "<include file='sub/common.xml'/>"
                                           << "part.obj" << 3;
    QTest::newRow("absolute") << ""
                              << "ROOT/meshes/part.obj" << 2;
  }

  void aModelsFilesAreKeptWhereverTheyLie() {
    QFETCH(const QString, header);
    QFETCH(QString, mesh);
    QFETCH(const int, files);
    Snapshot snapshot;
    Trace original;
    {
      Scratch scratch;
      scratch.write("meshes/part.obj", tetrahedron);
      scratch.write("work/robot/sub/common.xml", "<mujoco><compiler meshdir='../../meshes'/></mujoco>");
      scratch.write(
          "work/robot/arm.xml",
          meshModel(header.toStdString(), mesh.replace("ROOT", scratch.path().c_str()).toStdString()));
      const ExperimentBundle bundle =
          loadExperiment(scratch.write("work/test.toml", experimentOn("robot/arm.xml")));
      QCOMPARE(bundle.model->files.size(), files);
      snapshot = bundle.snapshot();
      original = simulate(bundle).trace;
    }
    QVERIFY(compareTraces(original, simulate(readExperiment(snapshot)).trace).identical);
  }

  void aPathFromWindowsWorks() {
    Scratch scratch;
    scratch.write("robot/arm.xml", linkModel());
    QCOMPARE(loadExperiment(scratch.write("My test.toml", experimentOn("robot\\arm.xml"))).spec.name,
             "My test");
  }

  void aBadModelIsNamedWithItsFault() {
    Scratch scratch;
    const std::string experiment = scratch.write("test.toml", experimentOn("arm.xml"));
    const auto refusal = [&] { return messageOf([&] { return loadExperiment(experiment); }); };
    CHECK_CONTAINS(refusal(), "mechanism.model = \"arm.xml\": there is no such file");
    scratch.write("arm.xml", meshModel("", "absent.obj"));
    CHECK_CONTAINS(refusal(), "absent.obj");
    scratch.write("arm.xml", linkModel("colour='red'"));
    CHECK_CONTAINS(refusal(), "colour");
    scratch.write("arm.xml", "<mujoco><include file='arm.xml'/></mujoco>");
    CHECK_CONTAINS(refusal(), "arm.xml");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::LoadingTest)
#include "loading_test.moc"
