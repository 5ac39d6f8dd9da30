#include "app/cli/support/study_options.h"

#include "app/cli/commands.h"
#include "app/cli/support/progress.h"

namespace twinbench::cli {
namespace {

struct StudyCommand : Command {
  explicit StudyCommand(StudyKind which) : kind(which) {}

  StudyKind kind;
  StudyOptions study;

  void declare(Options& options) override { study.declare(options, kind); }

  Report run() override {
    std::vector<Snapshot> originals;
    const StudyRequest request = study.request(kind, originals);
    std::optional<Project> project = projectToStoreIn(study.projectPath, originals);
    return concludeStudy(request, runStudy(request, progressLines()), project);
  }
};

}  // namespace

void addStudyCommands(CommandList& commands) {
  commands.add<StudyCommand>(Group::Studies, "tune", "Find gains that meet goals", StudyKind::Tuning);
  commands.add<StudyCommand>(Group::Studies, "size", "Rank actuators and gear ratios for a motion",
                             StudyKind::Sizing);
  commands.add<StudyCommand>(Group::Studies, "demand",
                             "Check a motion against the actuators' limits, by inverse dynamics",
                             StudyKind::Demand);
  commands.add<StudyCommand>(Group::Studies, "sensitivity", "Find the parameters that matter to a result",
                             StudyKind::Sensitivity);
  commands.add<StudyCommand>(Group::Studies, "uncertainty",
                             "Find the spread of results, and the chance of meeting each tolerance",
                             StudyKind::Uncertainty);
  commands.add<StudyCommand>(Group::Studies, "converge",
                             "Repeat a run at finer steps, and say whether it has converged",
                             StudyKind::Convergence);
  commands.add<StudyCommand>(
      Group::Studies, "verify",
      "Align the recordings with a run, and compare them within the sensors' tolerances",
      StudyKind::Verification);
}

}  // namespace twinbench::cli
