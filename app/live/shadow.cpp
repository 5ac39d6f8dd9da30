#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/live/drift_watch.h"
#include "app/live/journal.h"
#include "app/live/look_ahead.h"
#include "app/live/session_summary.h"
#include "app/live/stream_keeper.h"
#include "app/live/telemetry_map.h"
#include "core/base/text.h"
#include "core/study/tolerances.h"
#include "storage/experiment/resolve.h"

namespace twinbench {
namespace {

constexpr double shownRate = 1000;    // Hz
constexpr double longestTurn = 5e-3;  // s for which the wire, or the twin, may keep the other waiting.
constexpr double stopPeriod = 0.05;   // s between two stop messages.
constexpr double patience = 2;        // s before a silence, or a command that never comes, is told of.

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

void addResiduals(const std::vector<Residual>& residuals, StudyResult& result) {
  Table table{{"Channel", "Now", "RMSE", "Largest", "Band", "Alarms"}};
  for (const Residual& each : residuals) {
    if (each.samples == 0) {
      if (each.band > 0 && each.isMissing) {
        table.rows.push_back({{each.channel, "no value", "", "", formatFigure(each.band, each.unit), ""},
                              Table::Tone::Caution});
      }
      continue;
    }
    const Table::Tone quiet = each.isMissing ? Table::Tone::Caution : Table::Tone::Plain;
    const double rmse = std::sqrt(each.squares / static_cast<double>(each.samples));
    table.rows.push_back({{each.channel, each.isMissing ? "no value" : formatFigure(each.latest, each.unit),
                           formatFigure(rmse, each.unit), formatFigure(each.largest, each.unit),
                           each.band > 0 ? formatFigure(each.band, each.unit) : "",
                           each.band > 0 ? std::to_string(each.alarms) : ""},
                          each.alarms > 0 ? Table::Tone::Bad : quiet});
    result.data.insert(result.data.end(),
                       {{{"residuals", each.channel, "rmse"}, rmse},
                        {{"residuals", each.channel, "max"}, each.largest},
                        {{"residuals", each.channel, "band"}, each.band > 0 ? each.band : noValue},
                        {{"residuals", each.channel, "alarms"}, static_cast<double>(each.alarms)}});
  }
  if (!table.rows.empty()) {
    result.tables.push_back({"Twin minus rig", table});
  }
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
        mailbox_(wire, options.key, Seal::Role::Listener,
                 [this](const std::string& text) {
                   tell({time_, LiveEvent::Kind::Dropped, text});
                 }),
        map_(bundle, options.connection, [this](const std::string& text) { note(text); }),
        order_(options.connection.times.wait, sink()),
        twin_(twinOf(bundle_), bandsOf(bundle, options.connection), options.connection.times, sink()),
        drift_(bundle_, options.connection.refit, options.connection.times.settle, sink()) {
    if (options.connection.ahead > 0) {
      ahead_.emplace(bundle, options.connection, sink());
    } else if (!hasBands()) {
      tell({0, LiveEvent::Kind::Note, "No channel has a band, so there can be no alarm."});
    }
  }

  LiveResult run() {
    std::string failure;
    try {
      bool isBusy = false;
      while (!journal_.isEnding() && time_ + timeTolerance < options_.duration) {
        listen(isBusy ? 0.0 : longestTurn);
        isBusy = follow(false);
        isBusy = (ahead_ && ahead_->work()) || isBusy;
        guard();
        if (journal_.isDue(wire_.now())) {
          drift_.collect();
          publish();
        }
      }
      follow(true);
    } catch (const InputError& error) {
      failure = fmt::format("It ended at {:.3f} s, since {}.", time_, error.what());
    }
    guard();
    return conclude(failure);
  }

 private:
  EventSink sink() { return std::bind_front(&Shadow::tell, this); }

  void tell(const LiveEvent& event) {
    journal_.tell(event);
    if (event.kind == LiveEvent::Kind::Alarm || event.kind == LiveEvent::Kind::Prediction) {
      danger_ = event;
      firstAlarm_ = event.kind == LiveEvent::Kind::Alarm ? firstAlarm_.value_or(event.time) : firstAlarm_;
      firstDanger_ = firstDanger_.empty() ? event.text : firstDanger_;
      isDangerNew_ = true;
    }
  }

  [[nodiscard]] bool hasBands() const {
    return std::ranges::any_of(twin_.residuals(), [](const Residual& each) { return each.band > 0; });
  }

  void note(const std::string& text) {
    tell({time_, LiveEvent::Kind::Note, text});
    warnings_.push_back(text);
  }

  void listen(double wait) {
    const Mailbox::Handler handle = std::bind_front(&Shadow::take, this);
    bool more = mailbox_.poll(wire_.now() + wait, handle);
    for (const double until = wire_.now() + longestTurn; more && wire_.now() < until;) {
      more = mailbox_.poll(-unlimited, handle);
    }
    const double now = wire_.now();
    if (rig_ && now > heard_ + patience && !std::exchange(isSilent_, true)) {
      tell({time_, LiveEvent::Kind::Gap, "The rig has fallen silent."});
    }
    if (now > firstHeard_ + patience && !twin_.uncommanded().empty()) {
      firstHeard_ = unlimited;
      note(
          fmt::format("The twin waits for commands for {}. Map them in the connection. The telemetry has {}.",
                      join(twin_.uncommanded()), map_.keysSeen()));
    }
  }

  std::optional<Refusal> take(const Message& message) {
    auto read = map_.read(message);
    if (const Refusal* refusal = std::get_if<Refusal>(&read)) {
      return *refusal;
    }
    keeper_.takeMessage(message.json);
    firstHeard_ = mailbox_.accepted() == 0 ? message.arrived : firstHeard_;
    if (auto* sample = std::get_if<TelemetryMap::Sample>(&read)) {
      rig_ = message.from;
      heard_ = message.arrived;
      isSilent_ = false;
      order_.add(sample->stamp, sample->unit, message.arrived, std::move(sample->frame));
    }
    return std::nullopt;
  }

  /// Gives the twin the frames that are ready, or all. Returns whether its turn ended before they did.
  bool follow(bool all) {
    const double until = all ? unlimited : wire_.now() + longestTurn;
    while (time_ + timeTolerance < options_.duration) {
      std::optional<RigFrame> frame = order_.next(all ? unlimited : wire_.now());
      if (!frame) {
        return false;
      }
      time_ = frame->time;
      map_.unwrap(*frame);
      ahead_ ? ahead_->follow(*frame) : void();
      if (frame->gap > options_.connection.times.persist) {
        drift_.restart();
      }
      if (const std::optional<Frame> known = twin_.take(*frame)) {
        keeper_.takeFrame(*known, frame->gap);
        drift_.take(*known, map_.isSynthetic());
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

  /// A datagram can be lost, so the stop is sent again for as long as the shadow is armed and the rig is
  /// heard.
  void guard() {
    const bool isUrgent = std::exchange(isDangerNew_, false) || isAlarmed();
    if (options_.control == nullptr || !options_.control->armed || !rig_) {
      stop_.clear();
      return;
    }
    const Endpoint to{rig_->host,
                      options_.connection.stopPort != 0 ? options_.connection.stopPort : rig_->port};
    if (stop_.empty() && isUrgent) {
      MessageText text;
      text.flag("stop", true);
      text.number("time", danger_.time);
      text.text("reason", danger_.text);
      stop_ = text.json();
      stopDue_ = -unlimited;
      tell({time_, LiveEvent::Kind::Stop, fmt::format("The rig at {} is told to stop.", to.text())});
    }
    if (!stop_.empty() && wire_.now() >= stopDue_ && (!isSilent_ || std::isinf(stopDue_))) {
      mailbox_.send(to, stop_);
      stopDue_ = wire_.now() + stopPeriod;
    }
  }

  [[nodiscard]] StudyResult status() const {
    StudyResult result;
    const Resequencer::Counts& counts = order_.counts();
    addResiduals(twin_.residuals(), result);
    drift_.addTable(result);
    addSpreads({{"delay", "Delay, beyond the quickest message's", &counts.delay}}, result);
    addCounts(mailbox_,
              {{"alarms", "Alarms", journal_.count(LiveEvent::Kind::Alarm)},
               {"predictions", "Predictions", journal_.count(LiveEvent::Kind::Prediction)},
               {"stops", "Stops", journal_.count(LiveEvent::Kind::Stop)},
               {"gaps", "Gaps", counts.gaps},
               {"lost", "Lost in them, about", counts.lost},
               {"reordered", "Put back in order", counts.reordered},
               {"late", "Too late to use", counts.late},
               {"off_clock", "With a wild time", counts.offClock}},
              result);
    if (ahead_ && !ahead_->isSuspended()) {
      const double lead = ahead_->lead();
      result.tables.back().table.rows.push_back(
          {{"Ahead of the rig", std::isinf(lead) ? "to the end" : fmt::format("{:.1f} s", lead)},
           lead < options_.connection.ahead / 2 ? Table::Tone::Caution : Table::Tone::Plain});
    }
    return result;
  }

  void publish(bool isLast = false) {
    journal_.publish({time_, twin_.takeChunk(), keeper_.takeMeasured(), {}, status().tables, isAlarmed()});
    journal_.post(keeper_.takeWriting(map_.isSynthetic(), isLast));
  }

  LiveResult conclude(const std::string& failure) {
    drift_.finish([this] { return journal_.isEnding(); });
    publish(true);
    journal_.drain();
    LiveResult result{.summary = status(), .experiments = keeper_.experiments()};
    StudyResult& summary = result.summary;
    journal_.addEventsTo(summary);
    drift_.conclude(result);
    describe(summary, failure);
    if (!options_.project.empty() && rig_) {
      Project project(options_.project, Project::Open::Existing);
      result.study = storeSession(project, "shadow", keeper_.name(), original_, options_, summary);
    }
    return result;
  }

  /// The channels whose bands were not watched, for a while or at all.
  [[nodiscard]] std::vector<std::string> unwatched() const {
    std::vector<std::string> channels;
    for (const Residual& each : twin_.residuals()) {
      if (each.band > 0 && (each.wasMissing || each.samples == 0)) {
        channels.push_back(each.channel);
      }
    }
    return channels;
  }

  [[nodiscard]] bool hasCompared() const {
    return std::ranges::any_of(twin_.residuals(), [](const Residual& each) { return each.samples > 0; });
  }

  /// What it means that there was no alarm.
  [[nodiscard]] std::string quietVerdict() const {
    if (!hasCompared()) {
      return "No measurement was compared with the twin, so there could be no alarm.";
    }
    if (!hasBands()) {
      return "No channel had a band to watch, so there could be no alarm.";
    }
    return unwatched().empty() ? "There was no alarm."
                               : "There was no alarm, but not every band was watched throughout.";
  }

  void addStreamWarnings(Warnings& warnings) const {
    if (rig_ && !unwatched().empty()) {
      warnings.push_back(fmt::format(
          "For some or all of the time, the band of {} had no values to watch. The telemetry has {}.",
          join(unwatched()), map_.keysSeen()));
    }
    if (const std::int64_t wild = order_.counts().offClock; 2 * wild > mailbox_.accepted()) {
      warnings.push_back(fmt::format(
          "{} of {} messages had a stamp that fits no clock. Check the key and the unit of shadow.time.",
          wild, mailbox_.accepted()));
    }
  }

  void describe(StudyResult& summary, const std::string& failure) const {
    std::vector<std::string> sentences{
        rig_ ? fmt::format("Shadowed {:.1f} s. {}", time_,
                           firstDanger_.empty() ? quietVerdict() : firstDanger_)
             : "No telemetry came that could be used.",
        journal_.count(LiveEvent::Kind::Stop) > 0 ? "The rig was told to stop." : "",
        summary.proposal.empty() ? "" : "New values are proposed, and have not been applied.", failure,
        map_.isSynthetic() ? "The rig is a stand-in, so its telemetry is synthetic." : ""};
    std::erase(sentences, "");
    summary.summary = join(sentences, " ");
    summary.succeeded = firstDanger_.empty() && failure.empty() && (hasCompared() || (ahead_ && rig_));
    addUnique(summary.warnings, warnings_);
    addStreamWarnings(summary.warnings);
    summary.data.insert(summary.data.begin(), {{{"duration"}, time_},
                                               {{"synthetic"}, map_.isSynthetic()},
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
  Mailbox mailbox_;
  TelemetryMap map_;
  Resequencer order_;
  ShadowTwin twin_;
  DriftWatch drift_;
  std::optional<LookAhead> ahead_;
  Warnings warnings_;
  double time_ = 0.0;  ///< Of the last frame.

  std::optional<Endpoint> rig_;
  double firstHeard_ = unlimited;
  double heard_ = 0.0;
  bool isSilent_ = false;

  LiveEvent danger_;  ///< The latest alarm or prediction.
  bool isDangerNew_ = false;
  std::string firstDanger_;
  std::optional<double> firstAlarm_;
  std::string stop_;  ///< The message, while it is being sent.
  double stopDue_ = 0.0;
};

}  // namespace

LiveResult shadow(const ExperimentBundle& bundle, Wire& wire, const LiveOptions& options) {
  return std::make_unique<Shadow>(bundle, wire, options)->run();
}

}  // namespace twinbench
