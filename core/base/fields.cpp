#include "core/base/fields.h"

namespace twinbench {

std::vector<ParameterInfo> describeFields(const std::vector<BoundField>& fields) {
  std::vector<ParameterInfo> described;
  described.reserve(fields.size());
  for (const BoundField& each : fields) {
    described.push_back({each.info, each.path(), each.value});
  }
  return described;
}

void assignFields(const std::vector<BoundField>& fields, const ParameterValues& values) {
  for (const BoundField& each : fields) {
    if (const auto found = values.find(each.path()); found != values.end()) {
      each.assign(each.member, found->second);
    } else if (each.info.is(Required)) {
      throw InputError(each.path() + " is missing, and has no default. " + std::string(each.info.help));
    }
  }
}

}  // namespace twinbench
