#include "tests/fuzz/targets.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/base/text.h"
#include "core/robot/urdf.h"
#include "storage/file/files.h"
#include "storage/file/text_encoding.h"
#include "storage/file/unpacking.h"
#include "storage/file/zip_archive.h"
#include "storage/recording/formats/reader.h"
#include "storage/recording/ros/bag_topics.h"
#include "storage/recording/signals/parts.h"
#include "storage/recording/signals/recorded_signals.h"
#include "storage/recording/signals/summary.h"
#include "storage/recording/tracker/tracker_table.h"
#include "storage/wire/seal.h"

namespace twinbench::test {
namespace {

using namespace std::string_literals;

void require(bool holds, const char* rule) {
  if (!holds) {
    throw std::logic_error(rule);
  }
}

std::string fixture(const std::string& name) {
  return readFile(TWINBENCH_SOURCE "/tests/fixtures/recordings/" + name, 1'000'000);
}

/// Does with a recording all that a user can.
void use(const Recording& recording) {
  for (const Recording* part : partsOf(recording)) {
    require(part->rows() > 0 && !part->channels.empty(), "a part has rows and channels");
    for (const RecordedChannel& channel : part->channels) {
      require(channel.values.size() == part->rows(), "a channel has a value for each row");
      require(channel.labels.empty() || channel.labelNumbers.size() == part->rows(),
              "and a label, or none has");
      require(std::none_of(channel.values.begin(), channel.values.end(),
                           [](double value) { return std::isinf(value); }),
              "a value is finite or missing");
    }
  }
  const RecordingClock clock{.run = 1};
  const RecordingSummary summary = summarise(recording, clock);
  require(summary.duration >= 0, "time runs forwards");
  if (summary.channels.empty()) {
    return;
  }
  Warnings warnings;
  const Series series =
      RecordedSignals(recording, clock, warnings)
          .read({.channel = summary.channels.front().name, .unit = "rad", .unwrap = true}, "rad");
  require(series.value.size() == series.size() && std::is_sorted(series.time.begin(), series.time.end()),
          "samples are in order");
}

void readAny(std::string_view bytes) {
  use(readRecording(bytes));
}

/// Several pieces in one input, so that a mutation need not get past a checksum to reach them.
std::string takePiece(std::string_view& bytes) {
  const std::string_view piece = bytes.substr(0, bytes.find('\f'));
  bytes.remove_prefix(std::min(piece.size() + 1, bytes.size()));
  return std::string(piece);
}

std::vector<std::string> workbookParts() {
  return {"xl/worksheets/sheet2.xml",   "xl/styles.xml", "xl/sharedStrings.xml", "xl/workbook.xml",
          "xl/_rels/workbook.xml.rels", "_rels/.rels"};
}

std::string piecesOfWorkbook(const std::string& name) {
  const std::string bytes = fixture(name);
  const ZipArchive archive(bytes);
  std::string pieces;
  for (const std::string& part : workbookParts()) {
    pieces += (archive.find(part) != nullptr ? archive.read(*archive.find(part)) : "") + '\f';
  }
  return pieces;
}

/// So short that most mutations reach the header or its ranges.
std::string mergedSheet() {
  return "<a><row><c t='s'><v>0</v></c><c t='e'><v>J [deg]</v></c></row><row><c/><c><v>1</v></c><c "
         "t='e'><v>b</v></c></row>"
         "<row><c t='e'><v>s</v></c><c "
         "t='e'><v>rad</v></c></row><row><c><v>0</v></c><c><v>1</v></c><c><v>2</v></c></row>"
         "<mergeCell ref='A1:A2'/><mergeCell ref='B1:C1'/><mergeCell "
         "ref='B3:C3'/></a>\f<a/>\f<si><t>t</t></si>\f"
         "<sheet id='a'/>\f<a><Relationship Id='a' Type='worksheet' Target='worksheets/sheet2.xml'/>"
         "<Relationship Type='sharedStrings' Target='sharedStrings.xml'/></a>\f"
         "<Relationship Type='officeDocument' Target='xl/workbook.xml'/>";
}

void readWorkbookPieces(std::string_view bytes) {
  std::map<std::string, std::string> files;
  for (const std::string& part : workbookParts()) {
    files[part] = takePiece(bytes);
  }
  readAny(zipOf(files));
}

void readFolderPieces(std::string_view bytes) {
  std::map<std::string, std::string> files;
  for (const char* name : {"a.csv", "b.txt", "joint_list.txt", "config.json"}) {
    files[name] = takePiece(bytes);
  }
  readAny(zipOf(files));
}

std::string indexOfTensors() {
  const std::string bytes = fixture("tensors.pt");
  const ZipArchive archive(bytes);
  return archive.read(*archive.find("tensors/data.pkl"));
}

/// The fixture's storages, under another index.
void readTensorPieces(std::string_view index) {
  static const std::string bytes = fixture("tensors.pt");
  const ZipArchive archive(bytes);
  std::map<std::string, std::string> files;
  for (const ZipArchive::Entry& entry : archive.entries()) {
    files[entry.name] = entry.name.ends_with("data.pkl") ? std::string(index) : archive.read(entry);
  }
  readAny(zipOf(files));
}

/// A type, its definition and a message.
void readMessage(std::string_view bytes) {
  ros::TopicInfo info{.name = "/a", .type = takePiece(bytes), .encoding = "cdr"};
  info.definition = std::make_shared<const std::string>(takePiece(bytes));
  info.definitionEncoding = info.definition->starts_with("module") ? "ros2idl" : "ros2msg";
  ros::BagTopics topics;
  const std::size_t topic = topics.declare(info);
  topics.add(topic, 0, bytes);
  topics.add(topic, 1000, bytes);
  use(topics.finish());
}

void readQuantity(std::string_view bytes) {
  parseQuantity(bytes, "N*m*s/rad");
}

void readTracker(std::string_view bytes) {
  Observations observations;
  Warnings warnings;
  readTrackerTable(bytes, observations, warnings);
}

void readDatagram(std::string_view bytes) {
  require(!Seal(std::string(32, 'k'), Seal::Role::Listener).open(bytes).json, "nothing unsigned passes");
  const auto read = twinbench::readMessage(bytes);
  if (const auto* refusal = std::get_if<Refusal>(&read)) {
    throw InputError(refusal->why);
  }
}

void readRobot(std::string_view bytes) {
  Warnings warnings;
  const UrdfRobot robot = readUrdf(decodeText(bytes), "a.urdf", warnings);
  require(robot.links.size() == robot.joints.size() + 1, "a robot is a tree");
}

}  // namespace

const std::vector<FuzzTarget>& fuzzTargets() {
  const std::string named = "\f\0\1\0\0\1\0\0\0\2\0\0\0k\0\0\0\1\0\0\0\0\0\0\0\0\0\xF0\x3F\1\0\2\0"s;
  static const std::vector<FuzzTarget> targets{
      {"table",
       readAny,
       {"Rig 3\ntime;\"q; 1\";on\nms;deg;-\n0;350,5;true\n1 000,0;#N/A;1\n# note\n2000;1,5;0\nMean;1;1\n",
        "%increments at 8kHz\n%timestep,q\n%[#],[turns]\n65530,0.5;\n65535,0.9;\n4,0.1;\n0,0;\n0,0;\n",
        "\xFF\xFEt\0\t\0q\0\n\0001\0\t\0002\0"s, packZstd("t q\n0 1\n1 2\n")}},
      {"log",
       readAny,
       {"10:15:00.100 -> t:0,q:[1, 2],v: 3 rpm\n10:15:00.110 -> t:1,q:[1, 2],v: 3 rpm\n",
        R"(# kp: 1, m = 2 kg
a,b
1,2

secs,nsecs,id,name,q
1,0,1,"['a', 'b']","[1, 2]"
1,5,2,"['b', 'a']","[1, 2]"
2,0,1,"['a', 'b']","[1, 2]"
)",
        "Time (s)  Joint q (deg)  t2  q2\n0 1 0 65535\n1 2 3 1\n2 3 6 2\n",
        "X,q,Start,Increment\nSequence,Volt,0,1e-3\n0,1\n1,2\n",
        "t,q\n0 days 00:00:01,1 deg\n0 days 00:00:02,2 rad\n"}},
      {"folder", readFolderPieces, {"t,q\n0,\"[1, 2]\"\n1,\"[1, 2]\"\n\ft,v\n0.5,1\n\fa\nb\n\f{\"k\": 1}"}},
      {"numpy", readAny, {fixture("records.npy"), fixture("object.npy")}},
      {"pickle", readAny, {fixture("rows2.pkl"), fixture("rows5.pkl"), fixture("old.pt")}},
      {"tensors", readTensorPieces, {indexOfTensors()}},
      {"hdf5", readAny, {fixture("plain.h5")}},
      {"ros1", readAny, {fixture("none.bag"), fixture("lz4.bag"), fixture("bz2.bag")}},
      {"clock",
       readAny,
       {"time,q\n2025-03-30T01:59:59.5+01:00,1\n2025-03-30T03:00:00+02:00,2\n",
        "time,q\n3/4/2025 11:59:59 PM,1\n30-Mar-2025 00:00:01,2\n", "time,q\n59:59.5,1\n00:00.5,2\n",
        "time,q\n1735689600000000100,1\n1735689600001000101,2\n"}},
      {"json",
       readAny,
       {R"({"log": [{"t": 0, "a": {"q": [1, NaN]}}, {"t": 1e-3, "a": {"q": [true, "2"]}}], "k": [1]})",
        "{\"t\": 0, \"q\": 1}\n{\"t\": 1, \"q\": null}\n"}},
      {"twincat",
       readAny,
       {"Name\trig\nStarttime of export\t1\n\nName\ta\tName\tq\nUnit\tmm "
        "(Length)\tUnit\t(None)\n0\t1,5\t0\t2\n\t\t1\t3\nEOF\n"}},
      {"workbook",
       readWorkbookPieces,
       {piecesOfWorkbook("dated.xlsx"), piecesOfWorkbook("sheets.xlsx"), piecesOfWorkbook("merged.xlsx"),
        mergedSheet()}},
      {"mat",
       readAny,
       {fixture("arrays.mat"), fixture("simulink.mat"), fixture("samples.mat"), fixture("hdf5.mat"),
        fixture("version4.mat")}},
      {"mcap", readAny, {fixture("plain.mcap").substr(0, 6000), fixture("zstd.mcap"), fixture("lz4.mcap")}},
      {"sqlite",
       readAny,
       {fixture("old.db3"),
        zipOf({{"a.db3.zstd", fixture("whole.db3.zstd")}, {"metadata.yaml", "- a.db3"}})}},
      {"message",
       readMessage,
       {"r/msg/A\fstring[] name\nfloat64[<=2] q # [rad]\nB[2] b\nint8 C=1\n==\nMSG: r/B\nint16 x 3" + named,
        "r/msg/A\fmodule r { typedef short s[2]; @a (b=\"c\") struct A { sequence<string> name; "
        "sequence<double, 2> q; s x; }; };" +
            named,
        "sensor_msgs/msg/JointState\f\f\0\1\0\0"s + std::string(28, '\0')}},
      {"quantity", readQuantity, {"1.5e3 mN·m/(deg/s)", "−2 kg m^2 s^-1/rad"}},
      {"datagram",
       readDatagram,
       {R"({"sequence": 3, "hip": {"reference": -1e-3, "q": [true, null, {"a": "b"}]}})"}},
      {"tracker", readTracker, {"pose,x [mm],y [mm],z [mm],x_c,y_c,z_c\nP1,1,2,3,0,0,0\nP1,1,2,4,0,0,0\n"}},
      {"urdf",
       readRobot,
       {"<robot name='r'><link name='a'/><link name='b'><inertial><mass value='1'/><inertia ixx='1' iyy='1' "
        "izz='1' ixy='0' "
        "ixz='0' iyz='0'/></inertial><visual><geometry><box size='1 1 1'/></geometry></visual></link><joint "
        "name='j' "
        "type='continuous'><parent link='a'/><child link='b'/><origin xyz='0 0 1' rpy='0 1 0'/><axis xyz='0 "
        "1 0'/></joint></robot>"}},
  };
  return targets;
}

}  // namespace twinbench::test
