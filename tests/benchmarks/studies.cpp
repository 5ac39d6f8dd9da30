#include "tests/benchmarks/studies.h"

#include <fmt/core.h>

#include <chrono>

#include "app/workflow/studies/study_requests.h"
#include "core/base/statistics.h"
#include "core/base/text.h"
#include "core/simulation/runner.h"
#include "core/study/explore/sweep.h"
#include "tests/benchmarks/real_robots.h"

namespace twinbench::bench {
namespace {

constexpr int rounds = 5;
constexpr std::size_t samples = 64;

/// The outputs of one row after another, and the seconds that they took.
template <class Work>
std::pair<std::vector<double>, double> timed(const Work& work) {
  const auto began = std::chrono::steady_clock::now();
  std::vector<double> values = work();
  return {std::move(values), std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count()};
}

std::vector<double> inLanes(const Responder& responder, const Responder::Rows& rows) {
  std::vector<double> values;
  for (const Response& response : responder(rows)) {
    values.insert(values.end(), response.outputs.begin(), response.outputs.end());
  }
  return values;
}

std::vector<double> oneByOne(const Responder& responder, const Responder::Rows& rows) {
  const Experiment experiment = responder.prepared(responder.experiments.front());
  std::vector<double> values;
  values.reserve(rows.size() * responder.outputs.size());
  for (const std::vector<double>& row : rows) {
    const Experiment varied = withVariant(experiment, variantOf(experiment, responder.parameters, row));
    Trace trace;
    const RunOutcome outcome = runExperiment(varied, {.trace = &trace});
    for (const Output& output : responder.outputs) {
      OutputTally tally(output);
      tally.observe(varied, trace);
      tally.take(varied, outcome);
      values.push_back(tally.value());
    }
  }
  return values;
}

}  // namespace

void measureLanes() {
  fmt::print(
      "\n| Outputs | Alone, ms a run | In lanes | Gain | Range | Same values |\n|---|---|---|---|---|---|\n");
  StudyRequest request = loadRequest(StudyKind::Sweep, TWINBENCH_SOURCE "/projects/pendulum/design.toml");
  request.setup.options.threads = 1;
  using Names = std::vector<std::string>;
  for (const Names& outputs : {Names{"rmse"}, Names{"peak:torque"}, Names{"tracking"}, Names{"overshoot"},
                               Names{"overshoot", "settling", "peak:torque"}, Names{"peak_margin"}}) {
    request.outputs = outputs;
    const Responder responder = responderOf(withDefaults(request));
    const Responder::Rows rows = SweepPlan(responder.parameters, false, samples, 0).values();
    std::vector<double> alone(rounds);
    std::vector<double> together(rounds);
    std::vector<double> gains(rounds);
    bool same = true;
    for (int round = 0; round < rounds; ++round) {
      const auto [expected, slow] = timed([&] { return oneByOne(responder, rows); });
      const auto [values, fast] = timed([&] { return inLanes(responder, rows); });
      alone[round] = 1e3 * slow / samples;
      together[round] = 1e3 * fast / samples;
      gains[round] = slow / fast;
      same = same && values == expected;
    }
    fmt::print("| {} | {:.1f} | {:.1f} | {:.1f}× | {:.1f} to {:.1f} | {} |\n", join(outputs),
               quantileOf(alone, 0.5), quantileOf(together, 0.5), quantileOf(gains, 0.5),
               quantileOf(gains, 0), quantileOf(gains, 1), same ? "yes" : "no");
  }
}

void measureRobotFits() {
  fmt::print(
      "\n| Robot | Values | Command, mrad | Before, mrad | After, mrad | Reading, s | Fit, s | In runs of "
      "the twin |\n"
      "|---|---|---|---|---|---|---|---|\n");
  for (const RealRobot& robot : realRobots(TWINBENCH_SOURCE "/projects")) {
    try {
      RobotStudy study;
      RobotFit fit;
      const auto secondsOf = [](const std::function<void()>& work) {
        return timed([&] {
                 work();
                 return std::vector<double>();
               })
            .second;
      };
      const double reading = secondsOf([&] { study = mapRobot(robot.request); });
      const double fitting = secondsOf([&] { fit = fitRobot(study); });
      const std::vector<Experiment> logs = resolveAll(fit.setup.fit);
      const double run = secondsOf(
          [&] { std::ranges::for_each(logs, [](const Experiment& log) { runExperiment(log, {}); }); });
      const RobotAnswer answer = fit.result.robot.value_or(RobotAnswer());
      double command = 0.0;
      for (const JointError& joint : answer.joints) {
        command = std::hypot(command, joint.command / std::sqrt(answer.joints.size()));
      }
      fmt::print("| {} | {} | {:.1f} | {:.1f} | {:.1f} | {:.1f} | {:.1f} | {:.0f} |\n", robot.name,
                 fit.result.estimates.size(), 1e3 * command,
                 1e3 * answer.validateBefore[Quantity::Position].value_or(0),
                 1e3 * fit.result.validate[Quantity::Position].value_or(0), reading, fitting, fitting / run);
    } catch (const InputError& error) {
      fmt::print("| {} | {} |\n", robot.name, error.what());
    }
  }
}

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
      StudySetup study = loadStudySetup(fmt::format("{}/projects/{}/study.toml", TWINBENCH_SOURCE, example));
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
