#include <SQLiteCpp/Database.h>
#include "core/base/text.h"
#include "storage/file/byte_cursor.h"
#include "storage/recording/formats/reader.h"
#include "storage/recording/formats/recording_file.h"
#include "storage/recording/ros/mcap_file.h"
#include "storage/recording/ros/mcap_writer.h"
#include "tests/support/checks.h"
#include "tests/support/recordings.h"
#include "tests/support/scratch.h"

namespace twinbench::test {
namespace {

const ChannelChoice shoulder{"/joint_states/shoulder/position"};
const RecordingClock byHeader{.time = ChannelChoice{"/joint_states/header/stamp"}};

/// A bag of one topic whose messages come at these seconds, and hold those as their value.
std::string bagAt(const std::vector<int>& seconds) {
  std::string bytes;
  ros::McapFile file([&](std::string_view piece) { bytes += piece; });
  const std::uint16_t topic = file.addTopic("/q", "std_msgs/msg/Float64", "float64 data");
  for (const int second : seconds) {
    std::string message{0, 1, 0, 0};
    appendNumber(message, static_cast<double>(second));
    file.addMessage(topic, second * 1'000'000'000LL, message);
  }
  file.finish();
  return bytes;
}

Trace longRun() {
  Trace trace{{{"time", "s"}, {"arm 1.position", "rad"}, {"arm 1.torque", "N*m"}, {"free.position", "m"}}};
  for (int row = 0; row < 20'000; ++row) {
    for (std::size_t i = 0; i < trace.channels.size(); ++i) {
      trace.channels[i].values.push_back(i == 0 ? row / 1024.0 : std::sin(row * static_cast<double>(i)));
    }
  }
  return trace;
}

}  // namespace

class BagTest : public QObject {
  Q_OBJECT

 private slots:
  void everyStorageReadsAlike() {
    for (const char* name :
         {"plain.mcap", "zstd.mcap", "lz4.mcap", "messages.db3", "whole.db3.zstd", "old.db3"}) {
      const Recording bag = readRecording(recordingFixture(name));
      CHECK_NEAR(distanceFromSine(signalIn(bag, shoulder, byHeader)), 0, 1e-12);
      CHECK_NEAR(signalIn(bag, shoulder).time[1], 0.011, 1e-15);
      CHECK_NEAR(distanceFromSine(signalIn(bag, {"/commands/data[0]"}), 1, 0.1, 0.05), 0, 1e-12);
      QVERIFY(lookUpChannel(bag, "/joint_states/elbow/velocity") == nullptr);
    }
  }

  void aTypeOfOnesOwnIsReadFromItsDefinition() {
    const Recording bag = readRecording(recordingFixture("zstd.mcap"));
    QCOMPARE(findChannel(bag, "/drive/motors/a/current").values, std::vector(50, 0.5));
    QCOMPARE(findChannel(bag, "/drive/motors/b/fault").values, std::vector(50, -3.0));
    QCOMPARE(findChannel(bag, "/drive/motors/b/raw[0]").values.back(), -49.0);
    QCOMPARE(findChannel(bag, "/drive/ticks").sinceFirst[1], 1e7);
    CHECK_CONTAINS(join(bag.warnings), "/drive/image has more than 256 elements");
    CHECK_CONTAINS(join(readRecording(recordingFixture("old.db3")).warnings),
                   "/drive is left out: the bag holds no definition");
  }

  void aCutFileGivesItsFirstMessages() {
    for (const char* name : {"plain.mcap", "old.db3"}) {
      const std::string bytes = recordingFixture(name);
      std::string warnings;
      const Series angle =
          signalIn(readRecording(bytes.substr(0, bytes.size() * 3 / 5)), shoulder, {}, &warnings);
      QVERIFY(angle.size() > 10 && angle.size() < 50);
      CHECK_NEAR(angle.value.back(), std::sin(0.03 * static_cast<double>(angle.size() - 1)), 1e-12);
      CHECK_CONTAINS(warnings, "so only its");
    }
  }

  void aFolderIsItsFilesInTheRecordersOrder() {
    Scratch scratch;
    scratch.write("bag/bag_10.mcap", bagAt({2, 3}));
    scratch.write("bag/bag_9.mcap", bagAt({0, 1}));
    scratch.write("bag/._bag_9.mcap", "left by macOS");
    scratch.write("bag/metadata.yaml",
                  "  relative_file_paths:\n  - bag_9.mcap\n  - bag/bag_10.mcap\n  - bag_11.mcap\n");
    const std::string bytes = readRecordingFile(scratch.path("bag/"));
    std::string warnings;
    QCOMPARE(signalIn(readRecording(bytes), {"/q/data"}, {}, &warnings, "").value,
             (std::vector{0.0, 1.0, 2.0, 3.0}));
    QCOMPARE(warnings, "the bag's metadata lists \"bag_11.mcap\", which is not there");
    QVERIFY(readRecordingFile(scratch.path("bag/metadata.yaml")) == bytes);
    QCOMPARE(recordingFileName(scratch.path("bag/metadata.yaml")), "bag");
    CHECK_CONTAINS(messageOf([&] { return readRecordingFile(scratch.path()); }),
                   "holds neither tables nor the .mcap");
  }

  void whatAKilledRecorderLeftInItsLogIsRead() {
    Scratch scratch;
    SQLite::Database recorder(scratch.write("bag.db3", recordingFixture("old.db3")), SQLite::OPEN_READWRITE);
    recorder.exec(
        "PRAGMA journal_mode = WAL; INSERT INTO messages (topic_id, timestamp, data) SELECT topic_id, "
        "timestamp + 500000000, data FROM messages");
    QCOMPARE(signalIn(readRecording(readRecordingFile(scratch.path("bag.db3"))), shoulder).size(), 100);
  }

  void aDatabaseThatIsNoBagRunsNoQuery() {
    Scratch scratch;
    SQLite::Database(scratch.write("a.db3", ""), SQLite::OPEN_READWRITE)
        .exec(
            "CREATE TABLE topics (id); CREATE VIEW messages AS WITH RECURSIVE n AS (SELECT 1 UNION ALL "
            "SELECT 1 FROM n) SELECT * FROM n");
    CHECK_CONTAINS(messageOf([&] { return readRecording(scratch.read("a.db3")); }), "not a ROS 2 bag");
  }

  void aChunkPastTheLimitIsRefusedUnread() {
    std::string bytes = bagAt({0, 1});
    bytes[bytes.find("zstd") - 12] = 1;  // Adds 4 GB to its stated size.
    CHECK_CONTAINS(messageOf([&] { return readRecording(bytes); }), "unpacks to more than 900 MB");
  }

  void aRunReadsBackExactlyAndOutlivesADamagedChunk() {
    const Scratch scratch;
    const Trace trace = longRun();
    streamMcap(scratch.path("run.mcap"), [&](const TraceSink& take) { take(trace); });
    std::string bytes = scratch.read("run.mcap");
    const Recording bag = readRecording(bytes);
    QCOMPARE(join(bag.warnings), "");
    QVERIFY(signalIn(bag, {"/joint_states/arm 1/position"}).value == trace.channels[1].values);
    QVERIFY(findChannel(bag, "/arm_1/torque").values == trace.channels[2].values);
    QCOMPARE(findChannel(bag, "/free/position").unit, "m");
    CHECK_NEAR(signalIn(bag, {"/arm_1/position"}).time.back(), trace.time().back(), 1e-9);

    bytes[bytes.find("zstd") + 5000] ^= 1;
    const Recording saved = readRecording(bytes);
    const std::vector<double>& torque = findChannel(saved, "/arm_1/torque").values;
    QVERIFY(torque.size() > 10'000 && torque.size() < 20'000);
    QVERIFY(std::equal(torque.rbegin(), torque.rend(), trace.channels[2].values.rbegin()));
    CHECK_CONTAINS(join(saved.warnings), "chunk is damaged");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::BagTest)
#include "bag_test.moc"
