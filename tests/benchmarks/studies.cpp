#include "tests/benchmarks/studies.h"

#include <fmt/core.h>

#include "app/workflow/studies.h"

namespace twinbench::bench {

void measureStudies() {
  fmt::print(
      "\n| Study | Evaluations | Fit and intervals, s | With the other models, s | Aim, s | Gain from all "
      "cores |\n|---|---|---|---|---|---|\n");
  for (const auto& [example, aim] : {std::pair{"emps", "10"},
                                     {"ak80-double-pendulum", "10"},
                                     {"xl330", "30"},
                                     {"ak80-pendulum", ""},
                                     {"pendulum", ""}}) {
    try {
      StudyBundle study = loadStudy(fmt::format("{}/projects/{}/study.toml", TWINBENCH_SOURCE, example));
      const Identification whole = runIdentification(study);
      study.options.compares = false;
      const double alone = runIdentification(study).wallSeconds;
      study.options.threads = 1;
      fmt::print("| {} | {} | {:.1f} | {:.1f} | {} | {:.2f}× |\n", example, whole.evaluations, alone,
                 whole.wallSeconds, aim, runIdentification(study).wallSeconds / alone);
    } catch (const InputError& error) {
      fmt::print("| {} | {} |\n", example, error.what());
    }
  }
}

}  // namespace twinbench::bench
