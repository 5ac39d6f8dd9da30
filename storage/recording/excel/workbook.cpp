#include "storage/recording/excel/workbook.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "core/base/text.h"
#include "storage/recording/channel_builder.h"
#include "storage/recording/excel/merged_header.h"
#include "storage/recording/signals/tables.h"

namespace twinbench {
namespace {

using excel::streamXml;
using excel::XmlElement;
using Entry = ZipArchive::Entry;

constexpr std::size_t maxRelationships = 1000;
constexpr std::size_t maxStrings = 20'000'000;

/// A reference from one part of the archive to another.
struct Relationship {
  std::string id;
  std::string kind;  ///< The last word of its type, such as "worksheet".
  const Entry* target;
};

/// `part` is empty for the archive's own.
std::vector<Relationship> relationshipsOf(const ZipArchive& archive, const std::filesystem::path& part) {
  std::vector<Relationship> relationships;
  const auto add = [&](const XmlElement& element) {
    if (element.name != "Relationship") {
      return;
    }
    if (relationships.size() == maxRelationships) {
      throw InputError(
          fmt::format("has more than {} sheets and other parts, which is the maximum", maxRelationships));
    }
    const std::string_view type = element.attribute("Type");
    const auto target = (part.parent_path() / element.attribute("Target")).lexically_normal().relative_path();
    relationships.push_back({std::string(element.attribute("Id")),
                             std::string(type.substr(type.rfind('/') + 1)), archive.find(target.string())});
  };
  if (const Entry* list = archive.find((part.parent_path() / "_rels" / part.filename()).string() + ".rels")) {
    streamXml(archive, *list, {add});
  }
  return relationships;
}

/// Null if there is none. With an `id`, only the relationship that has it.
const Entry* targetOf(const std::vector<Relationship>& relationships, std::string_view kind,
                      std::string_view id = {}) {
  const auto found =
      std::find_if(relationships.begin(), relationships.end(), [&](const Relationship& relationship) {
        return relationship.kind == kind && (id.empty() || relationship.id == id);
      });
  return found == relationships.end() ? nullptr : found->target;
}

std::vector<std::string> readStrings(const ZipArchive& archive, const Entry& entry) {
  std::vector<std::string> strings;
  bool inText = false;
  bool phonetic = false;
  const auto open = [&](const XmlElement& element) {
    if (element.name == "si" && (strings.emplace_back(), strings.size() > maxStrings)) {
      throw InputError("has more than 20 million texts, which is the maximum");
    }
    phonetic = element.name == "rPh" || (phonetic && element.name != "si");
    inText = element.name == "t" && !phonetic && !strings.empty();
  };
  streamXml(archive, entry,
            {open, [&](std::string_view /*name*/) { inText = false; },
             [&](std::string_view piece) {
               if (inText) {
                 excel::appendCellText(strings.back(), piece);
               }
             }});
  return strings;
}

/// Whether a number format has a letter for a part of a date or a time, apart from its literal text.
bool isTimeFormat(std::string_view format) {
  const std::string code = lowerCase(format);
  for (std::size_t at = 0; at < code.size(); ++at) {
    const std::string_view rest = std::string_view(code).substr(at);
    if (rest.front() == '"' || (rest.front() == '[' && rest.find_first_not_of("hms", 1) != rest.find(']'))) {
      at = std::min(code.find(rest.front() == '"' ? '"' : ']', at + 1), code.size());
    } else if (rest.find_first_of("\\_*") == 0) {
      ++at;
    } else if (rest.find_first_of("ymdhs") == 0) {
      return true;
    }
  }
  return false;
}

std::vector<bool> readStyles(const ZipArchive& archive, const Entry& entry) {
  constexpr std::size_t maxFormatLength = 256;
  // The ranges of ids of the built-in formats for dates and times.
  std::map<std::string, bool, std::less<>> formats;
  for (const auto& [from, to] : {std::pair{14, 22}, {27, 36}, {45, 47}, {50, 58}}) {
    for (int id = from; id <= to; ++id) {
      formats[std::to_string(id)] = true;
    }
  }
  std::vector<bool> showsTime;
  std::string list;
  const auto open = [&](const XmlElement& element) {
    if (element.name == "numFmt" && list == "numFmts") {
      formats[std::string(element.attribute("numFmtId"))] =
          isTimeFormat(element.attribute("formatCode").substr(0, maxFormatLength));
    } else if (element.name == "xf" && list == "cellXfs") {
      const auto format = formats.find(element.attribute("numFmtId"));
      showsTime.push_back(format != formats.end() && format->second);
    } else if (element.name == "numFmts" || element.name == "cellXfs") {
      list = element.name;
    }
  };
  const auto close = [&](std::string_view name) {
    if (name == list) {
      list.clear();
    }
  };
  streamXml(archive, entry, {open, close});
  return showsTime;
}

struct Contents {
  std::vector<std::pair<std::string, const Entry*>> sheets;
  excel::Shared shared;
  std::size_t size = 0;  ///< Bytes of the sheets' XML.
};

Contents readContents(const ZipArchive& archive) {
  const Entry* workbook = targetOf(relationshipsOf(archive, ""), "officeDocument");
  if (workbook == nullptr || !workbook->name.ends_with(".xml")) {
    throw InputError(
        "is a zip archive, but neither an .xlsx workbook nor one of recordings. Unpack it, or save it as "
        ".xlsx "
        "or CSV");
  }
  const std::vector<Relationship> relationships = relationshipsOf(archive, workbook->name);
  Contents contents;
  std::set<const Entry*> seen{nullptr};
  streamXml(archive, *workbook, {[&](const XmlElement& element) {
              const Entry* sheet = element.name == "sheet"
                                       ? targetOf(relationships, "worksheet", element.attribute("id"))
                                       : nullptr;
              if (seen.insert(sheet).second) {
                contents.sheets.emplace_back(element.attribute("name"), sheet);
                contents.size += sheet->size;
              } else if (element.name == "workbookPr") {
                contents.shared.from1904 |=
                    element.attribute("date1904") == "1" || element.attribute("date1904") == "true";
              }
            }});
  if (const Entry* strings = targetOf(relationships, "sharedStrings")) {
    contents.shared.strings = readStrings(archive, *strings);
  }
  if (const Entry* styles = targetOf(relationships, "styles")) {
    contents.shared.showsTime = readStyles(archive, *styles);
  }
  return contents;
}

}  // namespace

Recording readWorkbook(const ZipArchive& archive, const TableLayouts& stated, const ReadProgress& progress) {
  const Contents contents = readContents(archive);
  const ProgressMeter meter(progress, contents.size);
  std::size_t done = 0;
  std::size_t cells = 0;
  std::vector<Recording> parts;
  Warnings faults;
  for (const auto& [name, entry] : contents.sheets) {
    try {
      const excel::SheetText sheet =
          excel::sheetWithMerges(archive, *entry, contents.shared, meter.piece(done, entry->size));
      if (sheet.text.find_first_of("0123456789") != std::string::npos) {
        const TableLayout layout = layoutOf(stated, name);
        parts.push_back(arrangeTable(excel::readSheet(sheet, layout), layout));
        parts.back().name = name;
        cells += parts.back().channels.size() * parts.back().rows();
      }
    } catch (const InputError& error) {
      faults.push_back(Finding::note("left-out", "",
                                     fmt::format("sheet {} is left out: {}", inQuotes(name), error.what())));
    }
    checkCells(cells);
    done += entry->size;
  }
  if (parts.empty()) {
    throw InputError("is a workbook with no table of numbers" +
                     (faults.empty() ? "" : ": " + faults.front().text));
  }
  return joinTables(std::move(parts), std::move(faults));
}

}  // namespace twinbench
