#include "storage/recording/excel/header_grid.h"

#include <algorithm>
#include <span>

#include "core/base/text.h"
#include "core/base/units.h"
#include "storage/recording/clock_text.h"
#include "storage/recording/headings.h"

namespace twinbench::excel {
namespace {

bool isValue(std::string_view cell) {
  return !cell.empty() && (isNumberCell(cell) || parseClockTime(cell));
}

bool looksLikeUnit(std::string_view cell) {
  return isUnit(bareUnit(cell)) || cell == "-" || (cell.starts_with('[') && !isValue(bareUnit(cell)));
}

std::size_t firstFilled(const Line& line) {
  return std::find_if(line.cells.begin(), line.cells.end(),
                      [](std::string_view cell) { return !cell.empty(); }) -
         line.cells.begin();
}

/// The merged ranges that start on a line; `merges` are in the order of their top rows.
std::span<const CellRange> startingOn(const Line& line, const std::vector<CellRange>& merges) {
  const auto first = std::partition_point(merges.begin(), merges.end(),
                                          [&](const CellRange& range) { return range.top < line.number; });
  return {first, std::partition_point(first, merges.end(),
                                      [&](const CellRange& range) { return range.top == line.number; })};
}

/// What a cell shows, which for a merged one is the text at the top left of its range.
struct Label {
  std::string_view text;
  CellRange range;

  [[nodiscard]] bool isWide() const { return range.right > range.left; }
  [[nodiscard]] bool isTall() const { return range.bottom > range.top; }
};

/// The text lines above a line of values, as a grid of labels. The header file gives the steps.
class HeaderGrid {
 public:
  HeaderGrid(const std::vector<Line>& lines, const Line& below, const std::vector<CellRange>& merges)
      : lines_(lines), below_(below), rows_(lines.size(), std::vector<Label>(below.cells.size())) {
    for (std::size_t row = 0; row < lines.size(); ++row) {
      for (const CellRange& range : startingOn(lines[row], merges)) {
        fillRange(row, range);
      }
      for (std::size_t column = 0; column < width(); ++column) {
        if (const std::size_t number = lines[row].number; rows_[row][column].text.empty()) {
          rows_[row][column] = {lines[row].cells[column], {number, number, column, column}};
        }
      }
      dropTitle(rows_[row]);
    }
    nonUnitsBefore_.reserve(width() + 1);
    for (const std::string_view cell : lines.back().cells) {
      nonUnitsBefore_.push_back(nonUnitsBefore_.back() + (cell.empty() || looksLikeUnit(cell) ? 0 : 1));
    }
    top_ = rows_.size() - 1;
    hasUnitsRow_ = top_ > 0 && isMostlyUnits(top_);
    if (hasUnitsRow_) {
      --top_;
    }
    while (top_ > 0 && belongsToRowBelow(top_ - 1)) {
      --top_;
    }
  }

  [[nodiscard]] bool continuesBelow() const {
    const std::vector<Label>& last = rows_.back();
    for (std::size_t column = 0; column < width(); ++column) {
      if (isValue(below_.cells[column]) && !last[column].isWide()) {
        return false;
      }
    }
    const std::size_t bottom = last[firstFilled(lines_.back())].range.bottom;
    return bottom == below_.number || bottom == below_.number + 1;  // It may span the units too.
  }

  /// Whether the header has several rows, and a merged cell in them.
  [[nodiscard]] bool isMerged() const {
    const auto hasMerge = [&](const std::vector<Label>& row) {
      return std::any_of(row.begin(), row.end(), [&](const Label& label) {
        return isInHeader(label) && (label.isWide() || label.isTall());
      });
    };
    return top_ + 1 < rows_.size() &&
           std::any_of(rows_.begin() + std::ptrdiff_t(top_), rows_.end(), hasMerge);
  }

  [[nodiscard]] FlatHeader flatten() const {
    std::vector<std::vector<std::string>> cells;
    cells.reserve(lines_.size());
    for (const Line& line : lines_) {
      cells.emplace_back(line.cells.begin(), line.cells.end());
    }
    FlatHeader header;
    for (std::size_t column = 0; column < width(); ++column) {
      cells.back()[column].clear();
      std::vector<const Label*> labels = labelsOf(column);
      if (labels.empty()) {
        continue;
      }
      HeaderColumn& named = header.columns.emplace_back();
      if (labels.size() > 1 && isUnitOf(*labels.back(), *labels[labels.size() - 2])) {
        named.unit = bareUnit(labels.back()->text);
        labels.pop_back();
      }
      setHeadingAndGroups(named, labels);
      // A group in the first column stays, as it may be a title that says "synthetic".
      for (std::size_t row = top_; row < rows_.size(); ++row) {
        if (column > 0 || lines_[row].number >= labels.back()->range.top) {
          cells[row][column].clear();
        }
      }
      cells.back()[column] = named.heading;
    }
    for (std::size_t row = 0; row < cells.size(); ++row) {
      header.text.append(row == 0 ? 0 : lines_[row].number - lines_[row - 1].number, '\n')
          .append(join(cells[row], "\t"));
    }
    return header;
  }

 private:
  [[nodiscard]] std::size_t width() const { return below_.cells.size(); }

  /// Copies a merged cell's text over its range.
  /// If ranges overlap, which the standard forbids, the first wins.
  void fillRange(std::size_t top, const CellRange& range) {
    const std::string_view text = lines_[top].cells[range.left];
    if (text.empty() || !rows_[top][range.left].text.empty()) {
      return;
    }
    for (std::size_t row = top; row < rows_.size() && lines_[row].number <= range.bottom; ++row) {
      for (std::size_t column = range.left; column <= range.right && rows_[row][column].text.empty();
           ++column) {
        rows_[row][column] = {text, range};
      }
    }
  }

  /// A title is alone in its row, and as wide as the numbers.
  void dropTitle(std::vector<Label>& row) const {
    const auto isFilled = [](const Label& label) { return !label.text.empty(); };
    const auto first = std::find_if(row.begin(), row.end(), isFilled);
    if (first == row.end() || !first->isWide()) {
      return;
    }
    for (std::size_t column = 0; column < width(); ++column) {
      const bool isBeside = column < first->range.left || column > first->range.right;
      if (isBeside && (isFilled(row[column]) || isValue(below_.cells[column]))) {
        return;
      }
    }
    row.assign(width(), {});
  }

  /// A note beside the table may reach down past the header.
  [[nodiscard]] bool isInHeader(const Label& label) const {
    return !label.text.empty() && label.range.bottom < below_.number;
  }

  [[nodiscard]] bool isMostlyUnits(std::size_t row) const {
    std::ptrdiff_t unitsMinusOthers = 0;
    for (const std::string_view cell : lines_[row].cells) {
      if (!cell.empty()) {
        unitsMinusOthers += looksLikeUnit(cell) ? 1 : -1;
      }
    }
    return unitsMinusOthers >= 0;
  }

  /// Whether a cell of the row is merged down into the next row, or is wide and directly over it.
  [[nodiscard]] bool belongsToRowBelow(std::size_t row) const {
    const std::size_t next = lines_[row + 1].number;
    return std::any_of(rows_[row].begin(), rows_[row].end(), [&](const Label& label) {
      return isInHeader(label) && label.range.bottom + (label.isWide() ? 1 : 0) >= next;
    });
  }

  /// A column's labels, from the top. There are none for a column that only makes its neighbour wider.
  [[nodiscard]] std::vector<const Label*> labelsOf(std::size_t column) const {
    std::vector<const Label*> labels;
    bool hasOwnContent = !below_.cells[column].empty();
    for (std::size_t row = top_; row < rows_.size(); ++row) {
      const Label& label = rows_[row][column];
      if (isInHeader(label) && (labels.empty() || labels.back()->range.top != label.range.top)) {
        labels.push_back(&label);
        hasOwnContent = hasOwnContent || label.range.left == column;
      }
    }
    return hasOwnContent ? labels : std::vector<const Label*>();
  }

  /// Whether `label` is the unit of `above`. Under a wider group it is only if all its neighbours are units
  /// too: "A", "B" and "C" are phases.
  [[nodiscard]] bool isUnitOf(const Label& label, const Label& above) const {
    const bool isInUnitsRow = hasUnitsRow_ && label.range.top == lines_.back().number;
    if (above.range.left >= label.range.left && above.range.right <= label.range.right) {
      return isInUnitsRow || looksLikeUnit(label.text);
    }
    return looksLikeUnit(label.text) &&
           nonUnitsBefore_[above.range.right + 1] == nonUnitsBefore_[above.range.left];
  }

  static void setHeadingAndGroups(HeaderColumn& column, const std::vector<const Label*>& labels) {
    column.groups.reserve(labels.size());
    for (const Label* label : labels) {
      column.groups.emplace_back(label->text);
    }
    column.heading = std::move(column.groups.back());
    column.groups.pop_back();
    // A number would make the row pass for a sample.
    if (isValue(column.heading) && !column.groups.empty()) {
      const Heading group = parseGroup(column.groups.back());
      column.heading =
          group.name + '/' + column.heading + (group.unit.empty() ? "" : " [" + group.unit + ']');
      column.groups.pop_back();
    }
  }

  const std::vector<Line>& lines_;
  const Line& below_;
  std::vector<std::vector<Label>> rows_;
  /// For each column, how many cells to its left in the last line are neither blank nor units.
  std::vector<std::size_t> nonUnitsBefore_{0};
  std::size_t top_ = 0;  ///< The header's first row; titles and notes are above it.
  bool hasUnitsRow_ = false;
};

}  // namespace

Line::Line(std::size_t row, std::string_view whole) : number(row), text(whole) {
  for (std::size_t at = 0; at <= text.size();) {
    const std::size_t end = std::min(text.find('\t', at), text.size());
    cells.push_back(trim(text.substr(at, end - at)));
    at = end + 1;
  }
}

bool Line::isBlank() const {
  return firstFilled(*this) == cells.size();
}

bool Line::hasValue() const {
  return std::any_of(cells.begin(), cells.end(), isValue);
}

Heading parseGroup(const std::string& cell) {
  const Heading heading = parseHeading(cell);
  return isAnyUnit(heading.unit) ? heading : Heading{cell, ""};
}

bool headerContinues(const std::vector<Line>& textLines, const Line& below,
                     const std::vector<CellRange>& merges) {
  return HeaderGrid(textLines, below, merges).continuesBelow();
}

std::optional<FlatHeader> flattenHeader(const std::vector<Line>& textLines, const Line& below,
                                        const std::vector<CellRange>& merges) {
  const HeaderGrid grid(textLines, below, merges);
  return grid.isMerged() ? std::optional(grid.flatten()) : std::nullopt;
}

}  // namespace twinbench::excel
