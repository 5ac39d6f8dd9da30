#include "storage/recording/settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "storage/file/text_encoding.h"
#include "storage/recording/cells.h"
#include "storage/recording/headings.h"

namespace twinbench {

void addSetting(std::vector<Setting>& settings, std::string_view heading, std::string_view cell) {
  if (settings.size() >= maxSettings) {
    return;
  }
  const Heading parsed = parseHeading(heading);
  std::vector<std::string_view> elements;
  const bool isList = splitList(cell, elements) && elements.size() <= maxSettingLength;
  if (!isList) {
    elements = {cell};
  }
  for (std::size_t i = 0; i < elements.size(); ++i) {
    Setting setting{isList ? fmt::format("{}[{}]", parsed.name, i) : parsed.name, {}, parsed.unit};
    const std::optional<CellQuantity> quantity = quantityIn(elements[i], DecimalMark::Point);
    const std::string_view number =
        quantity ? trim(elements[i].substr(0, elements[i].size() - quantity->unit.size())) : elements[i];
    // One "1,234" cannot show its decimal mark, so it stays a text.
    const bool isPlain = decimalMarkOf(number) || number.find(',') == std::string_view::npos;
    if (isPlain && isNumberCell(elements[i])) {
      setting.value = cellValue(elements[i], DecimalMark::Point);
    } else if (isPlain && quantity && isAnyUnit(quantity->unit)) {
      setting.value = quantity->value;
      setting.unit = quantity->unit;
    } else {
      setting.text = elements[i];
    }
    addSetting(settings, std::move(setting));
  }
}

void addSetting(std::vector<Setting>& settings, Setting setting) {
  constexpr std::size_t maxTextBytes = 256;  // More is a description, or a whole file.
  const bool hasContent = setting.value ? std::isfinite(*setting.value)
                                        : !setting.text.empty() && setting.text.size() <= maxTextBytes;
  for (std::string* text : {&setting.name, &setting.text}) {
    *text = settings.size() < maxSettings && hasContent ? printableName(*text) : "";
  }
  if (hasContent && !setting.name.empty() && settings.size() < maxSettings &&
      std::ranges::find(settings, setting.name, &Setting::name) == settings.end()) {
    settings.push_back(std::move(setting));
  }
}

const Setting* lookUpSetting(const std::vector<Setting>& settings, const std::string& name) {
  if (const auto exact = std::ranges::find(settings, name, &Setting::name); exact != settings.end()) {
    return &*exact;
  }
  const std::string wanted = lowerCase(name);
  const auto fits = [&](const Setting& setting) {
    const std::string own = lowerCase(setting.name);
    return own == wanted || own.ends_with('/' + wanted) || own.ends_with('.' + wanted);
  };
  return std::ranges::count_if(settings, fits) == 1 ? &*std::ranges::find_if(settings, fits) : nullptr;
}

std::string textOf(const Setting& setting) {
  return setting.value ? fmt::format("{}{}{}", *setting.value, setting.unit.empty() ? "" : " ", setting.unit)
                       : setting.text;
}

}  // namespace twinbench
