#include "ui/panels/results/timeline_bar.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QLocale>
#include <QProgressBar>
#include <QProxyStyle>
#include <QSlider>
#include <QToolButton>
#include <cmath>

#include "ui/document/qt_text.h"
#include "ui/document/workspace.h"
#include "ui/widgets/icons.h"

namespace twinbench {
namespace {

constexpr int sliderSteps = 10'000;

/// A click on the groove goes straight there.
class JumpingStyle : public QProxyStyle {
 public:
  JumpingStyle() : QProxyStyle("Fusion") {}

  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* data) const override {
    return hint == SH_Slider_AbsoluteSetButtons ? int{Qt::LeftButton}
                                                : QProxyStyle::styleHint(hint, option, widget, data);
  }
};

QToolButton* makeButton(Symbol symbol, const QString& name, const QString& tip, QWidget* parent) {
  auto* button = new QToolButton(parent);
  button->setObjectName(name);
  button->setIcon(symbolIcon(symbol));
  button->setToolTip(tip);
  button->setAccessibleName(tip);
  button->setAutoRaise(true);
  return button;
}

}  // namespace

TimelineBar::TimelineBar(Workspace& workspace, QWidget* parent)
    : QWidget(parent),
      workspace_(workspace),
      play_(makeButton(Symbol::Play, "play", tr("Play or pause the ticked runs"), this)),
      slider_(new QSlider(Qt::Horizontal, this)),
      time_(new QLabel(this)),
      status_(new QLabel(this)),
      progress_(new QProgressBar(this)),
      cancel_(new QToolButton(this)) {
  QToolButton* rewind = makeButton(Symbol::Rewind, "rewind", tr("Go to the start"), this);
  auto* style = new JumpingStyle;
  style->setParent(slider_);
  slider_->setStyle(style);
  slider_->setObjectName("timeline");
  slider_->setRange(0, sliderSteps);
  slider_->setSingleStep(10);
  slider_->setPageStep(500);
  time_->setMinimumWidth(fontMetrics().horizontalAdvance("00.000 / 00.000 s"));
  time_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  status_->setObjectName("status");
  status_->setForegroundRole(QPalette::PlaceholderText);
  status_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  progress_->setFixedSize(70, 8);
  progress_->setTextVisible(false);
  cancel_->setText(tr("Cancel"));

  // One fixed width, so that the slider does not move when work starts.
  auto* work = new QWidget(this);
  work->setFixedWidth(fontMetrics().horizontalAdvance("Running, 000 s left, 0,000× possible") + 140);
  auto* workLayout = new QHBoxLayout(work);
  workLayout->setContentsMargins(0, 0, 0, 0);
  workLayout->addWidget(status_, 1);
  workLayout->addWidget(progress_);
  workLayout->addWidget(cancel_);
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(4, 0, 6, 0);
  layout->addWidget(rewind);
  layout->addWidget(play_);
  layout->addWidget(slider_, 1);
  layout->addWidget(time_);
  layout->addWidget(work);

  Playhead* playhead = &workspace.playhead;
  connect(rewind, &QToolButton::clicked, this, [playhead] { playhead->setTime(playhead->from()); });
  connect(play_, &QToolButton::clicked, this, [playhead] { playhead->setPlaying(!playhead->isPlaying()); });
  connect(slider_, &QSlider::valueChanged, this, [playhead](int position) {
    playhead->setTime(
        std::lerp(playhead->from(), playhead->to(), static_cast<double>(position) / sliderSteps));
  });
  connect(cancel_, &QToolButton::clicked, &workspace.jobs, &Jobs::cancelAll);
  connect(playhead, &Playhead::timeChanged, this, &TimelineBar::showTime);
  connect(playhead, &Playhead::spanChanged, this, &TimelineBar::showTime);
  connect(playhead, &Playhead::playingChanged, this, [this, playhead] {
    play_->setIcon(symbolIcon(playhead->isPlaying() ? Symbol::Pause : Symbol::Play));
  });
  connect(&workspace.jobs, &Jobs::changed, this, &TimelineBar::showStatus);
  connect(&workspace.runs, &RunList::shownChanged, this, &TimelineBar::showStatus);
  connect(&workspace.jobs, &Jobs::progressed, this, &TimelineBar::showStatus);
  connect(&workspace.previewer, &Previewer::progressed, this, &TimelineBar::showStatus);
  connect(&workspace.runner, &Runner::stateChanged, this, &TimelineBar::showStatus);
  connect(&workspace.live, &LiveSession::stateChanged, this, [this, playhead, rewind] {
    playhead->setPlaying(false);
    for (QWidget* control : std::initializer_list<QWidget*>{rewind, play_, slider_, time_}) {
      control->setDisabled(workspace_.live.isActive());
    }
  });
  showTime();
  showStatus();
}

void TimelineBar::showTime() {
  const Playhead& playhead = workspace_.playhead;
  const QSignalBlocker blocker(slider_);
  slider_->setValue(
      qRound(sliderSteps * (playhead.time() - playhead.from()) / (playhead.to() - playhead.from())));
  time_->setText(tr("%1 / %2 s").arg(playhead.time(), 0, 'f', 3).arg(playhead.to(), 0, 'f', 3));
}

void TimelineBar::showStatus() {
  const Runner& runner = workspace_.runner;
  const bool previewing = workspace_.previewer.isSlow();
  const RunProgress& progress = previewing ? workspace_.previewer.progress() : runner.progress();
  const QString job = workspace_.jobs.description();
  const bool busy = previewing || !job.isEmpty();
  progress_->setVisible(busy);
  cancel_->setVisible(busy);
  const bool simulating = previewing || runner.isRunning();
  const Jobs::Progress jobProgress = workspace_.jobs.progress();
  progress_->setRange(0, simulating || jobProgress.fraction > 0 ? 1000 : 0);
  progress_->setValue(qRound(1000 * (simulating ? progress.fraction : jobProgress.fraction)));

  const auto factor = [](double simulated, double wall) {
    return QLocale().toString(simulated / wall, 'f', simulated < 10 * wall ? 2 : 0);
  };
  const std::vector<ShownRun> runs = workspace_.runs.shown();
  status_->setToolTip({});
  if (workspace_.live.isActive() && !busy) {
    status_->setText(tr("Live"));
  } else if (runner.isPaused()) {
    status_->setText(tr("Paused"));
  } else if (runner.isRunning() && progress.wallSeconds > 0) {
    status_->setText(tr("Running, %1 s left, %2× possible")
                         .arg(std::ceil(runner.timeLeft()))
                         .arg(factor(progress.simulatedSeconds, progress.wallSeconds)));
  } else if (previewing) {
    status_->setText(
        progress.fraction > 0
            ? tr("Previewing, %1 s left").arg(std::ceil(progress.wallSeconds * (1 / progress.fraction - 1)))
            : tr("Previewing"));
  } else if (busy || runs.empty()) {
    status_->setText(jobProgress.fraction > 0
                         ? tr("%1, %2 s left").arg(job).arg(std::ceil(jobProgress.secondsLeft))
                         : job);
  } else {
    const RunOutcome& outcome = runs.back().record.outcome;
    status_->setText(tr("%1× real time, on the %2 engine")
                         .arg(factor(outcome.simulatedSeconds, outcome.wallSeconds), toQt(outcome.engine)));
    status_->setToolTip(plainToolTip(tr("Why that engine: %1.").arg(toQt(outcome.engineReason))));
  }
}

}  // namespace twinbench
