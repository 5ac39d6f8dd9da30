#include "app/workflow/runs/batches.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/workflow/experiment/edits.h"
#include "core/base/text.h"
#include "core/mechanism/body_parameters.h"
#include "storage/file/files.h"
#include "storage/file/text_encoding.h"
#include "storage/recording/cells.h"
#include "storage/recording/headings.h"
#include "storage/recording/tally.h"
#include "storage/recording/text/csv_rows.h"

namespace twinbench {
namespace {

/// The header and the rows under it. A recording's reader would leave out a row that it cannot read, and here
/// each row must count. The header is the first row that has a known group of parameters in it.
std::vector<CsvRow> readRows(std::string_view text) {
  std::size_t start = std::string_view::npos;
  const auto lookFor = [&](std::string_view group) {
    // At the end of a sentence, it is only a word.
    for (auto at = text.find(group); at < start; at = text.find(group, at + 1)) {
      start = text.find_first_of(" \t\r\n,;|\"", at) == at + group.size() ? start : at;
    }
  };
  for (const std::string& kind : actuatorKinds()) {
    for (const ParameterInfo& info : parametersOf(kind)) {
      lookFor(std::string_view(info.path).substr(0, info.path.find('.') + 1));
    }
  }
  std::ranges::for_each(mechanismGroups, lookFor);
  const std::string_view above =
      text.substr(0, start == std::string_view::npos ? 0 : text.rfind('\n', start) + 1);
  const std::string_view header = text.substr(above.size(), text.find('\n', above.size()) - above.size());
  const std::size_t delimiter = header.find_first_of("\t;|,");

  std::vector<CsvRow> rows;
  CsvRows reader(text, delimiter == std::string_view::npos ? ';' : header[delimiter]);
  const auto linesAbove = static_cast<std::uint32_t>(std::count(above.begin(), above.end(), '\n'));
  for (CsvRow row; reader.next(row);) {
    if (row.line > linesAbove && (!row.isComment || rows.empty())) {
      rows.push_back(row);
    }
    if (rows.size() > maxVariants + 1) {
      throw InputError(fmt::format("has more than the maximum of {} variants", maxVariants));
    }
  }
  if (rows.size() < 2) {
    throw InputError("needs a header of parameter paths, and a row of values for each variant");
  }
  return rows;
}

std::optional<DecimalMark> decimalMarkIn(const std::vector<CsvRow>& rows) {
  for (const CsvRow& row : rows) {
    for (const std::string_view cell : row.cells) {
      if (const auto mark = decimalMarkOf(cell)) {
        return mark;
      }
    }
  }
  return std::nullopt;
}

/// A cell as `ParameterInfo::parse` takes it.
std::string quantityText(std::string_view cell, const std::string& unit, std::optional<DecimalMark> mark) {
  const bool isUnambiguous = mark || cell.find(',') == std::string_view::npos;
  const std::optional<double> number =
      isUnambiguous ? cellValue(cell, mark.value_or(DecimalMark::Point)) : std::nullopt;
  return number ? fmt::format("{} {}", *number, unit) : std::string(cell);
}

/// Whether the cell is meant as a value, rightly or not: it starts as a number does.
bool startsAsNumber(std::string_view cell) {
  return takeNumber(cell).has_value();
}

std::string_view cellOf(const CsvRow& row, std::size_t column) {
  return column < row.cells.size() ? row.cells[column] : "";
}

/// Removes a row of units under the header, and returns its cells.
std::vector<std::string_view> takeUnits(std::vector<CsvRow>& rows) {
  std::vector<std::string_view> units = rows.at(1).cells;
  std::ranges::transform(units, units.begin(), bareUnit);
  const auto isUnitCell = [](std::string_view cell) {
    return isAnyUnit(cell) && (!startsAsNumber(cell) || cell.starts_with("1/"));
  };
  const bool isDashes = std::ranges::all_of(units, &std::string_view::empty);
  if ((!isDashes && std::ranges::none_of(units, isUnitCell)) ||
      std::ranges::any_of(units, [&](std::string_view cell) {
        return startsAsNumber(cell) && !isUnitCell(cell) && cell != "1";
      })) {
    return {};
  }
  rows.erase(rows.begin() + 1);
  return units;
}

/// Removes the rows of words alone, and returns whether each column holds parameters. One of remarks has no
/// path as its heading, and fewer numbers than words.
std::vector<bool> takeRemarks(std::vector<CsvRow>& rows, Warnings& warnings) {
  std::size_t width = 0;
  for (const CsvRow& row : rows) {
    width = std::max(width, row.cells.size());
  }
  std::vector<bool> holdsParameter(width);
  for (std::size_t column = 0; column < width; ++column) {
    int lead = 0;
    for (const CsvRow& row : std::span(rows).subspan(1)) {
      const std::string_view cell = cellOf(row, column);
      lead += (isNumberCell(cell) ? 1 : -1) * (cell.empty() ? 0 : 1);
    }
    const std::string_view heading = cellOf(rows.front(), column);
    holdsParameter[column] = heading.find('.') < heading.size() - 1 || lead > 0;
  }
  Tally remarks;
  const auto isRemark = [&](const CsvRow& row) {
    const bool hasWords = std::ranges::any_of(row.cells, [&](const std::string_view& cell) {
      return !cell.empty() && holdsParameter[&cell - row.cells.data()] &&
             !cellValue(cell, DecimalMark::Point);
    });
    if (hasWords && std::ranges::none_of(row.cells, startsAsNumber)) {
      remarks.add(row.line);
      return true;
    }
    return false;
  };
  // With no number at all, the words are values, and `addColumn` says what is wrong with them.
  if (std::any_of(rows.begin() + 1, rows.end(),
                  [](const CsvRow& row) { return std::ranges::any_of(row.cells, startsAsNumber); })) {
    rows.erase(std::remove_if(rows.begin() + 1, rows.end(), isRemark), rows.end());
  }
  remarks.report("has words and no number, so it is left out", warnings);
  return holdsParameter;
}

void addColumn(const std::vector<CsvRow>& rows, std::size_t column, std::string_view unitBelow,
               const ExperimentBundle& bundle, VariantTable& table) {
  Heading heading = parseHeading(rows.front().cells[column]);
  if (heading.isUnitImplied && heading.name == rows.front().cells[column]) {
    heading.unit.clear();  // A path, such as "sensor.counts", implies none.
  }
  if (!unitBelow.empty()) {
    heading.unit = unitBelow;
  }
  const std::vector<ParameterTarget> targets = findTargets(bundle, heading.name);
  if (!targets.front().info->choices.empty()) {
    throw InputError("is a choice, and a batch varies only numbers");
  }
  table.columns.push_back(heading.name);
  const std::optional<DecimalMark> mark = decimalMarkIn(rows);
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    const CsvRow& line = rows[row + 1];
    const std::string_view cell = cellOf(line, column);
    Variant& variant = table.variants[row];
    double value = std::nan("");
    if (cell.empty()) {
      table.rows[row].values.push_back(value);
      continue;
    }
    const auto earlier = static_cast<std::ptrdiff_t>(variant.size());
    for (const ParameterTarget& target : targets) {
      Override change{isMechanismPath(target.info->path) ? "" : bundle.spec.joints[target.joint].name,
                      target.info->path};
      locateErrors(fmt::format("line {}: {}", line.line, inQuotes(cell)), [&] {
        change.value = value = target.info->parse(quantityText(cell, heading.unit, mark), target.motion);
        if (std::any_of(variant.begin(), variant.begin() + earlier, [&](const Override& other) {
              return other.joint == change.joint && other.path == change.path;
            })) {
          throw InputError("an earlier column gives this parameter a value too");
        }
      });
      variant.push_back(change);
    }
    table.rows[row].values.push_back(value);
  }
}

VariantTable readVariants(std::string_view text, const ExperimentBundle& bundle) {
  std::vector<CsvRow> rows = readRows(text);
  const std::vector<std::string_view> headings = rows.front().cells;
  std::vector<std::string_view> units = takeUnits(rows);
  units.resize(headings.size());
  VariantTable table;
  const std::vector<bool> holdsParameter = takeRemarks(rows, table.warnings);
  if (rows.size() < 2 || std::ranges::count(holdsParameter, true) == 0) {
    throw InputError("needs a header of parameter paths, and a row of values for each variant");
  }
  table.variants.resize(rows.size() - 1);
  for (const CsvRow& row : std::span(rows).subspan(1)) {
    table.rows.push_back({row.line});
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      if (!row.cells[column].empty() && holdsParameter[column] &&
          (column >= headings.size() || headings[column].empty())) {
        throw InputError(
            fmt::format("line {}: {} is in a column with no heading", row.line, inQuotes(row.cells[column])));
      }
    }
  }
  for (std::size_t column = 0; column < headings.size(); ++column) {
    if (!headings[column].empty() && holdsParameter[column]) {
      locateErrors(headings[column], [&] { addColumn(rows, column, units[column], bundle, table); });
    }
  }
  return table;
}

}  // namespace

VariantTable loadVariants(const std::string& path, const ExperimentBundle& bundle) {
  const std::string bytes = readFile(path, maxBytesOf(FileRole::Parameters));
  return locateErrors(path, [&] { return readVariants(decodeText(bytes), bundle); });
}

}  // namespace twinbench
