#include <algorithm>
#include <csignal>
#include <new>

#include "app/cli/commands.h"
#include "core/base/error.h"

namespace twinbench::cli {
namespace {

/// Within each group, --help lists the commands in this order.
CommandList allCommands() {
  CommandList commands;
  for (const auto add :
       {addRobotCommands, addRecordingCommands, addRunCommands, addIdentifyCommand, addAnalysisCommands,
        addTwinExportCommand, addBatchCommand, addTableCommand, addCatalogueCommands, addDatasheetCommand,
        addGainsCommand, addStudyCommands, addSweepCommands, addPlatformCommand, addLiveCommands,
        addProjectCommands, addItemCommands}) {
    add(commands);
  }
  return commands;
}

ExitStatus execute(const std::vector<std::string>& words) {
  const auto fail = [&](const std::string& message, ExitStatus status) {
    reportFailure(message, std::ranges::count(words, "--json") > 0);
    return status;
  };
  try {
    return allCommands().execute(words);
  } catch (const InputError& error) {
    return fail(error.what(), ExitStatus::BadInput);
  } catch (const WorkError& error) {
    return fail(error.what(), ExitStatus::Failed);
  } catch (const std::bad_alloc&) {
    return fail("there is not enough memory", ExitStatus::Failed);
  } catch (const std::exception& error) {
    return fail(std::string("a fault in Twinbench: ") + error.what(), ExitStatus::Failed);
  }
}

}  // namespace
}  // namespace twinbench::cli

int main(int argc, char** argv) {
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));  // A limit on a file's size is then a write that fails.
  return static_cast<int>(twinbench::cli::execute({argv + 1, argv + argc}));
}
