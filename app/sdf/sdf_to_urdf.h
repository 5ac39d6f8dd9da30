#pragma once

#include <string>
#include <vector>

namespace twinbench {

/// The model in SDF `text`, or that of its world with the most joints, as URDF. `path` is where its includes
/// are looked for. A link's frame becomes its joint's, as URDF demands; where they differ, its own is kept as
/// the link "NAME_frame". Throws InputError for what URDF cannot say.
std::string sdfToUrdf(const std::string& path, const std::string& text,
                      const std::vector<std::string>& packagePaths);

}  // namespace twinbench
