#include "ui/panels/results/viewport_panel.h"

#include <QBuffer>
#include <QGridLayout>
#include <QLabel>

#include <QEvent>
#include "app/workflow/experiment/trajectories.h"
#include "core/base/text.h"
#include "core/mechanism/mounting_parameters.h"
#include "storage/file/files.h"
#include "storage/file/output_guard.h"
#include "ui/document/workspace.h"
#include "ui/figures/live_lanes.h"
#include "ui/figures/scene_builder.h"
#include "ui/panels/results/video_export.h"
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
  connect(viewport_, &Viewport::posed, this, &ViewportPanel::addWaypoint);
  connect(&workspace.document, &Document::experimentChanged, this, &ViewportPanel::showMechanism);
  connect(&workspace.live, &LiveSession::stateChanged, this, &ViewportPanel::showMechanism);
  connect(&workspace.live, &LiveSession::advanced, this, &ViewportPanel::refresh);
  connect(&workspace.document, &Document::selectionChanged, this, &ViewportPanel::refresh);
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
  refresh();
}

void ViewportPanel::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) {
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
    viewport_->setPoses(posesThrough(experiment->resolved), experiment->resolved.fittings.contacts,
                        tableIn(experiment->resolved.bodyValues).height);
    // A closed loop would come apart.
    const bool isPosable = experiment->resolved.mechanism->loops().empty() && !workspace_.live.isShown();
    viewport_->setPosable(isPosable ? namesOf(experiment->resolved.joints) : std::vector<std::string>());
  }
}

void ViewportPanel::pick(const QString& joint, bool toggles) {
  Document& document = workspace_.document;
  if (const ExperimentPtr& open = document.experiment()) {
    const std::vector<JointSetup>& joints = open->resolved.joints;
    const auto index = std::ranges::find(joints, joint.toStdString(), &JointSetup::name) - joints.begin();
    (document.*(toggles ? &Document::toggleJoint : &Document::setJoint))(index);
  }
}

void ViewportPanel::addWaypoint(const std::map<std::string, double>& positions) {
  constexpr double perSecond = 10;
  const double rounded = std::round(perSecond * workspace_.playhead.time()) / perSecond;
  const double time = rounded > 0 ? rounded : 1.0;  // A move takes time.
  try {
    workspace_.document.edit(tr("Pose the robot"), [&](ExperimentBundle& bundle) {
      twinbench::addWaypoint(bundle, time, positions);
    });
    workspace_.playhead.setTime(time);
    workspace_.notices.inform(
        tr("Set a waypoint at %1 s for %2. Move the timeline on for the next.")
            .arg(QString::number(time), QString::fromStdString(join(keysOf(positions)))));
  } catch (const InputError& error) {
    workspace_.notices.fail(error.what());
  }
}

void ViewportPanel::showTorques(bool shown) {
  showsTorques_ = shown;
  refresh();
}

void ViewportPanel::showContacts(bool shown) {
  showsContacts_ = shown;
  refresh();
}

void ViewportPanel::exportVideo() {
  if (viewport_ == nullptr || !viewport_->mechanism()) {
    return;
  }
  chooseFileToWrite(this, tr("Export a video"), "viewport", tr("MP4 (*.mp4)"), [this](const QString& path) {
    try {
      (new VideoExport(workspace_, *viewport_, path, window()))->open();
    } catch (const Error& error) {
      workspace_.notices.fail(error.what());
    }
  });
}

void ViewportPanel::setTint(Tint tint) {
  tint_ = tint;
  refresh();
}

void ViewportPanel::exportPicture() {
  if (viewport_ == nullptr || !viewport_->mechanism()) {
    return;
  }
  chooseFileToWrite(
      this, tr("Export the viewport's picture"), "viewport", tr("PNG (*.png)"), [this](const QString& path) {
        try {
          QBuffer png;
          viewport_->pictureOf({1920, 1080}).save(&png, "PNG");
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

QStringList ViewportPanel::describeRun(const ShownRun& run, SceneContent& content) {
  const ExperimentPtr& open = workspace_.document.experiment();
  const Experiment& experiment = open->resolved;
  const double time = workspace_.playhead.time();
  const RunOutcome& outcome = run.record.outcome;
  const RunProgress cost = run.kind == ShownRun::Kind::Live ? workspace_.runner.progress()
                                                            : RunProgress{1.0, outcome.simulatedSeconds,
                                                                          outcome.wallSeconds, outcome.step};
  content.debug = debugSections(run, experiment.joints.at(workspace_.document.joint()).name, cost, time);
  const QString name = caption_->fontMetrics().elidedText(run.name(), Qt::ElideRight,
                                                          30 * caption_->fontMetrics().averageCharWidth());
  QStringList lines{legendEntry("●", runColour(run.record.id), tr("Solid: %1").arg(name))};
  if (std::ranges::any_of(experiment.mechanism->coordinates(),
                          [&](const Coordinate& each) { return run.trace->find(each.name) == nullptr; })) {
    lines << tr("The run recorded only part of the pose");
  }
  if (showsTorques_) {
    lines << arrows_.addTorques(experiment, run, time, content);
  }
  if (showsContacts_) {
    lines << arrows_.addContacts(open, run, time, content);
  }
  return lines;
}

void ViewportPanel::refresh() {
  if (viewport_ == nullptr) {
    return;
  }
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
  QStringList lines = runs.empty() ? QStringList{tr("Initial pose")} : describeRun(runs.back(), content);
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
    for (const std::size_t joint : workspace_.document.joints()) {
      content.markedJoints.push_back(experiment.joints.at(joint).name);
    }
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
