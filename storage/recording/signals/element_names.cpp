#include "storage/recording/signals/element_names.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "storage/file/text_encoding.h"
#include "storage/recording/channel_builder.h"
#include "storage/recording/headings.h"

namespace twinbench {
namespace {

/// A name such as "arm/joints[2]/q", cut at the first index that lies past some place.
struct ElementName {
  std::string list;  ///< "arm/joints"
  std::size_t index = 0;
  std::string rest;  ///< "/q"
};

std::optional<ElementName> cutAtIndex(const std::string& name, std::size_t from = 0) {
  const std::size_t open = name.find('[', from);
  if (open == std::string::npos) {
    return std::nullopt;
  }
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(name.data() + open + 1, name.data() + name.size(), index);
  return error == std::errc() && *end == ']' && index < maxSettingLength * maxSettingLength
             ? std::optional(ElementName{name.substr(0, open), index, end + 1})
             : std::nullopt;
}

std::string scopeOf(const std::string& path) {
  return path.substr(0, path.find_last_of("/.") + 1);
}

/// The names that a list's places have: the same in all rows, or in a channel for each place.
struct Naming {
  std::string list;
  bool isOwn = false;  ///< Each element of `list` has a field for its name.
  std::vector<std::string> fixed;
  std::vector<const RecordedChannel*> channels;

  [[nodiscard]] std::size_t size() const { return std::max(fixed.size(), channels.size()); }
  [[nodiscard]] std::string_view at(std::size_t row, std::size_t place) const {
    return channels.empty() ? fixed[place] : channels[place]->labelAt(row);
  }

  /// Whether each name is a column's whole heading, with any unit.
  [[nodiscard]] bool givesHeadings() const { return list.substr(scopeOf(list).size()) == "columns"; }

  /// Nothing if the naming does not reach the list.
  [[nodiscard]] std::optional<std::string> nameFor(const ElementName& element,
                                                   const std::string& name) const {
    const std::string scope = scopeOf(list);
    if (isOwn) {
      return element.list == list ? std::optional(list + '/' + name + element.rest) : std::nullopt;
    }
    const bool isAttribute = element.list + '/' == scope;  // As in HDF5.
    if (!isAttribute && (!element.list.starts_with(scope) || element.list == list)) {
      return std::nullopt;
    }
    const std::string above = isAttribute ? scopeOf(element.list) : scope;
    return above + name + (givesHeadings() ? "" : '/' + element.list.substr(above.size())) + element.rest;
  }
};

void addNamesInChannels(const Recording& part, std::map<std::string, Naming>& namings) {
  for (const RecordedChannel& channel : part.channels) {
    const std::optional<ElementName> element =
        channel.labels.empty() ? std::nullopt : cutAtIndex(channel.name);
    const bool isOwn = element && (element->rest == "/name" || element->rest == "/joint_name");
    if (isOwn || (element && element->rest.empty() &&
                  isListOfNames(element->list.substr(scopeOf(element->list).size())))) {
      Naming& naming = namings.try_emplace(element->list, Naming{element->list, isOwn}).first->second;
      if (element->index == naming.channels.size()) {
        naming.channels.push_back(&channel);
      }
    }
  }
}

std::vector<Naming> namingsIn(const Recording& part, const std::vector<Setting>& settings) {
  std::map<std::string, Naming> namings;
  addNamesInChannels(part, namings);
  for (const Setting& setting : settings) {
    const std::optional<ElementName> element = setting.value ? std::nullopt : cutAtIndex(setting.name);
    const std::string field =
        element && element->rest.empty() ? element->list.substr(scopeOf(element->list).size()) : "";
    // Not every list of names: that of the feet may happen to be as long as a quaternion.
    if (element && std::ranges::count(std::array{"name", "names", "joints", "joint_names", "dof_names",
                                                 "motor_names", "columns"},
                                      field) > 0) {
      Naming& naming = namings.try_emplace(element->list, Naming{element->list}).first->second;
      if (naming.channels.empty() && element->index == naming.fixed.size()) {
        naming.fixed.push_back(setting.text);
      }
    }
  }
  std::vector<Naming> all;
  all.reserve(namings.size());
  for (auto& entry : namings) {
    all.push_back(std::move(entry.second));
  }
  return all;
}

/// Where each name is in each row.
struct Places {
  std::vector<std::string> names;  ///< In the order in which they first come.
  std::vector<std::vector<std::int16_t>>
      of;  ///< For each name and row; -1 if absent. Empty if none ever moves.
};

/// Nothing if a row has a name twice.
std::optional<Places> placesUnder(const Naming& naming, std::size_t allRows) {
  const std::size_t rows = naming.channels.empty() ? 1 : allRows;
  Places places;
  bool moves = false;
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t place = 0; place < naming.size(); ++place) {
      const std::string_view name = naming.at(row, place);
      if (name.empty()) {
        continue;
      }
      const bool isInPlace = place < places.names.size() && places.names[place] == name;
      const auto index =
          isInPlace ? place
                    : static_cast<std::size_t>(std::ranges::find(places.names, name) - places.names.begin());
      if (index == places.names.size()) {
        checkSize(index + 1, rows);
        places.names.emplace_back(name);
        places.of.emplace_back(rows, -1);
      }
      if (std::exchange(places.of[index][row], static_cast<std::int16_t>(place)) >= 0) {
        return std::nullopt;
      }
      moves = moves || index != place;
    }
  }
  if (!moves) {
    places.of.clear();
  }
  return places;
}

/// The channels of one list, by their places.
struct List {
  ElementName first;
  std::vector<std::size_t> channels;
};

std::vector<List> listsIn(const Recording& part, std::size_t length, std::size_t from = 0) {
  std::map<std::pair<std::string, std::string>, List> lists;
  for (std::size_t i = 0; i < part.channels.size(); ++i) {
    if (const std::optional<ElementName> element = cutAtIndex(part.channels[i].name, from)) {
      List& list = lists.try_emplace({element->list, element->rest}, List{*element}).first->second;
      list.channels.resize(std::max(list.channels.size(), element->index + 1), part.channels.size());
      list.channels[element->index] = i;
    }
  }
  std::vector<List> whole;
  for (const auto& [key, list] : lists) {
    if (list.channels.size() == length && std::ranges::count(list.channels, part.channels.size()) == 0 &&
        part.channels[list.channels.front()].labels.empty()) {
      whole.push_back(list);
    }
  }
  return whole;
}

/// Gives the list a channel for each name. Those beyond its length go into `added`.
void regroup(Recording& part, const List& list, const Places& places, std::vector<RecordedChannel>& added) {
  std::vector<RecordedChannel> named;
  for (std::size_t index = 0; index < places.of.size(); ++index) {
    const RecordedChannel& like = part.channels[list.channels[std::min(index, list.channels.size() - 1)]];
    RecordedChannel& channel =
        named.emplace_back(RecordedChannel{.name = index < list.channels.size() ? like.name : "",
                                           .unit = like.unit,
                                           .isUnitImplied = like.isUnitImplied});
    for (std::size_t row = 0; row < part.rows(); ++row) {
      const std::int16_t place = places.of[index][row];
      channel.values.push_back(place < 0 ? std::nan("") : part.channels[list.channels[place]].values[row]);
    }
  }
  for (std::size_t index = 0; index < named.size(); ++index) {
    (index < list.channels.size() ? part.channels[list.channels[index]] : added.emplace_back()) =
        std::move(named[index]);
  }
}

void rename(RecordedChannel& channel, const std::string& name, bool isHeading) {
  for (const std::string& old : std::set{channel.name, channel.heading}) {
    if (!old.empty()) {
      channel.aliases.push_back(old);
    }
  }
  channel.heading = channel.name = printableName(name);
  if (const Heading heading = parseHeading(channel.heading); isHeading && !heading.unit.empty()) {
    channel.name = heading.name;
    channel.unit = heading.unit;
    channel.isUnitImplied = heading.isUnitImplied;
  }
}

}  // namespace

bool isListOfNames(std::string_view field) {
  return field == "name" || field == "names" || field == "joints" || field.ends_with("_names") ||
         field.ends_with("Names");
}

void nameElements(Recording& part, const std::vector<Setting>& settings) {
  std::vector<RecordedChannel> added;
  for (const Naming& naming : namingsIn(part, settings)) {
    const std::optional<Places> places = placesUnder(naming, part.rows());
    if (!places || places->names.size() < naming.size()) {
      continue;
    }
    for (const List& list : listsIn(part, naming.size())) {
      if (!naming.nameFor(list.first, "")) {
        continue;
      }
      const std::size_t before = added.size();
      checkSize(part.channels.size() + before + places->names.size(), part.rows());
      regroup(part, list, *places, added);
      for (std::size_t i = 0; i < places->names.size(); ++i) {
        rename(i < naming.size() ? part.channels[list.channels[i]] : added[before + i - naming.size()],
               naming.nameFor(list.first, places->names[i]).value_or(""), naming.givesHeadings());
      }
    }
  }
  std::ranges::move(added, std::back_inserter(part.channels));
}

void aliasElements(Recording& part, const std::vector<std::string>& names, const std::string& prefix) {
  for (const List& list : listsIn(part, names.size(), prefix.size())) {
    for (std::size_t i = 0; i < names.size(); ++i) {
      part.channels[list.channels[i]].aliases.push_back(
          fmt::format("{}{}/{}{}", prefix, names[i], list.first.list.substr(prefix.size()), list.first.rest));
    }
  }
}

}  // namespace twinbench
