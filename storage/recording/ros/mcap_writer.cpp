#include "storage/recording/ros/mcap_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/text.h"
#include "storage/file/byte_cursor.h"
#include "storage/recording/export_names.h"
#include "storage/recording/ros/mcap_file.h"
#include "storage/recording/ros/message_types.h"

namespace twinbench {
namespace {

/// The definitions that follow any message with a header.
std::string headerDefinitions() {
  return fmt::format(
      "{0}\nMSG: std_msgs/Header\nbuiltin_interfaces/Time stamp\nstring frame_id\n"
      "{0}\nMSG: builtin_interfaces/Time\nint32 sec\nuint32 nanosec\n",
      std::string(80, '='));
}

/// A message in little-endian CDR that starts with a header.
class Message {
 public:
  explicit Message(std::int64_t time) {
    add(static_cast<std::int32_t>(time / ros::nanosecondsPerSecond));
    add(static_cast<std::uint32_t>(time % ros::nanosecondsPerSecond));
    addText("");
  }

  template <class Number>
  void add(Number value) {
    constexpr std::size_t start = 4;  // CDR aligns from the end of its four-byte header.
    bytes_.append((sizeof value - (bytes_.size() - start) % sizeof value) % sizeof value, '\0');
    appendNumber(bytes_, value);
  }

  void addText(const std::string& text) {
    add(static_cast<std::uint32_t>(text.size() + 1));
    bytes_.append(text.c_str(), text.size() + 1);
  }

  void addSamples(const Trace& trace, const std::vector<std::size_t>& channels, std::size_t row) {
    for (const std::size_t channel : channels) {
      add(trace.channels[channel].values[row]);
    }
  }

  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_{0, 1, 0, 0};
};

/// The topics of a run: one for each group of channels, and the standard one that any ROS tool knows.
class Topics {
 public:
  Topics(const Trace& trace, ros::McapFile& file) : file_(file) {
    for (const ExportGroup& group : exportGroupsOf(trace, {"joint_states"})) {
      addGroup(trace, group);
    }
    addJointStates(trace);
  }

  void write(const Trace& chunk, std::size_t row) {
    const std::int64_t time =
        std::max<std::int64_t>(0, std::llround(chunk.time()[row] * ros::nanosecondsPerSecond));
    for (const auto& [topic, channels] : groups_) {
      Message message(time);
      message.addSamples(chunk, channels, row);
      file_.addMessage(topic, time, message.bytes());
    }
    if (joints_.empty()) {
      return;
    }
    Message message(time);
    message.add(static_cast<std::uint32_t>(joints_.size()));
    for (const std::string& joint : joints_) {
      message.addText(joint);
    }
    for (const std::vector<std::size_t>& channels : states_) {
      message.add(static_cast<std::uint32_t>(channels.size()));
      message.addSamples(chunk, channels, row);
    }
    file_.addMessage(jointStates_, time, message.bytes());
  }

 private:
  void addGroup(const Trace& trace, const ExportGroup& group) {
    std::string definition = "std_msgs/Header header\n";
    for (std::size_t i = 0; i < group.channels.size(); ++i) {
      const std::string& unit = trace.channels[group.channels[i]].unit;
      definition += "float64 " + group.fields[i] + (unit.empty() ? "" : " # [" + unit + "]") + '\n';
    }
    const std::string type = fmt::format("twinbench_msgs/msg/Signals{}", groups_.size() + 1);
    groups_[file_.addTopic('/' + group.name, type, definition + headerDefinitions())] = group.channels;
  }

  /// Each of a JointState's arrays is for all its joints, or else empty.
  void addJointStates(const Trace& trace) {
    constexpr std::array<std::string_view, 3> suffixes{".position", ".velocity", ".torque"};
    for (const Channel& channel : trace.channels) {
      if (channel.name.ends_with(suffixes[0])) {
        joints_.push_back(channel.name.substr(0, channel.name.rfind('.')));
      }
    }
    for (std::size_t i = 0; i < suffixes.size(); ++i) {
      for (const std::string& joint : joints_) {
        if (const Channel* channel = trace.find(joint + std::string(suffixes[i]))) {
          states_[i].push_back(channel - trace.channels.data());
        }
      }
      if (states_[i].size() != joints_.size()) {
        states_[i].clear();
      }
    }
    if (!joints_.empty()) {
      jointStates_ = file_.addTopic("/joint_states", "sensor_msgs/msg/JointState",
                                    "std_msgs/Header header\nstring[] name\nfloat64[] position\nfloat64[] "
                                    "velocity\nfloat64[] effort\n" +
                                        headerDefinitions());
    }
  }

  ros::McapFile& file_;
  std::map<std::uint16_t, std::vector<std::size_t>> groups_;
  std::vector<std::string> joints_;
  std::array<std::vector<std::size_t>, 3> states_;
  std::uint16_t jointStates_ = 0;
};

}  // namespace

void streamMcap(const std::string& path, const std::function<void(const TraceSink&)>& produce) {
  writeFile(path, [&](const WriteText& write) {
    ros::McapFile file(write);
    std::optional<Topics> topics;
    produce([&](const Trace& chunk) {
      if (!topics) {
        topics.emplace(chunk, file);
      }
      for (std::size_t row = 0; row < chunk.size(); ++row) {
        topics->write(chunk, row);
      }
    });
    file.finish();
  });
}

}  // namespace twinbench
