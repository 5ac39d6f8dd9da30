#include "ui/panels/results/viewport_panel.h"

#include <QGridLayout>
#include <QLabel>

#include "ui/document/workspace.h"
#include "ui/figures/live_lanes.h"
#include "ui/figures/scene_builder.h"
#include "ui/widgets/fields.h"
#include "viz/plot/colours.h"
#include "viz/scene/viewport.h"

namespace twinbench {

ViewportPanel::ViewportPanel(Workspace& workspace, QWidget* parent)
    : QWidget(parent),
      workspace_(workspace),
      caption_(Viewport::isSupported() ? captionLabel(this) : new QLabel(this)) {
  setMinimumHeight(120);
  auto* layout = new QGridLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  caption_->setObjectName("caption");
  if (!Viewport::isSupported()) {
    caption_->setText(
        tr("The viewport needs OpenGL 3, which this display does not offer.\nEverything else works."));
    caption_->setAlignment(Qt::AlignCenter);
    layout->addWidget(caption_);
    return;
  }
  viewport_ = new Viewport(this);
  layout->addWidget(viewport_, 0, 0);
  layout->addWidget(caption_, 0, 0, Qt::AlignRight | Qt::AlignTop);
  caption_->raise();

  connect(
      viewport_, &Viewport::failed, this,
      [this](const QString& reason) {
        workspace_.notices.fail(tr("The viewport cannot draw this model. %1").arg(reason));
      },
      Qt::QueuedConnection);
  connect(&workspace.document, &Document::experimentOpened, this, [this] {
    const ExperimentPtr& experiment = workspace_.document.experiment();
    if (!workspace_.live.isShown()) {
      viewport_->setMechanism(experiment ? experiment->resolved.mechanism : nullptr);
    }
  });
  connect(&workspace.document, &Document::experimentChanged, this, &ViewportPanel::showMechanism);
  connect(&workspace.live, &LiveSession::stateChanged, this, &ViewportPanel::showMechanism);
  connect(&workspace.live, &LiveSession::advanced, this, &ViewportPanel::refresh);
  connect(&workspace.document, &Document::jointChanged, this, &ViewportPanel::refresh);
  connect(&workspace.runs, &RunList::shownChanged, this, &ViewportPanel::refresh);
  connect(&workspace.playhead, &Playhead::timeChanged, this, &ViewportPanel::refresh);
  refresh();
}

void ViewportPanel::setOverlayVisible(bool visible) {
  if (viewport_ != nullptr) {
    viewport_->setOverlayVisible(visible);
  }
}

void ViewportPanel::showOwnColours(bool own) {
  ownColours_ = own;
  if (viewport_ != nullptr) {
    refresh();
  }
}

void ViewportPanel::resetCamera() {
  if (viewport_ != nullptr) {
    viewport_->resetCamera();
  }
}

/// A live session keeps its own mechanism, whichever experiment is opened meanwhile.
void ViewportPanel::showMechanism() {
  const LiveSession& live = workspace_.live;
  const ExperimentPtr& experiment = live.isShown() ? live.experiment() : workspace_.document.experiment();
  if (experiment && viewport_->mechanism()) {
    viewport_->reviseMechanism(experiment->resolved.mechanism);
  } else {
    viewport_->setMechanism(experiment ? experiment->resolved.mechanism : nullptr);
  }
  refresh();
}

void ViewportPanel::showLive() {
  const LiveSession& live = workspace_.live;
  SceneContent content = buildLiveScene(live.experiment()->resolved, live.feed(), liveColour());
  if (ownColours_) {
    content.solid.colour = std::nullopt;
  }
  QStringList lines{legendEntry("●", liveColour(), tr("Solid: Twin, live"))};
  if (!content.ghosts.empty()) {
    lines << legendEntry("●", blend(Qt::white, recordedGhostColour, 0.6F),
                         tr("Ghost: %1").arg(rigName(live)));
  }
  caption_->setText(lines.join("<br>"));
  caption_->show();
  viewport_->setContent(std::move(content));
}

void ViewportPanel::refresh() {
  if (workspace_.live.isShown()) {
    showLive();
    return;
  }
  const ExperimentPtr& open = workspace_.document.experiment();
  caption_->setVisible(open != nullptr);
  if (!open) {
    return;
  }
  const Experiment& experiment = open->resolved;
  const std::vector<ShownRun> runs = workspace_.runs.shown();
  const double time = workspace_.playhead.time();
  SceneContent content = buildScene(experiment, runs, time);

  if (ownColours_) {
    content.solid.colour = std::nullopt;
  }
  QStringList lines{tr("Initial pose")};
  if (!runs.empty()) {
    const ShownRun& run = runs.back();
    const RunOutcome& outcome = run.record.outcome;
    const RunProgress cost =
        run.kind == ShownRun::Kind::Live
            ? workspace_.runner.progress()
            : RunProgress{1.0, outcome.simulatedSeconds, outcome.wallSeconds, outcome.step};
    content.debug = debugSections(run, experiment.joints.at(workspace_.document.joint()).name, cost, time);
    // A long name would cover the rig.
    const QString name = caption_->fontMetrics().elidedText(run.name(), Qt::ElideRight,
                                                            30 * caption_->fontMetrics().averageCharWidth());
    lines = {legendEntry("●", runColour(run.record.id), tr("Solid: %1").arg(name))};
    const std::vector<Coordinate>& coordinates = experiment.mechanism->coordinates();
    if (std::any_of(coordinates.begin(), coordinates.end(),
                    [&](const Coordinate& each) { return run.trace->find(each.name) == nullptr; })) {
      lines << tr("The run recorded only part of the pose");
    }
  }
  if (const JointSetup* recorded = firstRecordedJoint(experiment)) {
    lines << legendEntry(
        "●", blend(Qt::white, recordedGhostColour, 0.6F),
        recorded->measured.synthetic ? tr("Ghost: synthetic recording") : tr("Ghost: recorded"));
  }
  content.paths = paths_.of(experiment, runs.empty() ? nullptr : &runs.back());
  if (experiment.task) {
    lines << legendEntry("╍╍", commandedPathColour, tr("Commanded path"));
  }
  if (content.paths.size() > (experiment.task ? 1 : 0)) {
    lines << legendEntry("━━", content.paths.back().colour, tr("Attained path"));
  }
  caption_->setText(lines.join("<br>"));
  viewport_->setContent(std::move(content));
}

}  // namespace twinbench
