
#include "core/base/text.h"
#include "storage/recording/tracker/tracker_table.h"
#include "tests/support/checks.h"

namespace twinbench::test {
namespace {

struct Table : Observations {
  Warnings warnings;
  bool synthetic;

  explicit Table(const std::string& text) : synthetic(readTrackerTable(text, *this, warnings)) {}
};

}  // namespace

class TrackerTest : public QObject {
  Q_OBJECT

 private slots:
  void aPoseTableReadsTheSameHoweverItIsSaved() {
    for (const char* text :
         {"pose,x,y,z,x_c,y_c,z_c\nP1,0.5080,0,0.254,0.5,0,0.25\nP1,0.5334,0,0.254,0.5,0,0.25\n",
          "\xEF\xBB\xBFTracker export 2026\r\n\r\nPoint;X (Mm);Y (mm);Z (mm);X nominal (mm);Y nominal (mm);Z "
          "nominal (mm)\r\n"
          "P1;508,0;0;254;500;0;250\r\np1;533,4;0;254;500;0;250\r\nTotal;1041,4;0;508;;;\r\n",
          "Pose "
          "ID\tx_mm\ty_mm\tz_mm\txc\tyc\tzc\tnote\nP1\t508\t0\t254\t500\t0\t250\tcold\n\t533."
          "4\t0\t254\t\t\t\t\n",
          "z,y,x,name,cmd_x,cmd_y,cmd_z\nin,in,in,,cm,cm,cm\n10,0,20,P1,50,0,25\n,,,P1,50,0,25\n10,0,21,P1,"
          "50,0,25\n"}) {
      const Table table(text);
      QCOMPARE(table.poses.size(), 1);
      QCOMPARE(table.poses[0].name, "P1");
      QCOMPARE(table.poses[0].visits.size(), 2);
      CHECK_NEAR(distance(table.poses[0].barycentre(), {0.5207, 0, 0.254}), 0, 1e-12);
      CHECK_NEAR(distance(table.poses[0].commanded.value(), {0.5, 0, 0.25}), 0, 1e-12);
    }
  }

  void orientationsAreAnglesOrQuaternions() {
    const Table table(
        "pose,x,y,z,roll [deg],pitch [deg],yaw "
        "[deg],qw_c,qx_c,qy_c,qz_c\nA,0,0,0,0,0,90,0.7071,0,0,0.7071\n");
    const PoseRecord& record = table.poses.at(0);
    QVERIFY(record.hasRotation);
    for (const Rotation& rotation : {record.visits[0].attained.rotation, record.commandedRotation.value()}) {
      CHECK_NEAR(distance(rotation.vector(), {0, 0, std::numbers::pi / 2}), 0, 1e-12);
    }
  }

  void columnsSayWhichTestARowIsOf() {
    const Table table(
        "# Synthetic\npose,test,approach,x,y,z\nP1,,,0,0,0\nP1,,-x,0,0,0\nP1,,-y,0,0,0\nP1,Drift,,0,0,0\n");
    QVERIFY(table.synthetic);
    QCOMPARE(table.poses.size(), 4);
    QCOMPARE(table.poses[2].test, TestKind::Direction);
    QCOMPARE(table.poses[3].test, TestKind::Drift);
  }

  void aPathHasCyclesACommandAndASpeed() {
    for (const char* text :
         {"path,cycle,time [ms],x,y,z,x_c,y_c,z_c\nA,1,0,0,0,0,0,0,0\nA,2,7000,0,0,0,0,0,0\n"
          "A,1,4000,2,0,0,2,0,0\nA,2,11000,2,1,0,2,0,0\n",
          "t,x,y,z,x_c,y_c,z_c\n0,0,0,0,0,0,0\n4,2,0,0,2,0,0\n0,0,0,0,0,0,0\n4,2,1,0,2,0,0\n"}) {
      const Table table(text);
      const PathRecord& path = table.paths.at(0);
      QCOMPARE(path.cycles.size(), 2);
      QCOMPARE(path.cycles[1].position.at(1).y, 1.0);
      QCOMPARE(path.commanded.length(), 2.0);
      QCOMPARE(path.speed, 0.5);
    }
  }

  void onlyTheWayOutCounts() {
    const Table table("t,x,y,z,x_c,y_c,z_c\n0,0,0,0,0,0,0\n4,2,0,0,2,0,0\n9,2,0,0,2,0,0\n10,0,0,0,0,0,0\n");
    QCOMPARE(table.paths.at(0).commanded.length(), 2.0);
    QCOMPARE(table.paths[0].speed, 0.5);
    CHECK_CONTAINS(join(table.warnings), "out and back");
  }

  void oneSideOfApproachIsAPoseTest() {
    QCOMPARE(Table("pose,approach,x,y,z\nP1,+x,0,0,0\nP2,+y,1,0,0\n").poses.at(1).test, TestKind::Pose);
  }

  void aDoubtIsReported() {
    CHECK_CONTAINS(join(Table("time,x,y,z\n0,0,0,0\n4000,1,0,0\n").warnings), "write time [ms]");
    CHECK_CONTAINS(join(Table("pose,x,y,z\nP1,500,0,0\n").warnings), "For millimetres, write x [mm]");
    CHECK_CONTAINS(join(Table("pose,x,y,z,Rx\nP1,1,0,0,0\n").warnings), "ignored the columns \"Rx\"");
    CHECK_CONTAINS(join(Table("pose,x,y,z\nP1,1,0,0\nP1,1,,0\nP1,1,0").warnings),
                   "line 3 and 1 more: not a whole measurement");
  }

  void aFaultIsNamed() {
    for (const auto& [text, message] : std::vector<std::pair<const char*, const char*>>{
             {"", "is empty"},
             {"pose,x,y\nP1,0,0\n", "has no column z"},
             {"pose,x,y,z,x_c\nP1,0,0,0,0\n", "has no column y_c"},
             {"x,y,z\n0,0,0\n", "needs a column called pose"},
             {"pose,x,y,z,X [mm]\nP1,0,0,0,0\n", "both stand for x"},
             {"pose,x [kg],y,z\nP1,0,0,0\n", "column x: \"kg\" is the wrong kind of unit"},
             {"pose,x,y,z\nP1,0,0,0\nP1,0,lost,0\n", "line 3: \"lost\" in column y is not a number"},
             {"pose,x,y,z\nP1,0,0,0\nP1,0,5,0,5,0,5\n", "line 3: has more cells"},
             {"pose,x,y,z,x_c,y_c,z_c\nP1,0,0,0,0,0,0\nP1,0,0,0,1,0,0\n",
              "line 3: \"P1\" is commanded differently"},
             {"pose,x,y,z,roll,pitch,yaw\nP1,0,0,0,180,0,0\n", "If the angles are degrees"},
             {"path,cycle,time,x,y,z\nA,1,1,0,0,0\nA,1,0,0,0,0\n", "line 3: the time runs backwards"}}) {
      CHECK_CONTAINS(messageOf([&text = text] { return Table(text); }), message);
    }
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::TrackerTest)
#include "tracker_test.moc"
