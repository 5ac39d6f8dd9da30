#include "storage/experiment/catalogue.h"

#include <array>

#include "core/base/text.h"

namespace twinbench {
namespace {

struct Entry {
  std::string_view name;
  std::string_view text;
};

constexpr auto entries = std::to_array<Entry>({
#include "catalogue_entries.inc"
});

}  // namespace

std::vector<std::string> catalogueNames() {
  return namesOf(entries);
}

std::optional<std::string_view> catalogueFile(std::string_view name) {
  for (const Entry& entry : entries) {
    if (entry.name == name) {
      return entry.text;
    }
  }
  return std::nullopt;
}

}  // namespace twinbench
