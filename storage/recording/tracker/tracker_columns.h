#pragma once

#include <array>
#include <map>
#include <optional>

#include "core/base/error.h"
#include "core/base/geometry.h"
#include "storage/recording/text/csv_layout.h"
#include "storage/recording/text/csv_rows.h"

namespace twinbench {

/// Gives headings to a table that has none, as trackers export points: a name, then x, y and z, in the unit
/// that a line above them states. A table of three numbers is one pose. Throws InputError.
void supplyHeadings(std::string_view text, CsvLayout& layout, Warnings& warnings);

/// The columns of a tracker's table, by what they mean: "pose", "x", "x_c" and so on, however the file spells
/// them. Each function throws InputError.
class TrackerColumns {
 public:
  /// `layout` must outlive this.
  TrackerColumns(const CsvLayout& layout, Warnings& warnings);

  [[nodiscard]] bool has(const std::string& key) const { return columns_.contains(key); }

  /// Empty, or nothing, where there is no such column or a cell is blank. Numbers are in SI.
  [[nodiscard]] std::string text(const CsvRow& row, const std::string& key) const;
  [[nodiscard]] std::optional<double> number(const CsvRow& row, const std::string& key) const;
  /// `suffix` is "" for what was attained, and "_c" for what was commanded.
  [[nodiscard]] std::optional<Vector3> position(const CsvRow& row, const std::string& suffix) const;
  [[nodiscard]] std::optional<Rotation> rotation(const CsvRow& row, const std::string& suffix) const;

  /// Whether the file says what unit its positions, or its angles, are in.
  [[nodiscard]] bool statesUnitOf(const std::string& key) const {
    return has(key) && !columns_.at(key).unit.empty();
  }

 private:
  struct Column {
    std::size_t index = 0;
    std::string unit;
    double factor = 1.0;
  };

  void requireWholeGroups() const;
  void resolveUnits(const std::vector<std::string>& keys, std::string_view siUnit, Warnings& warnings);
  [[nodiscard]] std::optional<Vector3> triple(const CsvRow& row, const std::array<const char*, 3>& names,
                                              const std::string& suffix) const;

  const CsvLayout& layout_;
  std::map<std::string, Column> columns_;
};

}  // namespace twinbench
