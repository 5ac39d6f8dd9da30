#pragma once

#include <string>
#include <vector>

namespace twinbench {

class RunControl;

/// A folder under projects/, as its example.toml describes it. Files are given by their whole paths, and
/// catalogue entries by name.
struct Example {
  std::string name;
  std::string title;
  std::vector<std::string> experiments;    ///< The first is the one that is shown.
  std::vector<std::string> parameterSets;  ///< The first is the baseline; with none, an ideal PD is.
};

/// The installed path of a file or folder under projects/.
std::string examplesPath(const std::string& name);

/// In order of name.
std::vector<Example> listExamples();

/// Throws InputError.
Example findExample(const std::string& name);

/// Puts the example's files into a project, and runs its first comparison there. It keeps whatever the
/// project has already, so it can be called again. If a file of the example is missing, no project is
/// created.
void installExample(const Example& example, const std::string& projectPath, RunControl* control = nullptr);

}  // namespace twinbench
