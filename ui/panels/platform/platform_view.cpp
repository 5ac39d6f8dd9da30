#include "ui/panels/platform/platform_view.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QLabel>

#include "ui/document/qt_text.h"
#include "ui/panels/platform/platform_scene.h"
#include "ui/widgets/fields.h"
#include "viz/scene/viewport.h"

namespace twinbench {

PlatformView::PlatformView(PlatformDraft& draft, QWidget* parent)
    : QWidget(parent),
      draft_(draft),
      legend_(captionLabel(this)),
      showsWorkspace_(
          new QCheckBox(tr("Draw the &workspace: where the centre, +, can be at this orientation"), this)) {
  setMinimumSize(280, 240);
  legend_->setObjectName("workspaceLegend");
  showsWorkspace_->setObjectName("drawWorkspace");
  showsWorkspace_->setChecked(true);
  QLabel* problem = errorLabel(this);
  auto* layout = new QGridLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setRowStretch(0, 1);
  if (Viewport::isSupported()) {
    viewport_ = new Viewport(this);
    viewport_->setObjectName("platformViewport");
    viewport_->setMechanism(draft.mechanism());
    viewport_->setDistanceFactor(1.12);  // Room to jog in.
    layout->addWidget(viewport_, 0, 0);
    connect(
        viewport_, &Viewport::failed, problem,
        [problem](const QString& reason) { showError(problem, reason); }, Qt::QueuedConnection);
  } else {
    showError(problem,
              tr("The picture needs OpenGL 3, which this display does not offer. Everything else works."));
    showsWorkspace_->hide();
  }
  layout->addWidget(legend_, 0, 0, Qt::AlignLeft | Qt::AlignTop);
  layout->addWidget(showsWorkspace_, 1, 0);
  layout->addWidget(problem, 2, 0);
  legend_->raise();

  connect(showsWorkspace_, &QCheckBox::toggled, this, &PlatformView::refresh);
  connect(&draft, &PlatformDraft::poseChanged, this, &PlatformView::refresh);
  connect(&draft, &PlatformDraft::workspaceChanged, this, [this] {
    surface_ = surfaceOf(*draft_.workspace());
    refresh();
  });
  refresh();
}

void PlatformView::resetCamera() {
  if (viewport_ != nullptr) {
    viewport_->resetCamera();
  }
}

void PlatformView::refresh() {
  legend_->setText(legendLines().join("<br>"));
  if (viewport_ != nullptr) {
    SceneContent content = platformScene(draft_.platform(), *draft_.mechanism(), draft_.pose());
    if (showsWorkspace_->isChecked()) {
      content.surface = surface_;
      // Opaque, the platform and the payload would hide most of the workspace.
      content.bodyColours["platform"] = content.bodyColours["payload"] = QColor(110, 118, 130, 90);
    }
    viewport_->reviseMechanism(draft_.mechanism());
    viewport_->setContent(std::move(content));
  }
}

QStringList PlatformView::legendLines() const {
  if (!draft_.workspace()) {
    return {tr("Computing the workspace…")};
  }
  const PlatformWorkspace& workspace = *draft_.workspace();
  const QString size = workspace.empty() ? tr("empty") : tr("%1 m³").arg(workspace.volume, 0, 'g', 3);
  QStringList lines{tr("<b>Workspace: %1</b>").arg(size) +
                    (draft_.isWorkspaceCurrent() ? QString() : tr(", updating…"))};
  for (std::size_t limit = 0; limit < workspace.areaFractions.size(); ++limit) {
    if (const double fraction = workspace.areaFractions[limit]; fraction > 0) {
      lines << legendEntry("█", colourOf(static_cast<PlatformLimit>(limit)),
                           tr("%1, %2 %")
                               .arg(toQt(platformLimitNames[limit]),
                                    fraction < 0.005 ? "<1" : QString::number(100 * fraction, 'f', 0)));
    }
  }
  return lines;
}

}  // namespace twinbench
