#include <fmt/core.h>

#include <utility>

#include "app/live/command_reader.h"
#include "app/live/journal.h"
#include "app/live/metronome.h"
#include "app/live/session_summary.h"
#include "app/live/signal_log.h"
#include "app/workflow/provenance.h"
#include "app/workflow/runs/runs.h"
#include "app/workflow/storing.h"
#include "core/base/text.h"
#include "storage/project/sample_spool.h"
#include "storage/resolve/resolve.h"

namespace twinbench {
namespace {

constexpr std::size_t maxExchangeParts = 8;  // A stored exchange, in units of `LiveOptions::partSize`.
constexpr double storedRunMargin = 100;      // s, which keeps a stored session within the longest valid run.

double rateOf(const ExperimentBundle& bundle, const LiveOptions& options) {
  const double rate = options.connection.rate.value_or(bundle.spec.simulation.referenceRate);
  if (!options.lockstep && rate > maxWallRate) {
    throw InputError(fmt::format(
        "the rate is {:g} Hz, and against the wall clock the limit is {:g} Hz. Give a lower rate, "
        "or serve in lockstep",
        rate, maxWallRate));
  }
  return rate;
}

class Server {
 public:
  Server(const ExperimentBundle& bundle, Wire& wire, const LiveOptions& options)
      : original_(bundle),
        wire_(wire),
        options_(options),
        name_(sessionName(bundle, "served")),
        rate_(rateOf(bundle, options)),
        bundle_(withoutPlan(bundle, resolve(bundle))),
        experiment_(resolve(bundle_)),
        reader_(experiment_),
        exchange_(bundle_),
        journal_(options),
        plant_(experiment_, rate_, options.connection.watchdog, options.connection.faults, journal_.sink()),
        mailbox_(wire, options.key, Seal::Role::Listener, [this](const std::string& text) {
          journal_.addEvent({plant_.time(), LiveEvent::Kind::Dropped, text});
        }) {
    if (!options.project.empty()) {
      samples_.emplace(options.project);
    }
    latchSensors();
  }

  LiveResult run() {
    const Mailbox::Handler handle = std::bind_front(&Server::take, this);
    while (!isOver()) {
      if (!metronome_) {
        mailbox_.poll(wire_.now() + maxPollWait, handle);
      } else if (metronome_->awaitPeriod(mailbox_, handle)) {
        latchSensors();
        step();
        metronome_->endPeriod();
      }
      if (journal_.isDue(wire_.now())) {
        journal_.publish(takeUpdate());
      }
    }
    return conclude();
  }

 private:
  [[nodiscard]] bool isFull() const { return exchange_.size() >= maxExchangeParts * options_.partSize; }

  bool isOver() {
    const double maxDuration = samples_ ? maxRunDuration - storedRunMargin : unlimited;
    return journal_.isEnding() || plant_.time() + timeTolerance >= std::min(options_.duration, maxDuration) ||
           plant_.run().hasFailed() || isFull();
  }

  std::optional<Refusal> take(const Message& message) {
    const auto read = reader_.read(message.fields);
    if (const Refusal* refusal = std::get_if<Refusal>(&read)) {
      return *refusal;
    }
    const auto& received = std::get<CommandMessage>(read);
    if (message.from == last_.from && message.json == last_.json && options_.lockstep) {
      ++repeats_;  // Its reply may have been lost, and the plant must not move twice.
      mailbox_.send(message.from, replyTo(received.sequence));
      return std::nullopt;
    }
    if (message.from == last_.from && received.sequence < lastSequence_ && received.sequence > 0) {
      return Refusal{Refusal::Cause::Stale,
                     fmt::format("its sequence, {}, comes after {}", received.sequence, lastSequence_)};
    }
    const bool isLost = plant_.losesPacket();
    for (std::size_t joint = 0; joint < received.commands.size() && !isLost; ++joint) {
      if (received.commands[joint]) {
        plant_.command(joint, *received.commands[joint]);
      }
    }
    if (options_.lockstep) {
      step();
      latchSensors();
    } else if (!metronome_) {
      metronome_.emplace(wire_, rate_, journal_.sink());
    }
    if (isLost) {
      ++lost_;
      last_.json.clear();
    } else if (!plant_.run().hasFailed()) {
      answer(message, received.sequence);
    }
    return std::nullopt;
  }

  void answer(const Message& message, std::int64_t sequence) {
    mailbox_.send(message.from, replyTo(sequence));
    latency_.add(wire_.now() - message.arrived);
    if (latency_.count() > 1) {
      intervals_.add(std::max(message.arrived - last_.arrived, 0.0));
    }
    last_ = {message.json, {}, message.from, message.arrived};
    lastSequence_ = sequence;
  }

  void step() {
    const double began = wire_.now();
    const Frame& commands = plant_.step();
    if (samples_) {
      exchange_.append(commands);
    }
    working_ += wire_.now() - began;
  }

  /// Against the wall clock a period is worked out as it begins, and its end is shown only when that has
  /// come.
  void latchSensors() {
    latched_ = plant_.sensed();
    safe_.resize(latched_.joints.size());
    for (std::size_t joint = 0; joint < safe_.size(); ++joint) {
      safe_[joint] = plant_.isInSafeState(joint);
    }
  }

  [[nodiscard]] std::string replyTo(std::int64_t sequence) const {
    MessageText reply;
    reply.number("sequence", static_cast<double>(sequence));
    reply.number("time", latched_.time);
    for (std::size_t i = 0; i < latched_.joints.size(); ++i) {
      MessageText joint = measurementsText(latched_.joints[i]);
      if (safe_[i]) {
        joint.flag("watchdog", true);
      }
      reply.object(experiment_.joints[i].name, joint);
    }
    return reply.json();
  }

  [[nodiscard]] std::vector<NamedSpread> spreads() const {
    std::vector<NamedSpread> all{{"latency", "Latency, from command to reply", &latency_},
                                 {"interval", "Interval between commands", &intervals_}};
    if (metronome_) {
      all.insert(all.end(), {{"jitter", "Jitter, as a period's late start", &metronome_->jitter()},
                             {"work", "Work in a period", &metronome_->work()}});
    }
    return all;
  }

  [[nodiscard]] StudyResult status() const {
    StudyResult result;
    addSpreads(spreads(), result);
    addCounts(mailbox_,
              {{"periods", "Periods", std::llround(plant_.time() * rate_), false},
               {"overruns", "Overruns", journal_.count(LiveEvent::Kind::Overrun)},
               {"watchdog_trips", "Watchdog trips", journal_.count(LiveEvent::Kind::Watchdog)},
               {"repeats", "Repeated commands", repeats_},
               {"lost", "Lost to a fault", lost_}},
              result);
    return result;
  }

  /// It hands the samples to the spool too.
  LiveUpdate takeUpdate() {
    journal_.waitForRoom();
    LiveUpdate update{.time = plant_.time(), .twin = plant_.run().takeChunk(), .status = status().tables};
    if (samples_) {
      journal_.store("The run", [this, chunk = update.twin] {
        if (std::exchange(isSpoolWhole_, false)) {
          samples_->append(chunk);
          isSpoolWhole_ = true;
        }
      });
    }
    return update;
  }

  LiveResult conclude() {
    const bool wasFull = isFull();
    LiveResult result{status()};
    StudyResult& summary = result.summary;
    double end = plant_.time();
    if (plant_.time() > 0) {
      Frame commands;
      std::tie(commands, end) = plant_.finish();
      if (samples_) {
        exchange_.append(commands);
      }
      result.run = {.experiment = original_.spec.name,
                    .label = labelOf(bundle_) + (options_.lockstep ? ", served in lockstep" : ", served"),
                    .provenance = currentProvenance(experiment_.seed),
                    .outcome = plant_.run().outcome(),
                    .basis = original_.basis.empty() ? original_.snapshot().basis() : original_.basis};
      result.run->outcome.wallSeconds = working_;
      summary.warnings = result.run->outcome.warnings;
    }
    journal_.close(takeUpdate());
    journal_.addEventsTo(summary);
    addSpreadChart(spreads(), summary);
    describe(result);
    if (wasFull) {
      summary.warnings.push_back(Finding::warning(
          "session-limit", "", "It ended because the exchange had grown as long as a project can store."));
    }
    if (samples_ && result.run) {
      if (isSpoolWhole_) {
        tryToStore("The run", summary.warnings, [&] { storeRun(result, end); });
      }
      storeSession("serve", name_, original_, options_, result);
    }
    journal_.waitForReader();
    return result;
  }

  void describe(LiveResult& result) const {
    StudyResult& summary = result.summary;
    const std::string failure = result.run ? result.run->outcome.failure : "";
    summary.succeeded = failure.empty();
    summary.data.insert(
        summary.data.begin(),
        {{{"status"}, std::string(nameOf(failure.empty() ? RunStatus::Completed : RunStatus::Diverged))},
         {{"lockstep"}, options_.lockstep},
         {{"rate"}, rate_},
         {{"simulated_seconds"}, plant_.time()}});
    const std::string pace = options_.lockstep ? "in lockstep"
                                               : fmt::format("against the wall clock, with {} overruns",
                                                             journal_.count(LiveEvent::Kind::Overrun));
    summary.summary = result.run ? std::string(trim(fmt::format("Served {:g} s at {:g} Hz {}. {}",
                                                                plant_.time(), rate_, pace, failure)))
                                 : "No command came, so nothing was simulated.";
  }

  /// Stores the session as a run of the experiment, whose own files have the commands as its reference.
  void storeRun(LiveResult& result, double end) {
    ExperimentBundle replay = exchange_.experiment(name_, false);
    replay.spec.name = original_.spec.name;
    replay.spec.simulation.duration = end;
    Project project(options_.project, Project::Open::Existing);
    result.run = project.run(project.saveRun(*result.run, replay.snapshot(), *samples_));
    result.summary.summary += fmt::format(" It is run {}.", result.run->id);
    result.summary.data.push_back({{"run"}, static_cast<double>(result.run->id)});
  }

  const ExperimentBundle& original_;
  Wire& wire_;
  const LiveOptions& options_;
  std::string name_;
  double rate_;
  ExperimentBundle bundle_;
  Experiment experiment_;
  CommandReader reader_;
  SignalLog exchange_;
  std::optional<SampleSpool> samples_;  ///< The journal's thread fills it, so it outlives the journal.
  bool isSpoolWhole_ = true;
  Journal journal_;
  ServedPlant plant_;
  Mailbox mailbox_;
  std::optional<Metronome> metronome_;  ///< From the first command on, unless in lockstep.
  Frame latched_;
  std::vector<bool> safe_;
  Message last_;  ///< The last message that was answered.
  std::int64_t lastSequence_ = 0;
  Spread latency_;
  Spread intervals_;
  std::int64_t repeats_ = 0;
  std::int64_t lost_ = 0;
  double working_ = 0.0;
};

}  // namespace

LiveResult serve(const ExperimentBundle& bundle, Wire& wire, const LiveOptions& options) {
  return std::make_unique<Server>(bundle, wire, options)->run();
}

}  // namespace twinbench
