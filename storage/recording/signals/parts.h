#pragma once

// Recordings whose channels are on several clocks.

#include <vector>

#include "storage/recording/recording.h"

namespace twinbench {

/// The recording's parts, or else itself.
std::vector<const Recording*> partsOf(const Recording& recording);

/// The channels of all the recording's parts.
std::vector<const RecordedChannel*> channelsOf(const Recording& recording);

/// The one of `partsOf` that holds this channel of the recording's.
const Recording& partWith(const Recording& recording, const RecordedChannel& channel);

/// Gives parts whose times overlap one time zero. Parts that do not overlap are separate runs.
void alignParts(std::vector<Recording>& parts);

/// One recording made of `parts`, which is not empty. A channel name that several parts have gets its part's
/// name before it. Throws InputError past the limit on cells.
Recording joinParts(std::vector<Recording> parts, Warnings warnings);

/// Keeps these rows of a part, in this order.
void keepRows(Recording& part, const std::vector<std::size_t>& rows);

/// `lines` for a file that has none: 1, 2, 3 and so on.
std::vector<std::uint32_t> countedRows(std::size_t rows);

}  // namespace twinbench
