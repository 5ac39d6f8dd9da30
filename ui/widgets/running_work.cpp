#include "ui/widgets/running_work.h"

#include <QMessageBox>
#include <QPushButton>

#include "ui/document/workspace.h"
#include "ui/widgets/fields.h"

namespace twinbench {
namespace {

QString tr(const char* text) {
  return QMessageBox::tr(text);
}

/// What is going on, and what leaving does to it. Jobs go on when another project is opened.
QString leavingWarning(const Workspace& workspace, Leaving leaving) {
  const bool endsRuns = leaving != Leaving::Dialog;
  if (endsRuns && workspace.live.state() == LiveSession::State::Running) {
    return workspace.live.isShadow()
               ? tr("A shadow is running. Leaving ends and stores it, and the rig is then no longer watched.")
               : tr("The twin is being served. Leaving ends and stores that, and its controller gets no more "
                    "replies.");
  }
  if (endsRuns && workspace.runner.isRunning()) {
    return tr("A run is under way. Leaving stops it, and it is not kept.");
  }
  const QString job = leaving == Leaving::Project ? QString() : workspace.jobs.longWork();
  return job.isEmpty() ? job : tr("%1 is under way. Leaving stops it, and its result is lost.").arg(job);
}

}  // namespace

bool wouldStopWork(const Workspace& workspace, Leaving leaving) {
  return !leavingWarning(workspace, leaving).isEmpty();
}

void askBeforeLeaving(const Workspace& workspace, Leaving leaving, QWidget* window,
                      const std::function<void()>& leave) {
  if (!wouldStopWork(workspace, leaving)) {
    leave();
    return;
  }
  auto* question = new QMessageBox(QMessageBox::Question, tr("Work is under way"),
                                   leavingWarning(workspace, leaving), QMessageBox::NoButton, window);
  question->setTextFormat(Qt::PlainText);
  const QStringList stopping{tr("&Stop and Quit"), tr("&Stop and Open"), tr("&Stop")};
  QPushButton* stop = question->addButton(stopping[static_cast<int>(leaving)], QMessageBox::DestructiveRole);
  QPushButton* keep = question->addButton(tr("&Keep Working"), QMessageBox::RejectRole);
  stop->setObjectName("work.stop");
  keep->setObjectName("work.keep");
  question->setDefaultButton(keep);
  // Queued, since a window cannot close while its question is still open.
  QObject::connect(stop, &QAbstractButton::clicked, window, leave, Qt::QueuedConnection);
  openDialog(question);
}

}  // namespace twinbench
