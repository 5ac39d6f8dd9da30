#include "ui/window/live_actions.h"

#include <QMenu>

#include "ui/document/workspace.h"
#include "ui/panels/live/live_dialog.h"
#include "ui/widgets/fields.h"

namespace twinbench {
namespace {

QAction* addNamed(QMenu* menu, const char* name, const QString& text) {
  QAction* action = menu->addAction(text);
  action->setObjectName(name);
  return action;
}

}  // namespace

LiveActions::LiveActions(Workspace& workspace, QWidget* window, QMenu* menu)
    : QObject(window),
      workspace_(workspace),
      serve_(addNamed(menu, "serve", tr("Serve as &Plant…"))),
      shadow_(addNamed(menu, "shadow", tr("&Shadow a Rig…"))),
      standIn_(addNamed(menu, "standIn", tr("Start a Stand-in &Rig"))),
      arm_(addNamed(menu, "arm", tr("&Arm the Stop"))),
      end_(addNamed(menu, "endLive", tr("&End"))) {
  menu->insertSeparator(standIn_);
  arm_->setCheckable(true);
  for (const auto& [action, role] :
       {std::pair{serve_, LiveSetup::Role::Plant}, {shadow_, LiveSetup::Role::Shadow}}) {
    connect(action, &QAction::triggered, this,
            [this, window, role = role] { openDialog(new LiveDialog(workspace_, role, window)); });
  }
  LiveSession* live = &workspace.live;
  connect(standIn_, &QAction::triggered, live, &LiveSession::startStandIn);
  connect(arm_, &QAction::triggered, live, &LiveSession::setArmed);
  connect(end_, &QAction::triggered, live, &LiveSession::end);
  connect(live, &LiveSession::stateChanged, this, &LiveActions::enableActions);
  connect(live, &LiveSession::advanced, this, &LiveActions::enableActions);
  connect(&workspace.runner, &Runner::stateChanged, this, &LiveActions::enableActions);
  connect(&workspace.document, &Document::experimentOpened, this, &LiveActions::enableActions);
  enableActions();
}

void LiveActions::enableActions() {
  const LiveSession& live = workspace_.live;
  const bool canStart = workspace_.document.experiment() && !workspace_.runner.isBusy();
  const bool isRunning = live.state() == LiveSession::State::Running;
  serve_->setEnabled(canStart);
  shadow_->setEnabled(canStart);
  standIn_->setEnabled(live.canStartStandIn());
  arm_->setEnabled(isRunning && live.isShadow());
  arm_->setChecked(live.isArmed());
  end_->setEnabled(isRunning);
}

}  // namespace twinbench
