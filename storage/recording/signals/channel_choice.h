#pragma once

#include <optional>
#include <string>

#include "core/base/quantity.h"
#include "storage/recording/recording.h"

namespace twinbench {

/// A channel of a recording, and how it becomes a value in SI: convert from its unit, scale, then offset.
struct ChannelChoice {
  std::string channel;
  std::string unit;  ///< Replaces the file's own. With neither, it is the logger's or else SI.
  double scale = 1.0;
  double offset = 0.0;
  /// Whether to count on where it wraps; by default an angle and a clock are. `valuesOf` never does.
  std::optional<bool> unwrap;
  double turn = 0.0;  ///< Where it wraps, in the file's own values; 0 for 2π rad.

  bool operator==(const ChannelChoice&) const = default;
};

/// By its name or its whole heading, in any letter case if that is unambiguous. "q (2)" is the second that
/// is called "q". Throws InputError.
const RecordedChannel& findChannel(const Recording& recording, const std::string& name);

/// The same, but null if there is none.
const RecordedChannel* lookUpChannel(const Recording& recording, const std::string& name);

/// That the channel is taken in its `likelyUnit`.
Finding noteLikelyUnit(const RecordedChannel& channel);

/// Whether it is. A scale other than ±1 may be the user's own conversion, and so turns that off.
bool takesLikelyUnit(const RecordedChannel& channel, const ChannelChoice& choice, std::string_view siUnit);

/// A sentence on the channel's unreadable cells; empty if it has none.
std::string describeUnreadable(const RecordedChannel& channel);

/// The chosen channel in `siUnit`, a value for each row. Throws InputError.
std::vector<double> valuesOf(const Recording& recording, const ChannelChoice& choice, std::string_view siUnit,
                             Warnings& warnings);

/// The joint that a channel is wanted for.
struct JointHint {
  std::string name;
  std::size_t index = 0;
};

/// The channel that is most likely to hold this quantity, going by names and units.
std::optional<std::string> guessChannel(const Recording& recording, Quantity quantity, Motion motion,
                                        const JointHint& joint = {});

/// Throws InputError if the channel is empty or mostly unreadable, and notes a few unreadable cells.
void checkValues(const RecordedChannel& channel, Warnings& warnings);

/// What turns the channel's values into `siUnit`, the choice's scale included. Throws InputError.
double factorOf(const RecordedChannel& channel, const ChannelChoice& choice, std::string_view siUnit);

}  // namespace twinbench
