#include "ui/document/previewer.h"

#include <QElapsedTimer>

#include "app/workflow/runs/runs.h"
#include "ui/document/document.h"
#include "ui/document/jobs.h"
#include "ui/document/run_list.h"
#include "ui/document/runner.h"

namespace twinbench {
namespace {

constexpr const char* previewJob = "preview";
constexpr int slowPreviewMilliseconds = 250;

}  // namespace

Previewer::Previewer(const Document& document, RunList& runs, const Runner& runner, Jobs& jobs)
    : document_(document), runs_(runs), runner_(runner), jobs_(jobs) {
  slowTimer_.setSingleShot(true);
  slowTimer_.setInterval(slowPreviewMilliseconds);
  connect(&slowTimer_, &QTimer::timeout, this, &Previewer::handleSlowPreview);
  connect(&document, &Document::experimentOpened, this, [this] {
    current_.clear();
    jobs_.cancel(previewJob);
  });
  connect(&document, &Document::experimentChanged, this, &Previewer::noteEdit);
  connect(&runner, &Runner::stateChanged, this, &Previewer::update);
}

void Previewer::setEnabled(bool enabled) {
  enabled_ = enabled;
  update();
}

bool Previewer::isSlow() const {
  return jobs_.isRunning(previewJob) && !slowTimer_.isActive();
}

void Previewer::noteEdit() {
  if (const int drag = document_.drag(); drag < 0 || drag != std::exchange(drag_, drag)) {
    runs_.setBefore(current_);
  }
  current_ = document_.experiment() ? document_.experiment()->hash : "";
  update();
}

void Previewer::update() {
  if (!enabled_ || current_.empty() || runner_.isBusy() || runs_.showsStoredRunOf(current_)) {
    slowTimer_.stop();
    jobs_.cancel(previewJob);
    runs_.setPreview(std::nullopt);
  } else if (!jobs_.isRunning(previewJob) || isSlow()) {
    start();
  }
}

void Previewer::handleSlowPreview() {
  runs_.outdatePreview();
  if (jobs_.isRunning(previewJob) && started_ != current_) {
    start();
  }
  emit progressed();
}

void Previewer::start() {
  started_ = current_;
  progress_ = {};
  slowTimer_.start();
  const auto work = [this, experiment = document_.experiment(),
                     engine = runner_.engine()](RunControl& control) -> Jobs::Completion {
    QElapsedTimer sincePost;
    sincePost.start();
    const auto onChunk = [&](const Trace& /*chunk*/, const RunProgress& progress) {
      if (sincePost.hasExpired(slowPreviewMilliseconds)) {
        sincePost.restart();
        jobs_.post([this, progress] {
          progress_ = progress;
          emit progressed();
        });
      }
    };
    const auto trace = std::make_shared<Trace>();
    const RunOutcome outcome =
        previewRun(experiment->resolved,
                   {.engine = engine, .control = &control, .trace = trace.get(), .onChunk = onChunk},
                   &experiment->bundle);
    return [this, experiment, outcome, trace] {
      slowTimer_.stop();
      runs_.setPreview(ShownRun{
          {.experiment = experiment->bundle.spec.name, .snapshot = experiment->hash, .outcome = outcome},
          trace});
      if (experiment->hash != current_) {
        start();
      }
    };
  };
  jobs_.start(previewJob, {}, work);
}

}  // namespace twinbench
