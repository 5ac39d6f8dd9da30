#pragma once

#include <array>

#include "core/mechanism/mechanism.h"
#include "core/simulation/experiment.h"
#include "storage/recording/signals/channel_choice.h"

namespace twinbench {

enum class LogSide { Commanded, Measured };

/// How a log's signs, units and zeros differ from its model's:  position = scale·(logged in unit) + offset.
class Corrections {
 public:
  /// Each is "[JOINTS:][commanded.|measured.]KEY=VALUE", with the key `unit`, `scale` or `offset`. With no
  /// side it holds for both. Scales and offsets are applied in turn. Throws InputError.
  Corrections(const std::vector<std::string>& stated, const std::vector<JointInfo>& joints);

  /// A velocity takes its position's unit and scale, and a torque its sign.
  [[nodiscard]] ChannelChoice of(const std::string& channel, std::size_t joint, LogSide side,
                                 Quantity quantity = Quantity::Position) const;

 private:
  void add(const std::string& text, const std::vector<JointInfo>& joints);

  std::vector<std::array<ChannelChoice, 2>> positions_;  ///< For each joint, and each side.
};

/// Such as "q3 [deg] × -1 + 0.5".
std::string describeChoice(const ChannelChoice& choice);

}  // namespace twinbench
