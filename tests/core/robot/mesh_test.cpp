#include <mujoco/mujoco.h>

#include "app/workflow/experiment/loading.h"
#include "core/base/text.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"
#include "tests/support/urdf_text.h"

namespace twinbench::test {
namespace {

constexpr const char* triangleStl =
    "solid t\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 2 "
    "0\nendloop\nendfacet\nendsolid t\n";

/// The same triangle. Many binary files start with the word that marks a text one.
std::string binaryStl() {
  const std::array<float, 12> facet{0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 2, 0};
  return "solid" + std::string(75, ' ') + std::string("\1\0\0\0", 4) +
         std::string(reinterpret_cast<const char*>(facet.data()), sizeof(facet)) + std::string(2, '\0');
}

std::string triangleDae() {
  return contentsOf(sourcePath("tests/fixtures/triangle.dae"));
}

constexpr const char* twoColourObj =
    "mtllib paint.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 .5\nusemtl green\nf 1 3 2\nf 1 2 4\nusemtl blue\nf 1 "
    "4 3\nf 2 3 4\n";

std::string robotWith(const std::string& mesh, const std::string& scale = "1 1 1") {
  const std::string geometry = "<geometry><mesh filename='" + mesh + "' scale='" + scale + "'/></geometry>";
  return urdfRobot("<material name='grey'><color rgba='0.5 0.5 0.5 1'/></material><link name='base'/>" +
                   urdfLink("arm", 1, "0 0 0",
                            "<visual>" + geometry + "<material name='grey'/></visual><collision>" + geometry +
                                "</collision>") +
                   urdfJoint("continuous", "base", "arm"));
}

/// What is drawn of the meshes: the far corner of the box around them, and their colours.
struct Look {
  Vector3 corner{-1e9, -1e9, -1e9};
  std::string colours;

  explicit Look(const ExperimentBundle& bundle) {
    const mjModel& model = bundle.model->mechanism->model();
    for (std::ptrdiff_t geom = 0; geom < model.ngeom; ++geom) {
      if (model.geom_type[geom] == mjGEOM_MESH && model.geom_group[geom] < 3) {
        add(model, geom);
      }
    }
  }

  void add(const mjModel& model, std::ptrdiff_t geom) {
    const double* turn = model.geom_quat + 4 * geom;
    const Placement place{Vector3::from(model.geom_pos + 3 * geom), {turn[0], turn[1], turn[2], turn[3]}};
    const int mesh = model.geom_dataid[geom];
    for (std::ptrdiff_t index = 0; index < model.mesh_vertnum[mesh]; ++index) {
      const float* vertex = model.mesh_vert + 3 * (model.mesh_vertadr[mesh] + index);
      const Vector3 point = place * Vector3{vertex[0], vertex[1], vertex[2]};
      corner = {std::max(corner.x, point.x), std::max(corner.y, point.y), std::max(corner.z, point.z)};
    }
    const float* colour = model.geom_rgba + 4 * geom;
    colours += formatPoint({colour[0], colour[1], colour[2]});
  }
};

}  // namespace

class MeshTest : public QObject {
  Q_OBJECT

 private slots:
  void init() {
    for (const char* variable :
         {"ROS_PACKAGE_PATH", "AMENT_PREFIX_PATH", "COLCON_PREFIX_PATH", "CMAKE_PREFIX_PATH"}) {
      qunsetenv(variable);
    }
  }

  void anStlHasItsScaleAndTheLinksColour() {
    for (const std::string& bytes : {std::string(triangleStl), binaryStl()}) {
      Scratch scratch;
      scratch.write("part.STL", bytes);
      const ExperimentBundle bundle = loadRobot(scratch.write("r.urdf", robotWith("part.STL", "0.1 0.3 1")));
      QCOMPARE(join(bundle.model->warnings), "");
      CHECK_NEAR(distance(Look(bundle).corner, {0.1, 0.6, 0}), 0, 1e-3);
      CHECK_CONTAINS(Look(bundle).colours, "(0.5, 0.5, 0.5)");
    }
  }

  void aDaeHasItsUnitItsNodesAndItsColour() {
    Scratch scratch;
    scratch.write("part.dae", triangleDae());
    const Look look(loadRobot(scratch.write("r.urdf", robotWith("part.dae"))));
    CHECK_NEAR(distance(look.corner, {0.1, 0.2, 0.03}), 0, 1e-4);
    CHECK_CONTAINS(look.colours, "(1, 0, 0)");
  }

  void aProjectKeepsEveryAsset() {
    Snapshot snapshot;
    {
      Scratch scratch;
      scratch.write("parts/arm/meshes/part.obj", twoColourObj);
      scratch.write("parts/arm/meshes/paint.mtl", "newmtl green\nKd 0 1 0\nnewmtl blue\nKd 0 0 1\n");
      scratch.write("a/b/c/d/r.urdf", robotWith("package://arm/meshes/part.obj"));
      snapshot =
          loadExperiment(
              scratch.write("test.toml", "[mechanism]\nmodel = 'a/b/c/d/r.urdf'\npackage_paths = ['parts']" +
                                             driven("arm_joint", "reference = " + steps("0"))))
              .snapshot();
    }
    const ExperimentBundle bundle = readExperiment(snapshot);
    QCOMPARE(join(bundle.model->warnings), "");
    QCOMPARE(bundle.model->visualMeshes, 1);
    CHECK_CONTAINS(Look(bundle).colours, "(0, 1, 0)");
    CHECK_CONTAINS(Look(bundle).colours, "(0, 0, 1)");
    QCOMPARE(bundle.snapshot().hash(), snapshot.hash());
  }

  void aPackageIsFound_data() {
    QTest::addColumn<QString>("urdf");
    QTest::addColumn<QString>("package");
    QTest::addColumn<QString>("variable");
    QTest::addColumn<bool>("isGuess");
    QTest::newRow("it holds the URDF") << "arm/urdf/deep/down/r.urdf"
                                       << "arm"
                                       << "" << false;
    QTest::newRow("beside it") << "cell/urdf/r.urdf"
                               << "arm"
                               << "" << false;
    QTest::newRow("in the workspace") << "src/cell/urdf/r.urdf"
                                      << "src/vendor/robots/arm"
                                      << "" << false;
    QTest::newRow("by its manifest") << "named/urdf/r.urdf"
                                     << "named"
                                     << "" << false;
    QTest::newRow("renamed by a download") << "arm-main/urdf/r.urdf"
                                           << "arm-main"
                                           << "" << true;
    QTest::newRow("ROS 1") << "cell/r.urdf"
                           << "opt/vendor/arm"
                           << "ROS_PACKAGE_PATH" << false;
    QTest::newRow("ROS 2") << "cell/r.urdf"
                           << "opt/share/arm"
                           << "AMENT_PREFIX_PATH" << false;
  }

  void aPackageIsFound() {
    QFETCH(const QString, urdf);
    QFETCH(const QString, package);
    QFETCH(const QString, variable);
    QFETCH(const bool, isGuess);
    Scratch scratch;
    scratch.write(package.toStdString() + "/Meshes/upper arm.STL", triangleStl);
    scratch.write("named/package.xml", package == "named" ? "<package><name>arm</name></package>" : "");
    if (!variable.isEmpty()) {
      qputenv(qPrintable(variable), (scratch.path("none") + ':' + scratch.path("opt")).c_str());
    }
    const auto model =
        loadRobot(scratch.write(urdf.toStdString(), robotWith("package://arm/meshes/upper%20arm.stl"))).model;
    QCOMPARE(model->visualMeshes, 1);
    QCOMPARE(model->warnings.size(), isGuess ? 1 : 0);
  }

  void aPathOfAnotherComputerIsTriedFromItsEnd() {
    Scratch scratch;
    scratch.write("arm/meshes/part.stl", triangleStl);
    QCOMPARE(loadRobot(scratch.write("arm/urdf/r.urdf", robotWith("file://C:\\meshes\\part.stl")))
                 .model->visualMeshes,
             1);
  }

  void aMeshThatCannotBeReadGetsAPlaceholder() {
    Scratch scratch;
    scratch.write("cut.dae", triangleDae().substr(0, 600));
    scratch.write("empty.stl", "");
    scratch.write("pointer.stl", "version https://git-lfs.github.com/spec/v1\n");
    for (const auto& [mesh, message] : std::vector<std::pair<std::string, std::string>>{
             {"package://other/part.stl", "Tried: " + scratch.path("other/part.stl")},
             {"cut.dae", "cannot be read"},
             {"empty.stl", "cannot be read"},
             {"pointer.stl", "git lfs pull"},
             {"part.step", "is not STL, OBJ or DAE"}}) {
      const auto model = loadRobot(scratch.write("r.urdf", robotWith(mesh))).model;
      QCOMPARE(model->visualMeshes, 0);
      QCOMPARE(model->warnings.size(), 1);
      CHECK_CONTAINS(model->warnings[0].text, "a placeholder stands for the mesh " + mesh);
      CHECK_CONTAINS(model->warnings[0].text, message);
    }
  }

  void soDoesOneOfMjcfThatGivesNoMass() {
    Scratch scratch;
    scratch.write("assets/there.obj", twoColourObj);
    const auto model =
        loadRobot(
            scratch.write(
                "r.xml",
                "<mujoco><compiler meshdir='assets'/><asset><mesh file='gone.stl'/><mesh file='there.obj'/>"
                "<mesh name='b' file='sub/lost.obj'/></asset><worldbody><body><joint/>"
                "<inertial pos='0 0 0' mass='2' diaginertia='1 1 1'/><geom type='mesh' mesh='gone'/>"
                "<geom type='mesh' mesh='there'/><geom type='mesh' mesh='b'/></body></worldbody></mujoco>"))
            .model;
    QCOMPARE(model->mechanism->mass(), 2.0);
    QCOMPARE(model->visualMeshes, 1);
    CHECK_CONTAINS(join(model->warnings), "Tried: assets/gone.stl");
    CHECK_CONTAINS(join(model->warnings), "Tried: assets/sub/lost.obj");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::MeshTest)
#include "mesh_test.moc"
