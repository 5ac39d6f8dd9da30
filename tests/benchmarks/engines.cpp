#include "tests/benchmarks/engines.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "app/workflow/experiment/loading.h"
#include "app/workflow/experiment/platforms.h"
#include "core/platform/platform_model.h"
#include "core/simulation/batch/batch.h"
#include "core/simulation/runner.h"
#include "storage/file/files.h"
#include "storage/file/temporary_folder.h"
#include "storage/resolve/resolve.h"
#include "tests/benchmarks/bare_loop.h"
#include "tests/benchmarks/quadruped.h"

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

/// 64 candidates, as in a fit: each has its own armature, friction and delay on every joint.
double batchedRobot(const Experiment& experiment) {
  std::vector<Variant> variants(64);
  for (std::size_t i = 0; i < variants.size(); ++i) {
    const double factor = 0.7 + 0.01 * static_cast<double>(i);
    for (const JointSetup& joint : experiment.joints) {
      for (const char* path : {"motor.inertia", "friction.coulomb", "control.delay"}) {
        variants[i].push_back({joint.name, path, factor * joint.parameters.at(path)});
      }
    }
  }
  return secondsOf([&] { runBatch(experiment, variants, {.threads = 1}); }) /
         static_cast<double>(variants.size());
}

struct Row {
  std::string_view name;
  std::variant<std::string_view, Quadruped> rig;  ///< Or an experiment's file.
  double (*work)(const Experiment&);
  std::string_view target;
  BareSettings bare;
};

constexpr BareSettings usual{.step = 2e-3, .hasFriction = true};
constexpr BareSettings implicit{.step = 2e-3, .hasFriction = true, .isImplicit = true};
constexpr auto onAuto = recordedRun<EngineKind::Auto>;
constexpr auto onExact = recordedRun<EngineKind::Exact>;
constexpr std::string_view pendulum = "projects/pendulum/link-steps.toml";
constexpr std::string_view plainPendulum = "tests/fixtures/solver/steps.toml";
constexpr std::string_view arm = "projects/arm/reach.toml";
constexpr std::string_view humanoid = "projects/humanoid/squat.toml";
constexpr std::string_view stewart = "projects/stewart/motion.toml";

constexpr std::array rows{
    Row{"2 ms: quadruped, hung", Quadruped{}, onAuto, "0.7×", usual},
    Row{"2 ms: quadruped, standing", Quadruped{.stands = true}, onAuto, "0.6×", usual},
    Row{"2 ms: humanoid", humanoid, onAuto, "0.6×", implicit},
    Row{"2 ms: Stewart platform", stewart, onAuto, "", implicit},
    Row{"2 ms: batch of quadrupeds, per core", Quadruped{.hasTorqueSources = true}, batchedRobot, "6×",
        usual},
    Row{"2 ms: batch of PMSM quadrupeds, per core", Quadruped{}, batchedRobot, "", usual},
    Row{"2 ms: 8 legs, hung", Quadruped{.legs = 8}, onAuto, "", usual},
    Row{"2 ms: 40 legs, hung", Quadruped{.legs = 40}, onAuto, "", usual},
    Row{"exact, pendulum", pendulum, onExact, "0.7×"},
    Row{"exact, four-joint arm", arm, onExact, "0.7×"},
    Row{"exact, humanoid", humanoid, onExact, "0.7×"},
    Row{"exact, Stewart platform", stewart, onExact, "0.7×"},
    Row{"auto, pendulum", pendulum, onAuto, "20×"},
    Row{"auto, four-joint arm", arm, onAuto, "10×"},
    Row{"batch, pendulum, per core", pendulum, batchedRun<VectorPath::Widest>, "100×"},
    Row{"batch, without AVX", pendulum, batchedRun<VectorPath::Baseline>, ""},
    Row{"auto, plain pendulum", plainPendulum, onAuto, ""},
    Row{"batch, plain pendulum", plainPendulum, batchedRun<VectorPath::Widest>, ""}};

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

/// `model` is where a generated model goes, and then where the model is.
Experiment experimentOf(const Row& row, std::string& model) {
  if (const auto* robot = std::get_if<Quadruped>(&row.rig)) {
    return robot->experiment(model);
  }
  const std::string path = TWINBENCH_SOURCE "/" + std::string(std::get<std::string_view>(row.rig));
  ExperimentBundle bundle = loadExperiment(path);
  bundle.spec.simulation.recordRate = 1000;
  if (const std::optional<PlatformDesign> design = designOf(bundle)) {
    writeFile(model, [&](const WriteText& write) { write(platformModel(*design)); });
  } else {
    model = besideFile(path, bundle.spec.model);
  }
  return resolve(bundle);
}

/// The worst joint's position RMSE on `auto`, against `exact`.
double errorOf(Experiment experiment) {
  experiment.channels = {"position"};
  Trace fast;
  Trace exact;
  runExperiment(experiment, {.trace = &fast});
  runExperiment(experiment, {.engine = EngineKind::Exact, .trace = &exact});
  double worst = 0;
  for (const JointSetup& joint : experiment.joints) {
    const std::string channel = joint.name + ".position";
    const Series reference{exact.time(), exact.find(channel)->values};
    worst = std::max(worst, predictionError(fast.find(channel)->values, reference, {}).rmse);
  }
  return worst;
}

void measure(const Row& row) {
  const TemporaryFolder folder;
  std::string model = folder.path("model.xml");
  const Experiment experiment = experimentOf(row, model);
  BareLoop bare(model, experiment, row.bare);

  // In turns, so that a change of the machine's pace affects both.
  std::vector<double> theirs(rounds);
  std::vector<double> ours(rounds);
  std::vector<double> ratios(rounds);
  for (int round = 0; round < rounds; ++round) {
    theirs[round] = bare.run();
    ours[round] = row.work(experiment);
    ratios[round] = theirs[round] / ours[round];
  }
  const bool isCompared = row.work != onExact && experiment.joints.size() <= 30;
  fmt::print("| {} | {:.4g} | {:.4g} | {:.3g}× | {:.3g} to {:.3g} | {} | {:.1f} | {} |\n", row.name,
             1e3 * median(theirs) / experiment.end, 1e3 * median(ours) / experiment.end, median(ratios),
             *std::min_element(ratios.begin(), ratios.end()), *std::max_element(ratios.begin(), ratios.end()),
             row.target, experiment.end / median(ours),
             isCompared ? fmt::format("{:.1e}", errorOf(experiment)) : "");
}

}  // namespace

void measureEngines(const std::function<bool(std::string_view)>& isPicked) {
  fmt::print(
      "Medians of {} rounds, in ms for each second that is simulated.\n\n"
      "| Work | Bare | Ours | Speed | Range | Target | Times real time | RMSE against exact "
      "|\n|---|---|---|---|---|---|---|---|\n",
      rounds);
  for (const Row& row : rows) {
    if (isPicked(row.name)) {
      measure(row);
    }
  }
}

}  // namespace twinbench::bench
