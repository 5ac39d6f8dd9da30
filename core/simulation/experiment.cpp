#include "core/simulation/experiment.h"

#include "core/base/text.h"

namespace twinbench {

std::size_t Experiment::jointIndex(std::string_view joint) const {
  for (std::size_t index = 0; index < joints.size(); ++index) {
    if (joints[index].name == joint) {
      return index;
    }
  }
  throw InputError(inQuotes(joint) + " is not a driven joint of this run");
}

}  // namespace twinbench
