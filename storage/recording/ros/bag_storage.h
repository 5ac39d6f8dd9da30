#pragma once

// The kinds of file that hold a bag's messages. Each function adds what it can recover of a damaged file,
// with a warning that starts with `place`, and throws InputError past a limit.

#include "storage/recording/progress.h"
#include "storage/recording/ros/bag_topics.h"

namespace twinbench::ros {

void readMcap(std::string_view bytes, const std::string& place, BagTopics& topics,
              const ReadProgress& progress);

inline constexpr std::string_view ros1Magic = "#ROSBAG V2.0\n";

void readRos1Bag(std::string_view bytes, const std::string& place, BagTopics& topics,
                 const ReadProgress& progress);

inline constexpr std::string_view sqliteMagic{"SQLite format 3\0", 16};

/// `log` is the file's write-ahead log, which a recorder that was killed leaves behind; or empty.
void readSqliteBag(std::string_view bytes, std::string_view log, const std::string& place, BagTopics& topics,
                   const ReadProgress& progress);

}  // namespace twinbench::ros
