#include "app/live/drift_watch.h"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include "app/workflow/identify/identified_sets.h"
#include "core/base/text.h"
#include "core/study/outputs.h"
#include "core/study/parameter_labels.h"
#include "storage/resolve/resolve.h"

namespace twinbench {
namespace {

/// As a fraction of the twin's value; a heuristic. Noiseless data can make an interval arbitrarily narrow.
constexpr double minDrift = 0.02;
constexpr double maxFitTime = 120;  // s
constexpr std::chrono::seconds maxWaitWhenEnding{10};
constexpr std::size_t maxPoints = 1000;
constexpr int fitNiceness = 10;       // A lower priority, since the alarms come first.
constexpr double maxWindowsHeld = 2;  // Once the log spans this many windows, it is trimmed to `windowsKept`.
constexpr double windowsKept = 1.5;

}  // namespace

DriftWatch::DriftWatch(const ExperimentBundle& bundle, Refit refit, double settle, EventSink onEvent)
    : name_(bundle.spec.name + ", refitted live"),
      refit_(std::move(refit)),
      settle_(settle),
      onEvent_(std::move(onEvent)),
      recent_(bundle) {
  if (refit_.parameters.empty()) {
    return;
  }
  if (refit_.window <= settle) {
    throw InputError(
        fmt::format("the refit's window, {:g} s, must be longer than the {:g} s in which the twin settles",
                    refit_.window, settle));
  }
  const std::vector<Experiment> experiments{resolve(bundle)};
  checkParameters(experiments, refit_.parameters);
  for (const VariedParameter& parameter : refit_.parameters) {
    twinValues_.push_back(parameter.scales ? 1.0 : valueIn(experiments.front(), parameter).value());
    if (twinValues_.back() < parameter.low || twinValues_.back() > parameter.high) {
      throw InputError(fmt::format(
          "the range for refitting {} leaves out the twin's own {}, so it would always seem to have drifted",
          parameter.name(), formatQuantity(twinValues_.back(), parameter.unit, 4)));
    }
  }
}

DriftWatch::~DriftWatch() {
  cancelled_ = true;
}

void DriftWatch::take(const Frame& frame, bool synthetic) {
  if (twinValues_.empty()) {
    return;
  }
  recent_.append(frame);
  if (recent_.span() > maxWindowsHeld * refit_.window) {
    recent_.dropBefore(frame.time - windowsKept * refit_.window);
  }
  if (running_.valid() || recent_.span() + timeTolerance < refit_.window ||
      frame.time + timeTolerance < begun_ + refit_.every) {
    return;
  }
  begun_ = frame.time;
  SignalLog window = recent_;
  window.dropBefore(frame.time - refit_.window - timeTolerance);
  running_ = std::async(std::launch::async, [this, window = std::move(window), synthetic, time = frame.time] {
    setpriority(PRIO_PROCESS, gettid(), fitNiceness);
    ExperimentBundle data = window.experiment(name_, synthetic);
    for (JointSpec& joint : data.spec.joints) {
      if (joint.measured) {
        joint.measured->window = TimeWindow{"", settle_};
      }
    }
    Fit fit{
        time,
        {name_, {data}, {}, refit_.parameters, {.timeLimit = maxFitTime, .compares = false, .threads = 1}}};
    fit.result =
        runIdentification(fit.setup, [this](const FitProgress& /*progress*/) { return !cancelled_; });
    return fit;
  });
}

void DriftWatch::finish(const std::function<bool()>& isEnding) {
  constexpr std::chrono::milliseconds pollPeriod{50};
  std::chrono::milliseconds left = maxWaitWhenEnding;
  while (running_.valid() && left.count() > 0 && running_.wait_for(pollPeriod) != std::future_status::ready) {
    if (isEnding()) {
      left -= pollPeriod;
    }
  }
  collect();
}

void DriftWatch::collect() {
  if (!running_.valid() || running_.wait_for(std::chrono::seconds()) != std::future_status::ready) {
    return;
  }
  try {
    latest_ = running_.get();
  } catch (const Error& error) {
    onEvent_({begun_, LiveEvent::Kind::Note, fmt::format("The refit failed: {}.", error.what())});
    return;
  }
  history_.push_back({latest_->time, latest_->result.estimates});
  if (history_.size() > maxPoints) {
    history_.pop_front();
  }
  for (std::size_t i = 0; i < twinValues_.size(); ++i) {
    if (const Estimate& estimate = latest_->result.estimates[i]; hasDrifted(i)) {
      const std::string& unit = estimate.parameter.unit;
      onEvent_(
          {latest_->time, LiveEvent::Kind::Drift,
           fmt::format("{} fits best as {}, and the twin has {}.", estimate.parameter.name(),
                       formatQuantity(estimate.value, unit, 4), formatQuantity(twinValues_[i], unit, 4))});
    }
  }
}

bool DriftWatch::hasDrifted(std::size_t parameter) const {
  const Estimate& estimate = latest_->result.estimates[parameter];
  const double own = twinValues_[parameter];
  const double threshold =
      minDrift * (own != 0 ? std::abs(own) : estimate.parameter.high - estimate.parameter.low);
  const bool isKnown =
      estimate.finding == Estimate::Finding::Sound || estimate.finding == Estimate::Finding::AtBound;
  return firstError(latest_->result.warnings) == nullptr && isKnown && !latest_->result.stoppedEarly &&
         (own < estimate.low || own > estimate.high) && std::abs(estimate.value - own) > threshold;
}

void DriftWatch::addTable(StudyResult& result) const {
  if (!latest_) {
    return;
  }
  Table table{{"Parameter", "Finding", "Twin", "Refitted", "95 % from", "to"}, {}, 2};
  for (std::size_t i = 0; i < twinValues_.size(); ++i) {
    const Estimate& estimate = latest_->result.estimates[i];
    const std::array findings{"agrees", "at a bound", "unexcited", "confounded"};
    const char* finding =
        latest_->result.stoppedEarly ? "unfinished" : findings.at(static_cast<std::size_t>(estimate.finding));
    const std::string name = estimate.parameter.name();
    Table::Row& row =
        table.rows.emplace_back(Table::Row{{name, hasDrifted(i) ? "drifted" : finding},
                                           hasDrifted(i) ? Table::Tone::Caution : Table::Tone::Plain});
    for (const auto& [key, value] : {std::pair{"twin", twinValues_[i]},
                                     {"value", estimate.value},
                                     {"low", estimate.low},
                                     {"high", estimate.high}}) {
      row.cells.push_back(formatQuantity(value, estimate.parameter.unit, 4));
      result.data.push_back({{"drift", name, key}, value});
    }
    result.data.push_back({{"drift", name, "drifted"}, hasDrifted(i)});
  }
  result.tables.push_back({fmt::format("Refitted on the {:g} s up to {:.1f} s", refit_.window, latest_->time),
                           withParameterLabels(table)});
}

void DriftWatch::conclude(LiveResult& result) const {
  if (!latest_) {
    std::string why = "Every refit failed. The events say why.";
    if (running_.valid()) {
      why = "The first refit was still going when the session was ended.";
    } else if (std::isinf(begun_)) {
      why = fmt::format("No refit began. Each needs {:g} s of unbroken telemetry.", refit_.window);
    }
    if (!twinValues_.empty()) {
      result.summary.warnings.push_back(Finding::warning("no-refit", "", why));
    }
    return;
  }
  bool anyDrift = false;
  for (std::size_t i = 0; i < twinValues_.size(); ++i) {
    Chart::Series fitted{"Refitted, with its 95 % interval",
                         history_.size() > 1 ? Chart::Series::Style::Line : Chart::Series::Style::Points};
    for (const Point& point : history_) {
      fitted.x.push_back(point.time);
      fitted.y.push_back(point.estimates[i].value);
      fitted.low.push_back(point.estimates[i].low);
      fitted.high.push_back(point.estimates[i].high);
    }
    const VariedParameter& parameter = refit_.parameters[i];
    result.summary.charts.push_back(
        {.title = "Drift of " + parameter.name(),
         .xLabel = "Time [s]",
         .yLabel = labelWithUnit(parameter.name(), parameter.unit),
         .series = {
             fitted,
             {"Twin", Chart::Series::Style::Dashed, {0, latest_->time}, {twinValues_[i], twinValues_[i]}}}});
    anyDrift = anyDrift || hasDrifted(i);
  }
  if (anyDrift) {
    const Experiment experiment = resolve(latest_->setup.fit.front());
    result.summary.proposal = variantOf(experiment, refit_.parameters, latest_->result.values());
    for (Override& change : result.summary.proposal) {
      if (change.joint.empty()) {
        change.joint = experiment.joints.front().name;
      }
    }
    for (std::size_t joint = 0; joint < experiment.joints.size(); ++joint) {
      result.proposed.push_back(identifiedSet(latest_->setup, latest_->result, joint));
    }
  }
}

}  // namespace twinbench
