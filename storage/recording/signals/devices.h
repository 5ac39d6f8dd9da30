#pragma once

// Tables that have a row for each motor.

#include <map>
#include <span>

#include "storage/recording/recording.h"

namespace twinbench {

/// The value that each named channel must have: a number, or a text in any letter case.
using RowFilter = std::map<std::string, std::string>;

/// For each row, whether it passes. Throws InputError if none does.
std::vector<bool> rowsWhere(const Recording& part, const RowFilter& filter);

/// A channel that tells whose row each is.
struct DeviceColumn {
  std::string name;
  std::vector<std::string> values;

  /// A sentence that asks for one of them.
  [[nodiscard]] std::string advice() const;
};

/// Looks among `rows`, which are in order of time, for a channel of a few whole numbers or texts that changes
/// in most rows. Two of these must hold (heuristic): it is named as an id is, its values come in a regular
/// order, and `signal` is four times smoother within each value's rows than across them. With no `signal`,
/// any of the part's channels may be it.
std::optional<DeviceColumn> findDeviceColumn(const Recording& part, std::span<const std::size_t> rows,
                                             const RecordedChannel* signal = nullptr);

}  // namespace twinbench
