#include "ui/document/runner.h"

#include <algorithm>

#include "app/workflow/edits.h"
#include "app/workflow/runs.h"
#include "core/simulation/run_control.h"
#include "ui/document/document.h"
#include "ui/document/jobs.h"
#include "ui/document/notices.h"
#include "ui/document/qt_text.h"
#include "ui/document/run_list.h"

namespace twinbench {
namespace {

constexpr const char* jobKey = "run";

}  // namespace

Runner::Runner(const Document& document, RunList& runs, Jobs& jobs, Notices& notices)
    : document_(document), runs_(runs), jobs_(jobs), notices_(notices) {
  connect(&document, &Document::projectOpened, this, &Runner::stop);
  connect(&document, &Document::experimentChanged, this, &Runner::forwardEdits);
  connect(&jobs, &Jobs::changed, this, [this] {
    if (isRunning() && !jobs_.isRunning(jobKey)) {
      becomeIdle();
    }
  });
}

void Runner::run() {
  if (document_.experiment() && !isRunning()) {
    start(document_.experiment()->bundle, true);
  }
}

void Runner::runIdealCounterpart() {
  if (document_.experiment() && !isRunning()) {
    ExperimentBundle bundle = document_.experiment()->bundle;
    useIdealCounterparts(bundle);
    start(bundle, false);
  }
}

void Runner::start(const ExperimentBundle& bundle, bool interactive) {
  notices_.withdraw();
  started_ = forwarded_ = bundle;
  interactive_ = interactive;
  live_ = std::make_shared<Trace>();
  progress_ = {};
  control_ = std::make_shared<RunControl>();
  control_->setSpeed(interactive ? speed_ : unlimited);

  const auto onChunk = [this, number = ++runNumber_](const Trace& chunk, const RunProgress& progress) {
    QMetaObject::invokeMethod(this, [this, number, chunk, progress] {
      if (number == runNumber_ && isRunning()) {
        takeChunk(chunk, progress);
      }
    });
  };
  const auto work = [this, bundle, onChunk, path = document_.project()->path()](RunControl& control) {
    Project project(path, Project::Open::Existing);
    const auto trace = std::make_shared<Trace>();
    const RunRecord record =
        performAndStoreRun(project, bundle, *trace, {.control = &control, .onChunk = onChunk});
    return Jobs::Completion([this, record, trace] { finish(record, trace); });
  };
  jobs_.start(jobKey, tr("Running"), work, control_);
  emit stateChanged();
}

void Runner::takeChunk(const Trace& chunk, const RunProgress& progress) {
  progress_ = progress;
  if (chunk.size() == 0) {
    return;
  }
  live_->append(chunk);
  // It takes the colour of the number that it will most likely get.
  const std::int64_t id = runs_.records().empty() ? 1 : runs_.records().back().id + 1;
  runs_.setLive(
      ShownRun{{.id = id, .experiment = started_.spec.name, .label = labelOf(started_)}, live_, true});
  if (interactive_ && isOpen()) {
    emit progressed(chunk.time().back());
  }
}

void Runner::finish(const RunRecord& record, const std::shared_ptr<const Trace>& trace) {
  runs_.add({record, trace}, interactive_);
  if (record.outcome.status == RunStatus::Diverged) {
    notices_.fail(toQt(record.outcome.failure));
  }
}

void Runner::becomeIdle() {
  control_.reset();
  live_.reset();
  paused_ = false;
  runs_.setLive(std::nullopt);
  emit stateChanged();
}

void Runner::stop() {
  jobs_.cancel(jobKey);
}

void Runner::setPaused(bool paused) {
  if (isRunning() && paused != paused_) {
    paused_ = paused;
    control_->setPaused(paused);
    emit stateChanged();
  }
}

void Runner::setSpeed(double speed) {
  speed_ = speed;
  if (isRunning() && interactive_) {
    control_->setSpeed(speed);
  }
}

double Runner::timeLeft() const {
  if (progress_.fraction == 0) {
    return 0.0;
  }
  const double spent =
      std::max(progress_.wallSeconds, interactive_ ? progress_.simulatedSeconds / speed_ : 0.0);
  return spent * (1 - progress_.fraction) / progress_.fraction;
}

bool Runner::isOpen() const {
  return document_.experiment() && document_.experiment()->bundle.spec.name == started_.spec.name;
}

void Runner::forwardEdits() {
  if (!isRunning() || !interactive_ || !isOpen()) {
    return;
  }
  const ExperimentBundle& edited = document_.experiment()->bundle;
  for (const LiveEdit& edit : takeLiveEdits(forwarded_, edited)) {
    control_->edit(edit.joint, edit.path, edit.value);
  }
  if (forwarded_.snapshot().hash() != edited.snapshot().hash()) {
    notices_.inform(tr("That change cannot be made while a run is going. The next run will have it."));
  }
}

}  // namespace twinbench
