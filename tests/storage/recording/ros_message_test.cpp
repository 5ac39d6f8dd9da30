#include "core/base/text.h"
#include "storage/file/byte_cursor.h"
#include "storage/recording/ros/bag_topics.h"
#include "storage/recording/ros/cdr_decoder.h"
#include "storage/recording/ros/message_types.h"
#include "storage/recording/signals/channel_choice.h"
#include "tests/support/checks.h"

namespace twinbench::test {
namespace {

/// Little-endian CDR, by the rule that each number starts at a multiple of its size.
struct Cdr {
  std::string body;

  template <class... Values>
  explicit Cdr(const Values&... values) {
    (add(values), ...);
  }

  template <class Value>
  void add(const Value& value) {
    if constexpr (std::is_arithmetic_v<Value>) {
      body.resize((body.size() + sizeof value - 1) / sizeof value * sizeof value);
      appendNumber(body, value);
    } else {
      add(static_cast<std::uint32_t>(std::string(value).size() + 1));
      body += std::string(value) + '\0';
    }
  }
};

Recording topicOf(const std::string& type, const std::string& definition, const std::vector<Cdr>& messages) {
  ros::BagTopics topics;
  const bool isIdl = definition.find("module") != std::string::npos;
  const std::size_t topic = topics.declare(
      {"/a", type, "cdr", isIdl ? "ros2idl" : "ros2msg", std::make_shared<const std::string>(definition)});
  for (const Cdr& message : messages) {
    topics.add(topic, &message - messages.data(), std::string{0, 1, 0, 0} + message.body);
  }
  return topics.finish();
}

std::string refusalOf(const std::string& definition) {
  return messageOf([&] { return topicOf("rig/msg/A", definition, {Cdr(1, 1, 1, 1)}); });
}

/// "name=value" for the first message.
std::string firstValues(const Recording& topic) {
  std::vector<std::string> pairs;
  for (std::size_t i = 1; i < topic.channels.size(); ++i) {
    pairs.push_back(topic.channels[i].name + '=' +
                    QString::number(topic.channels[i].values[0]).toStdString() + topic.channels[i].unit);
  }
  return join(pairs, " ");
}

}  // namespace

class RosMessageTest : public QObject {
  Q_OBJECT

 private slots:
  void aMsgFileHasConstantsDefaultsBoundsAndUnits() {
    const std::string definition =
        "# A remark\nuint8 ON = 1\nstring TEXT=\"a # b\"\nstring<=8 label \"x=1\"\nNothing gap\nfloat32[<=3] "
        "q [1, 2]  # Angle [deg]\r\n"
        "float64\teffort # [N] or [N*m]\n========\nMSG: rig/Nothing\n# Empty\n";
    QCOMPARE(firstValues(topicOf("rig/msg/A", definition, {Cdr("hi", '\0', 1, 2.5F, 7.0)})),
             "/a/q[0]=2.5deg /a/effort=7");
  }

  void idlReadsAlike() {
    const std::string definition =
        "=====\nIDL: rig/msg/A\n#include \"rig/msg/B.idl\"\nmodule rig { module msg { typedef double "
        "double__2[2];\n"
        "module A_Constants { const string S = \"};\"; };\n@verbatim (language=\"comment\", text=\"a ) \\\" "
        "b\")\n"
        "struct A { @default (value=1) unsigned short n; sequence<rig::msg::B, 4> b; double__2 q; string<5> "
        "s; }; /* c */ }; };\n"
        "=====\nIDL: rig/msg/B\nmodule rig { module msg { struct B { long long x, y; }; }; };";
    const Cdr message(std::uint16_t{3}, 1, std::int64_t{-4}, std::int64_t{5}, 0.5, 1.5, "s");
    QCOMPARE(firstValues(topicOf("rig/msg/A", definition, {message})),
             "/a/n=3 /a/b[0]/x=-4 /a/b[0]/y=5 /a/q[0]=0.5 /a/q[1]=1.5");
  }

  void aCommentGoesToTheFieldThatRosidlGivesIt() {
    const std::string definition =
        "# The message's own, in [mm]\n"
        "int8 a  # the motor's angle,\n        # in [deg] from its zero\n"
        "int8 b\n"
        "# [rpm]\n\nint8 c\n"
        "# [ms]\nint8 LIMIT=3\n  # [mm]\n"
        "int8 d  # in [0, 9]\n"
        "int8 e  # [m] or [rad]\n"
        "int8 f  # in [0, 9], [oz-in]\n";
    const std::int8_t one = 1;
    QCOMPARE(firstValues(topicOf("rig/msg/A", definition, {Cdr(one, one, one, one, one, one)})),
             "/a/a=1deg /a/b=1 /a/c=1rpm /a/d=1 /a/e=1 /a/f=1oz-in");
  }

  void jsonMessagesAreReadAsJsonLinesAre() {
    ros::BagTopics topics;
    const std::size_t topic = topics.declare({"/js", "", "json"});
    topics.add(topic, 0,
               R"({"stamp": {"sec": 5, "nsec": 500000000}, "name": ["a", "b"], "q_deg": [1, NaN]})");
    topics.add(topic, 1, R"({"q": )");
    topics.add(topic, 2, R"({"stamp": {"sec": 6, "nsec": 0}, "name": ["b", "a"], "q_deg": [9, 2]})");
    const Recording recording = topics.finish();
    QCOMPARE(findChannel(recording, "/js/a/q_deg").values, (std::vector{1.0, 2.0}));
    QCOMPARE(findChannel(recording, "/js/a/q_deg").unit, "deg");
    QCOMPARE(findChannel(recording, "/js/stamp/sec").values, (std::vector{5.5, 6.0}));
    CHECK_CONTAINS(join(recording.warnings), "message 2 of /js: does not fit");
  }

  void chunksAreSortedButAClockThatRestartsIsNot() {
    const auto orderOf = [](const std::vector<std::vector<int>>& chunks) {
      ros::BagTopics topics;
      const std::size_t topic = topics.declare({"/a", "", "json"});
      for (const std::vector<int>& chunk : chunks) {
        topics.beginChunk();
        for (const int time : chunk) {
          topics.add(topic, time, std::to_string(time));
        }
      }
      return findChannel(topics.finish(), "/a/data").values;
    };
    QCOMPARE(orderOf({{4, 6}, {1, 2}, {3, 5}}), (std::vector{1.0, 2.0, 3.0, 4.0, 5.0, 6.0}));
    QCOMPARE(orderOf({{4, 6, 1}, {2, 3}}), (std::vector{4.0, 6.0, 1.0, 2.0, 3.0}));
  }

  void ros2ControlsMessagesGoByTheirJoints() {
    const Cdr dynamic(0, 0, "", 1, "knee", 1, 2, "position", "effort", 2, 0.5, 4.0);
    CHECK_CONTAINS(firstValues(topicOf("control_msgs/msg/DynamicJointState", "", {dynamic})),
                   "/a/knee/position=0.5 /a/knee/effort=4");
    // The oldest of this type's layouts: desired, actual and error.
    const Cdr state(0, 0, "", 1, "knee", 1, 1.0, 0, 0, 0, 0, 0, 1, 0.75, 0, 0, 0, 0, 0, 1, 0.25, 0, 0, 0, 0,
                    0);
    CHECK_CONTAINS(firstValues(topicOf("control_msgs/msg/JointTrajectoryControllerState", "", {state})),
                   "/a/knee/actual/positions=0.75");
  }

  void aJointThatAMessageLacksIsMissingAndATwinIsKept() {
    const Recording topic =
        topicOf("sensor_msgs/msg/JointState", "",
                {Cdr(0, 0, "", 1, "a", 1, 1.0, 0, 0), Cdr(0, 0, "", 2, "b", "b", 2, 2.0, 3.0, 0, 0)});
    QVERIFY(std::isnan(findChannel(topic, "/a/a/position").values[1]) &&
            std::isnan(findChannel(topic, "/a/b/position").values[0]));
    QCOMPARE(findChannel(topic, "/a/b/position (2)").values[1], 3.0);
  }

  void sendersThatShareATopicAreKeptApart() {
    const std::string definition =
        "string name\n# Speed [rpm]\nfloat64 w\nfloat64 k # element [i] of the gains";
    QCOMPARE(firstValues(topicOf("rig/msg/A", definition, {Cdr("hip", 1.0, 2.0), Cdr("hip", 3.0, 4.0)})),
             "/a/w=1rpm /a/k=2");
    QCOMPARE(findChannel(topicOf("rig/msg/A", definition, {Cdr("hip", 1.0, 2.0), Cdr("knee", 3.0, 4.0)}),
                         "/a/knee/w")
                 .values[1],
             3.0);
    CHECK_CONTAINS(join(topicOf("rig/msg/A", "int32 id\nint32 q", {Cdr(1, 5), Cdr(2, 6)}).warnings),
                   "may mix several devices");
  }

  void aMessageOfAnotherShapeIsLeftOutAndNotMisread() {
    const Recording topic =
        topicOf("std_msgs/msg/Float64", "", {Cdr(1.0), Cdr(2.0F), Cdr(3.0, 4.0), Cdr(5.0)});
    QCOMPARE(findChannel(topic, "/a/data").values, (std::vector{1.0, 5.0}));
    CHECK_CONTAINS(join(topic.warnings), "message 2 of /a: does not fit");
  }

  void aBadDefinitionIsNamed() {
    CHECK_CONTAINS(refusalOf("B b"), "lacks the type \"rig/B\"");
    CHECK_CONTAINS(refusalOf("float64"), "is no field");
    CHECK_CONTAINS(refusalOf("float64[0] q"), "an array of length");
    CHECK_CONTAINS(refusalOf("A itself"), "does not fit");
    CHECK_CONTAINS(refusalOf("module rig { struct A { double q }; };"), "in place of \";\"");
  }

  void everyBuiltInTypeIsComplete() {
    ros::Types types;
    ros::addBuiltInTypes(types);
    QVERIFY(types.size() > 60);
    for (const auto& entry : types) {
      for (const ros::Types& layout : ros::builtInLayouts(entry.first)) {
        QVERIFY2(ros::CdrDecoder(layout, entry.first).fits(std::string(2000, '\0')), entry.first.c_str());
      }
    }
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::RosMessageTest)
#include "ros_message_test.moc"
