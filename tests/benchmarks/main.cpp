// Times each engine beside bare MuJoCo. docs/reference/performance.md gives the method. Arguments pick rows
// by any part of their names.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "app/workflow/experiment/loading.h"
#include "app/workflow/experiment/platforms.h"
#include "app/workflow/provenance.h"
#include "core/platform/platform_model.h"
#include "core/simulation/batch/batch.h"
#include "core/simulation/runner.h"
#include "storage/file/files.h"
#include "storage/file/temporary_folder.h"
#include "storage/resolve/resolve.h"
#include "tests/benchmarks/bare_loop.h"
#include "tests/benchmarks/loading.h"
#include "tests/benchmarks/plotting.h"
#include "tests/benchmarks/studies.h"

namespace twinbench::bench {
namespace {

constexpr int rounds = 7;

template <class Work>
double secondsOf(const Work& work) {
  const auto began = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

/// Each of these gives the seconds for one run of the experiment, from setting it up to its scores.
template <EngineKind Kind>
double recordedRun(const Experiment& experiment) {
  Trace trace;
  return secondsOf([&] {
    if (const RunOutcome outcome = runExperiment(experiment, {.engine = Kind, .trace = &trace});
        outcome.status != RunStatus::Completed) {
      throw WorkError(outcome.failure);
    }
  });
}

template <VectorPath Path>
double batchedRun(const Experiment& experiment) {
  std::vector<Variant> variants;
  for (int gain = 0; gain < 8; ++gain) {
    for (int friction = 0; friction < 8; ++friction) {
      variants.push_back({{"hinge", "control.position_kp", 6.0 + gain},
                          {"hinge", "friction.coulomb", 0.05 * friction},
                          {"", experiment.mechanism->parameters().front().path, 1.5 + 0.05 * friction}});
    }
  }
  return secondsOf([&] { runBatch(experiment, variants, {.threads = 1, .vectorPath = Path}); }) /
         static_cast<double>(variants.size());
}

struct Row {
  std::string_view name;
  std::string_view file;
  double (*work)(const Experiment&);
  std::string_view target;
};

constexpr std::array rows{
    Row{"exact, pendulum", "projects/pendulum/link-steps.toml", recordedRun<EngineKind::Exact>, "0.7×"},
    Row{"exact, four-joint arm", "projects/arm/reach.toml", recordedRun<EngineKind::Exact>, "0.7×"},
    Row{"exact, humanoid", "projects/humanoid/squat.toml", recordedRun<EngineKind::Exact>, "0.7×"},
    Row{"exact, Stewart platform", "projects/stewart/motion.toml", recordedRun<EngineKind::Exact>, "0.7×"},
    Row{"auto, pendulum", "projects/pendulum/link-steps.toml", recordedRun<EngineKind::Auto>, "20×"},
    Row{"auto, four-joint arm", "projects/arm/reach.toml", recordedRun<EngineKind::Auto>, "10×"},
    Row{"batch, pendulum, per core", "projects/pendulum/link-steps.toml", batchedRun<VectorPath::Widest>,
        "100×"},
    Row{"batch, without AVX2", "projects/pendulum/link-steps.toml", batchedRun<VectorPath::Baseline>, ""},
    Row{"auto, plain pendulum", "tests/fixtures/solver/steps.toml", recordedRun<EngineKind::Auto>, ""},
    Row{"batch, plain pendulum", "tests/fixtures/solver/steps.toml", batchedRun<VectorPath::Widest>, ""}};

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

void measure(const Row& row) {
  const std::string path = TWINBENCH_SOURCE "/" + std::string(row.file);
  ExperimentBundle bundle = loadExperiment(path);
  bundle.spec.simulation.recordRate = 1000;
  const Experiment experiment = resolve(bundle);
  const TemporaryFolder folder;
  std::string model = besideFile(path, bundle.spec.model);
  if (const std::optional<PlatformDesign> design = designOf(bundle)) {
    model = folder.path("platform.xml");
    writeFile(model, [&](const WriteText& write) { write(platformModel(*design)); });
  }
  BareLoop bare(model, experiment);

  // In turns, so that a change of the machine's pace affects both.
  std::vector<double> theirs(rounds);
  std::vector<double> ours(rounds);
  std::vector<double> ratios(rounds);
  for (int round = 0; round < rounds; ++round) {
    theirs[round] = bare.run();
    ours[round] = row.work(experiment);
    ratios[round] = theirs[round] / ours[round];
  }
  const double nanosecondsPerTick = 1e9 / (1e4 * experiment.end);
  fmt::print("| {} | {:.0f} | {:.1f} | {:.3g}× | {:.3g} to {:.3g} | {} | {:.1f} |\n", row.name,
             median(theirs) * nanosecondsPerTick, median(ours) * nanosecondsPerTick, median(ratios),
             *std::min_element(ratios.begin(), ratios.end()), *std::max_element(ratios.begin(), ratios.end()),
             row.target, experiment.end / median(ours));
}

}  // namespace
}  // namespace twinbench::bench

int main(int argc, char** argv) {
  using namespace twinbench;
  const Provenance here = currentProvenance(0);
  fmt::print("Twinbench {}, MuJoCo {}, {}, {}. Medians of {} rounds.\n\n", here.programVersion,
             here.mujocoVersion, here.processor, nameOf(VectorPath::Widest), bench::rounds);
  fmt::print(
      "| Work | Bare, ns a tick | Ours | Speed | Range | Target | Times real time "
      "|\n|---|---|---|---|---|---|---|\n");
  const auto isPicked = [&](std::string_view name) {
    return argc == 1 || std::any_of(argv + 1, argv + argc, [&](const char* part) {
             return name.find(part) != std::string_view::npos;
           });
  };
  for (const bench::Row& row : bench::rows) {
    if (isPicked(row.name)) {
      bench::measure(row);
    }
  }
  if (isPicked("loading")) {
    bench::measureLoading();
  }
  if (isPicked("identifying")) {
    bench::measureStudies();
  }
  if (isPicked("studying")) {
    bench::measureLanes();
  }
  if (isPicked("plotting")) {
    bench::measurePlotting();
  }
}
