#include "ui/panels/results/viewport_panel.h"

#include <QBuffer>
#include <QGridLayout>
#include <QLabel>

#include <QEvent>
#include "storage/file/files.h"
#include "storage/file/output_guard.h"
#include "ui/document/workspace.h"
#include "ui/figures/live_lanes.h"
#include "ui/figures/scene_builder.h"
#include "ui/widgets/fields.h"
#include "viz/plot/colours.h"
#include "viz/scene/viewport.h"

namespace twinbench {

ViewportPanel::ViewportPanel(Workspace& workspace, QWidget* parent)
    : QWidget(parent), workspace_(workspace), caption_(new QLabel(this)) {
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
  layout->addWidget(caption_, 1, 0);
  layout->setRowStretch(0, 1);
  layout->setSpacing(0);
  caption_->setTextFormat(Qt::RichText);
  caption_->setWordWrap(true);
  caption_->setMinimumWidth(1);
  caption_->setContentsMargins(6, 1, 6, 0);
  scaleFont(caption_, 0.9);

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
      takePoses(experiment);
      viewport_->resetCamera();
    }
  });
  connect(viewport_, &Viewport::jointPicked, this, &ViewportPanel::pick);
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

void ViewportPanel::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange && viewport_ != nullptr) {
    refresh();
  }
  QWidget::changeEvent(event);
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
  takePoses(experiment);
  refresh();
}

void ViewportPanel::takePoses(const ExperimentPtr& experiment) {
  if (experiment) {
    viewport_->setPoses(posesThrough(experiment->resolved), experiment->resolved.fittings.contacts);
  }
}

void ViewportPanel::pick(const QString& joint) {
  if (const ExperimentPtr& open = workspace_.document.experiment()) {
    const std::vector<JointSetup>& joints = open->resolved.joints;
    workspace_.document.setJoint(std::ranges::find(joints, joint.toStdString(), &JointSetup::name) -
                                 joints.begin());
  }
}

void ViewportPanel::setTint(Tint tint) {
  tint_ = tint;
  if (viewport_ != nullptr) {
    refresh();
  }
}

void ViewportPanel::exportPicture() {
  if (viewport_ == nullptr) {
    return;
  }
  chooseFileToWrite(
      this, tr("Export the viewport's picture"), "viewport", tr("PNG (*.png)"), [this](const QString& path) {
        try {
          QBuffer png;
          viewport_->picture().save(&png, "PNG");
          requireReplaceable(path.toStdString());
          writeFile(path.toStdString(), [&](const WriteText& write) { write(png.data().toStdString()); });
        } catch (const Error& error) {
          workspace_.notices.fail(error.what());
        }
      });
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
  caption_->setText(lines.join("&nbsp;&nbsp; "));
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
  if (tint_ != Tint::Run) {
    Tinting tinting =
        tintingOf(tint_, experiment, summariseJoints(experiment, runs.empty() ? nullptr : &runs.back()));
    content.solid.colour = tinting.links.empty() ? content.solid.colour : std::nullopt;
    content.bodyColours = std::move(tinting.links);
    lines << tinting.legend;
  }
  if (experiment.joints.size() > 1) {
    content.markedJoint = experiment.joints.at(workspace_.document.joint()).name;
  }
  content.paths = paths_.of(experiment, runs.empty() ? nullptr : &runs.back());
  if (experiment.task) {
    content.paths.front().colour = isDark(palette()) ? palette().text().color() : commandedPathColour;
    lines << legendEntry("╍╍", content.paths.front().colour, tr("Commanded path"));
  }
  if (content.paths.size() > (experiment.task ? 1 : 0)) {
    lines << legendEntry("━━", content.paths.back().colour, tr("Attained path"));
  }
  caption_->setText(lines.join("&nbsp;&nbsp; "));
  viewport_->setContent(std::move(content));
}

}  // namespace twinbench
