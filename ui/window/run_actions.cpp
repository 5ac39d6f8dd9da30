#include "ui/window/run_actions.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QMenu>
#include <QSettings>
#include <QToolBar>
#include <cmath>

#include "app/workflow/provenance.h"
#include "ui/document/qt_text.h"
#include "ui/document/workspace.h"
#include "ui/panels/experiment/gain_dialog.h"
#include "ui/panels/experiment/sampling_dialog.h"
#include "ui/widgets/fields.h"
#include "ui/widgets/icons.h"

namespace twinbench {
namespace {

constexpr const char* previewKey = "instantPreview";

}  // namespace

RunActions::RunActions(Workspace& workspace, QWidget* window)
    : QObject(window),
      workspace_(workspace),
      window_(window),
      run_(makeAction("run", tr("&Run"), Qt::Key_F5)),
      pause_(makeAction("pause", tr("&Pause"), Qt::Key_F6)),
      stop_(makeAction("stop", tr("&Stop"), Qt::SHIFT | Qt::Key_F5)),
      runIdeal_(makeAction("runIdeal", tr("Run &Ideal PD"), Qt::CTRL | Qt::Key_F5)),
      runDcmotor_(makeAction("runDcmotor", tr("Run MuJoCo's &dcmotor"), {})),
      preview_(makeAction("preview", tr("Instant Pre&view"), Qt::Key_F4)),
      exact_(makeAction("exact", tr("Always Use the E&xact Engine"))),
      suggestGains_(makeAction("suggestGains", tr("Suggest &Gains…"), Qt::CTRL | Qt::Key_G)),
      sampling_(makeAction("sampling", tr("Step &and Recording…"))),
      onSelectedRun_{makeAction("provenance", tr("Show Pr&ovenance")),
                     makeAction("repeat", tr("Repeat and Chec&k")),
                     makeAction("export", tr("&Export Samples…"))} {
  run_->setIcon(symbolIcon(Symbol::Play, QColor(0x1F, 0x9D, 0x55)));
  run_->setToolTip(tr("Run the experiment and keep the result (F5). Gains can be changed while it goes."));
  pause_->setIcon(symbolIcon(Symbol::Pause));
  pause_->setCheckable(true);
  stop_->setIcon(symbolIcon(Symbol::Stop));
  runIdeal_->setToolTip(
      tr("Run an ideal PD with the twin's gains and peak torque, to compare with (Ctrl+F5)"));

  Runner* runner = &workspace.runner;
  connect(run_, &QAction::triggered, this, [runner] {
    if (runner->isPaused()) {
      runner->setPaused(false);
    } else {
      runner->run();
    }
  });
  connect(pause_, &QAction::triggered, runner, &Runner::setPaused);
  connect(stop_, &QAction::triggered, runner, &Runner::stop);
  connect(stop_, &QAction::triggered, &workspace.live, &LiveSession::end);
  connect(runIdeal_, &QAction::triggered, runner, &Runner::runIdealCounterpart);
  connect(runDcmotor_, &QAction::triggered, runner, &Runner::runDcmotorCounterpart);
  connect(onSelectedRun_[0], &QAction::triggered, this, &RunActions::showProvenance);
  connect(onSelectedRun_[1], &QAction::triggered, &workspace, &Workspace::repeatSelectedRun);
  connect(onSelectedRun_[2], &QAction::triggered, this, &RunActions::exportSamples);

  connect(runner, &Runner::stateChanged, this, &RunActions::enableActions);
  connect(&workspace.runs, &RunList::shownChanged, this, &RunActions::enableActions);
  addSettings();
  enableActions();
}

void RunActions::addSettings() {
  preview_->setToolTip(tr("Show the result of each edit at once, without keeping it (F4)"));
  preview_->setCheckable(true);
  preview_->setChecked(QSettings().value(previewKey, true).toBool());
  workspace_.previewer.setEnabled(preview_->isChecked());
  connect(preview_, &QAction::toggled, this, [this](bool on) {
    QSettings().setValue(previewKey, on);
    workspace_.previewer.setEnabled(on);
  });
  exact_->setCheckable(true);
  connect(exact_, &QAction::toggled, this,
          [this](bool on) { workspace_.runner.setEngine(on ? EngineKind::Exact : EngineKind::Auto); });
  connect(suggestGains_, &QAction::triggered, this,
          [this] { openDialog(new GainDialog(workspace_.document, window_)); });
  connect(sampling_, &QAction::triggered, this,
          [this] { openDialog(new SamplingDialog(workspace_.document, window_)); });
}

QAction* RunActions::makeAction(const char* name, const QString& text, const QKeySequence& shortcut) {
  auto* action = new QAction(text, this);
  action->setObjectName(name);
  action->setShortcut(shortcut);
  return action;
}

void RunActions::fill(QMenu* menu) const {
  menu->addActions({run_, pause_, stop_, runIdeal_, runDcmotor_});
  menu->addSeparator();
  menu->addActions({preview_, exact_, suggestGains_, sampling_});
  menu->addSection(tr("Selected run"));
  menu->addActions(onSelectedRun_);
}

void RunActions::fill(QToolBar* toolBar) const {
  auto* speed = new QComboBox(toolBar);
  speed->setObjectName("speed");
  for (const double factor : {0.1, 0.25, 0.5, 1.0, 2.0, 5.0}) {
    speed->addItem(QString("%1×").arg(factor), factor);
  }
  speed->addItem(tr("Fastest"), unlimited);
  speed->setCurrentIndex(speed->findData(1.0));
  connect(speed, &QComboBox::currentIndexChanged, this, [this, speed] {
    const double factor = speed->currentData().toDouble();
    workspace_.runner.setSpeed(factor);
    workspace_.playhead.setSpeed(std::isinf(factor) ? 1.0 : factor);
  });
  auto* label = new QLabel(tr("Speed"), toolBar);
  label->setContentsMargins(8, 0, 6, 0);

  toolBar->addActions({run_, pause_, stop_});
  toolBar->addWidget(label);
  toolBar->addWidget(speed);
  toolBar->addSeparator();
  auto* preview = new QCheckBox(tr("Instant preview"), toolBar);
  preview->setObjectName("instantPreview");
  preview->setToolTip(preview_->toolTip());
  preview->setChecked(preview_->isChecked());
  connect(preview, &QCheckBox::toggled, preview_, &QAction::setChecked);
  connect(preview_, &QAction::toggled, preview, &QCheckBox::setChecked);
  toolBar->addWidget(preview);
  toolBar->addSeparator();
  toolBar->addActions({runIdeal_, suggestGains_});
}

void RunActions::enableActions() {
  const Runner& runner = workspace_.runner;
  const bool canStart = workspace_.document.experiment() && !runner.isBusy();
  run_->setEnabled(canStart || runner.isPaused());
  runIdeal_->setEnabled(canStart);
  runDcmotor_->setEnabled(canStart);
  suggestGains_->setEnabled(workspace_.document.experiment() != nullptr);
  sampling_->setEnabled(workspace_.document.experiment() != nullptr);
  pause_->setEnabled(runner.isRunning());
  pause_->setChecked(runner.isPaused());
  stop_->setEnabled(runner.isBusy());
  stop_->setToolTip(workspace_.live.isActive() ? tr("End the live session, and keep it (Shift+F5)")
                                               : tr("Stop the run without keeping it (Shift+F5)"));
  for (QAction* action : onSelectedRun_) {
    action->setEnabled(workspace_.runs.selected() != nullptr);
  }
}

void RunActions::showProvenance() {
  const auto work = [this, run = *workspace_.runs.selected(), path = workspace_.document.project()->path()](
                        RunControl& /*control*/) -> Jobs::Completion {
    const Snapshot inputs = Project(path, Project::Open::Existing).snapshot(run.snapshot);
    const QString text = toQt(describeProvenance(run, inputs) + "\nThe experiment, as it ran\n\n" +
                              inputs.files.front().blob.bytes());
    return [this, id = run.id, text] { showText(window_, tr("Provenance of run %1").arg(id), text); };
  };
  workspace_.jobs.start("provenance", tr("Reading the provenance"), work);
}

void RunActions::exportSamples() {
  chooseFileToWrite(window_, tr("Export the samples"), QString("run-%1").arg(workspace_.runs.selected()->id),
                    tr("CSV (*.csv);;MATLAB (*.mat);;ROS 2 bag (*.mcap)"),
                    [this](const QString& path) { workspace_.exportSelectedRun(path); });
}

}  // namespace twinbench
