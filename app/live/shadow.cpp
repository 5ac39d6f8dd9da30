#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "app/live/drift_watch.h"
#include "app/live/journal.h"
#include "app/live/look_ahead.h"
#include "app/live/rig_stop.h"
#include "app/live/stream_keeper.h"
#include "app/live/telemetry_inlet.h"
#include "app/live/watch_summary.h"
#include "core/base/figures.h"
#include "core/base/text.h"
#include "storage/resolve/resolve.h"

namespace twinbench {
namespace {

constexpr double shownRate = 1000;     // Hz
constexpr double maxTimeSlice = 5e-3;  // s for which the wire, or the twin, may keep the other waiting.

Experiment twinOf(const ExperimentBundle& bundle) {
  Experiment experiment = resolve(bundle);
  experiment.channels.clear();
  experiment.recordRate = std::min(experiment.recordRate, shownRate);
  return experiment;
}

std::vector<PerSignal<double>> bandsOf(const ExperimentBundle& bundle, const Connection& connection) {
  const std::vector<JointTelemetry> joints = telemetryOf(connection, bundle);
  std::vector<PerSignal<double>> bands(joints.size());
  std::ranges::transform(joints, bands.begin(), &JointTelemetry::bands);
  return bands;
}

class Shadow {
 public:
  Shadow(const ExperimentBundle& bundle, Wire& wire, const LiveOptions& options)
      : original_(bundle),
        wire_(wire),
        options_(options),
        bundle_(withoutPlan(bundle, resolve(bundle))),
        keeper_(bundle_, options),
        journal_(options),
        inlet_(bundle, wire, options,
               {sink(), std::bind_front(&Shadow::note, this),
                std::bind_front(&StreamKeeper::takeMessage, &keeper_)}),
        stop_(inlet_.mailbox()),
        twin_(twinOf(bundle_), bandsOf(bundle, options.connection), times(), sink()),
        drift_(bundle_, options.connection.refit, times().settle, sink()) {
    if (options.connection.ahead > 0) {
      ahead_.emplace(bundle, options.connection, sink());
    } else if (!watched().hasBands()) {
      note(Finding::warning("no-band", "", "No channel has a band, so no residual can raise an alarm."));
    }
  }

  LiveResult run() {
    try {
      bool isBusy = false;
      while (!journal_.isEnding() && inlet_.elapsed() + timeTolerance < options_.duration) {
        inlet_.listen(isBusy ? 0.0 : maxTimeSlice, maxTimeSlice);
        isBusy = follow(false);
        if (inlet_.check(isBusy)) {
          twin_.suppressGapAlarm();
        }
        checkCommands();
        isBusy = (ahead_ && ahead_->work()) || isBusy;
        checkPredictions();
        updateStop();
        if (journal_.isDue(wire_.now())) {
          drift_.collect();
          keeper_.store(journal_, inlet_.map().isSynthetic(), false);
          journal_.publish(takeUpdate());
        }
      }
      follow(true);
      checkHangUp();
    } catch (const Error& error) {
      addEvent(
          {inlet_.time(), LiveEvent::Kind::Alarm, fmt::format("The shadow ends, since {}.", error.what())});
    }
    updateStop();
    if (stop_.isRaised() && !inlet_.isDone()) {
      stop_.repeatFinally(stopEndpoint());
    }
    return conclude();
  }

 private:
  [[nodiscard]] const ShadowTimes& times() const { return options_.connection.times; }
  [[nodiscard]] bool isArmed() const { return options_.control != nullptr && options_.control->armed; }
  [[nodiscard]] WatchSummary watched() const { return {twin_.residuals(), inlet_.span()}; }
  EventSink sink() { return std::bind_front(&Shadow::addEvent, this); }

  void addEvent(const LiveEvent& event) {
    journal_.addEvent(event);
    if (event.kind == LiveEvent::Kind::Alarm || event.kind == LiveEvent::Kind::Prediction) {
      lastAlert_ = event;
      if (event.kind == LiveEvent::Kind::Alarm && !firstAlarm_) {
        firstAlarm_ = event.time;
      }
      if (firstAlert_.empty()) {
        firstAlert_ = event.text;
      }
      isAlertNew_ = true;
    }
  }

  void note(const Finding& finding) {
    addEvent({inlet_.time(), LiveEvent::Kind::Note, finding.text});
    warnings_.push_back(finding);
  }

  void checkCommands() {
    if (inlet_.hasHeardForTimeout() && !twin_.uncommanded().empty() &&
        !std::exchange(hasAskedForCommands_, true)) {
      note(Finding::warning(
          "telemetry-unusable", "",
          fmt::format("The twin waits for commands for {}. Map them in the connection. The telemetry has {}.",
                      join(twin_.uncommanded()), inlet_.map().keysSeen())));
    }
  }

  void checkPredictions() {
    if (!ahead_ || std::exchange(wasSuspended_, ahead_->isSuspended()) || !wasSuspended_) {
      return;
    }
    addUnique(warnings_,
              {Finding::warning("partly-watched", "",
                                "Predictions ended where the rig left the experiment's references.")});
    if (!watched().hasBands()) {
      addEvent({inlet_.time(), LiveEvent::Kind::Alarm,
                "The shadow cannot watch: the rig has left the experiment's references, and no channel has a "
                "band."});
    }
  }

  /// Nobody chose to end the watch, so an armed shadow does not leave its rig running.
  void checkHangUp() {
    if (isArmed() && options_.control->signal == SIGHUP && inlet_.rig() && !inlet_.isDone()) {
      addEvent({inlet_.time(), LiveEvent::Kind::Alarm,
                "The shadow ends while the rig runs, since its terminal has closed."});
    }
  }

  /// Gives the twin the frames that are ready, or all. Returns whether its turn ended before they did.
  bool follow(bool all) {
    const double until = all ? unlimited : wire_.now() + maxTimeSlice;
    while (inlet_.time() + timeTolerance < options_.duration) {
      std::optional<TelemetryInlet::Next> next = inlet_.next(all);
      if (!next) {
        return false;
      }
      RigFrame& frame = next->frame;
      if (ahead_) {
        ahead_->follow(frame);
      }
      if (next->resumes) {
        twin_.restart();
      }
      if (next->resumes || frame.gap > times().persist) {
        drift_.restart();
      }
      if (const std::optional<Frame> known = twin_.take(frame)) {
        keeper_.takeFrame(*known, frame.gap);
        drift_.take(*known, inlet_.map().isSynthetic());
      }
      if (wire_.now() > until) {
        return true;
      }
    }
    return false;
  }

  [[nodiscard]] bool isAlarmed() const {
    return std::ranges::any_of(twin_.residuals(),
                               [](const Residual& each) { return each.beyond.isRaised(); });
  }

  [[nodiscard]] bool isBlind() const {
    return inlet_.isStalled() || (wasSuspended_ && !watched().hasBands()) ||
           (!inlet_.isDone() && std::ranges::any_of(twin_.residuals(), [](const Residual& each) {
             return each.coverage.isBlind();
           }));
  }

  [[nodiscard]] Endpoint stopEndpoint() const {
    const Endpoint& rig = inlet_.rig().value();
    return {rig.host, options_.connection.stopPort != 0 ? options_.connection.stopPort : rig.port};
  }

  /// A stop stands for as long as the shadow is armed.
  void updateStop() {
    const bool isUrgent = std::exchange(isAlertNew_, false) || isAlarmed() || isBlind();
    if (!isArmed() || !inlet_.rig()) {
      stop_.withdraw();
    } else if (isUrgent && !stop_.isRaised()) {
      stop_.raise(stopEndpoint(), lastAlert_, wire_.now());
      addEvent({inlet_.time(), LiveEvent::Kind::Stop,
                fmt::format("The rig at {} is told to stop.", stopEndpoint().text())});
    } else if (!inlet_.isDone()) {
      stop_.repeat(stopEndpoint(), wire_.now());
    }
  }

  [[nodiscard]] StudyResult status() const {
    StudyResult result;
    watched().addTo(result);
    drift_.addTable(result);
    inlet_.addTo(result, {{"alarms", "Alarms", journal_.count(LiveEvent::Kind::Alarm)},
                          {"predictions", "Predictions", journal_.count(LiveEvent::Kind::Prediction)},
                          {"stops", "Stops", journal_.count(LiveEvent::Kind::Stop)}});
    if (const double fraction = watched().watchedFraction(); !std::isnan(fraction)) {
      std::vector<Table::Row>& rows = result.tables.back().table.rows;
      rows.insert(rows.begin(), {{"Time watched", formatCoverage(fraction)},
                                 isBlind() ? Table::Tone::Bad : Table::Tone::Plain});
    }
    if (ahead_ && !ahead_->isSuspended()) {
      const double lead = ahead_->lead();
      result.tables.back().table.rows.push_back(
          {{"Ahead of the rig", std::isinf(lead) ? "to the end" : fmt::format("{:.1f} s", lead)},
           lead < options_.connection.ahead / 2 ? Table::Tone::Caution : Table::Tone::Plain});
    }
    return result;
  }

  LiveUpdate takeUpdate() {
    return {inlet_.time(), twin_.takeChunk(), keeper_.takeMeasured(), {}, status().tables,
            isAlarmed(),   isBlind(),         inlet_.isDone()};
  }

  LiveResult conclude() {
    keeper_.store(journal_, inlet_.map().isSynthetic(), true);
    drift_.finish([this] { return journal_.isEnding(); });
    journal_.close(takeUpdate());
    LiveResult result{.summary = status(), .experiments = keeper_.experiments()};
    journal_.addEventsTo(result.summary);
    drift_.conclude(result);
    addFindings(result.summary.warnings);
    describe(result.summary);
    if (!options_.project.empty() && inlet_.rig()) {
      storeSession("shadow", keeper_.name(), original_, options_, result);
    }
    journal_.waitForReader();
    return result;
  }

  /// What it means that there was no alarm.
  [[nodiscard]] std::string quietVerdict() const {
    if (!watched().hasCompared() && !ahead_) {
      return "No measurement was compared with the twin.";
    }
    if (const std::vector<std::string> unseen = watched().neverWatched(); !unseen.empty()) {
      return fmt::format("There was no alarm, but {} could not be watched at all.", join(unseen));
    }
    return watched().hasBands() || ahead_ ? "There was no alarm." : "No channel had a band to watch.";
  }

  void addFindings(Warnings& findings) const {
    addUnique(findings, twin_.warnings());
    addUnique(findings, warnings_);
    if (inlet_.rig()) {
      addUnique(findings, watched().findings(twin_.settlingTime(), inlet_.map().keysSeen()));
    }
    addUnique(findings, inlet_.findings());
  }

  void describe(StudyResult& summary) const {
    const bool hasSamples = inlet_.hasSamples();
    std::vector<std::string> sentences{
        hasSamples ? fmt::format("Shadowed {:.1f} s.", inlet_.time())
                   : "No telemetry came that could be used.",
        firstAlert_.empty() && hasSamples ? quietVerdict() : firstAlert_,
        watched().sentence(),
        journal_.count(LiveEvent::Kind::Stop) > 0 ? "The rig was told to stop." : "",
        summary.proposal.empty() ? "" : "New values are proposed, and have not been applied.",
        inlet_.map().isSynthetic() ? "The rig is a stand-in, so its telemetry is synthetic." : ""};
    std::erase(sentences, "");
    summary.summary = join(sentences, " ");
    summary.succeeded = firstAlert_.empty() && watched().neverWatched().empty() &&
                        (watched().hasCompared() || (ahead_ && hasSamples));
    summary.data.insert(summary.data.begin(), {{{"duration"}, inlet_.time()},
                                               {{"watched"}, watched().watchedFraction()},
                                               {{"done"}, inlet_.isDone()},
                                               {{"synthetic"}, inlet_.map().isSynthetic()},
                                               {{"first_alarm"}, firstAlarm_.value_or(noValue)}});
    if (ahead_ && ahead_->first()) {
      const auto& [prediction, lead] = *ahead_->first();
      summary.data.insert(
          summary.data.end(),
          {{{"first_prediction", "kind"},
            std::string(prediction.kind == Prediction::Kind::Overload ? "overload" : "workspace")},
           {{"first_prediction", "joint"}, prediction.joint},
           {{"first_prediction", "time"}, prediction.time},
           {{"first_prediction", "lead"}, lead}});
    }
  }

  const ExperimentBundle& original_;
  Wire& wire_;
  const LiveOptions& options_;
  ExperimentBundle bundle_;
  StreamKeeper keeper_;  ///< The journal's thread uses it, so it outlives the journal.
  Journal journal_;
  TelemetryInlet inlet_;
  RigStop stop_;
  ShadowTwin twin_;
  DriftWatch drift_;
  std::optional<LookAhead> ahead_;
  Warnings warnings_;
  bool wasSuspended_ = false;
  bool hasAskedForCommands_ = false;

  LiveEvent lastAlert_;  ///< The latest alarm or prediction.
  bool isAlertNew_ = false;
  std::string firstAlert_;
  std::optional<double> firstAlarm_;
};

}  // namespace

LiveResult shadow(const ExperimentBundle& bundle, Wire& wire, const LiveOptions& options) {
  return std::make_unique<Shadow>(bundle, wire, options)->run();
}

}  // namespace twinbench
