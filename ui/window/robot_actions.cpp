#include "ui/window/robot_actions.h"

#include <QMenu>

#include "app/workflow/provenance.h"
#include "storage/experiment/design_file.h"
#include "ui/document/qt_text.h"
#include "ui/document/workspace.h"
#include "ui/panels/robot/iso_dialog.h"
#include "ui/panels/robot/robot_dialog.h"
#include "ui/panels/robot/task_dialog.h"
#include "ui/widgets/fields.h"

namespace twinbench {

RobotActions::RobotActions(Workspace& workspace, QWidget* window)
    : QObject(window), workspace_(workspace), window_(window) {}

void RobotActions::fill(QMenu* menu) {
  Document* document = &workspace_.document;
  const auto add = [&](const QString& text, QKeyCombination keys,
                       const std::function<QDialog*()>& makeDialog) {
    QAction* action = menu->addAction(text, keys, this, [this, makeDialog] {
      try {
        openDialog(makeDialog());
      } catch (const Error& error) {
        workspace_.notices.fail(error.what());
      }
    });
    action->setEnabled(false);
    connect(document, &Document::experimentOpened, action,
            [action, document] { action->setEnabled(document->experiment() != nullptr); });
  };
  add(tr("&Joints, Tool and Payload…"), Qt::CTRL | Qt::Key_J, [this, document] {
    const ExperimentBundle& bundle = document->experiment()->bundle;
    return new RobotDialog(*document, {bundle, bundle.model->warnings}, std::nullopt, window_);
  });
  add(tr("Tool &Motion…"), Qt::CTRL | Qt::Key_M,
      [this, document] { return new TaskDialog(*document, window_); });
  add(tr("&ISO 9283 Test…"), Qt::CTRL | Qt::Key_9, [this, document] {
    auto* dialog = new IsoDialog(*document, window_);
    connect(dialog, &QDialog::accepted, &workspace_.runner, [runner = &workspace_.runner] {
      runner->stop();
      runner->run();
    });
    return dialog;
  });
  QAction* designer =
      menu->addAction(tr("Platform &Designer…"), Qt::CTRL | Qt::Key_D, this, &RobotActions::designerWanted);
  designer->setObjectName("platformDesigner");
  designer->setEnabled(false);
  connect(document, &Document::experimentOpened, designer, [designer, document] {
    designer->setEnabled(document->experiment() && namesADesign(document->experiment()->bundle.spec.model));
  });
}

void RobotActions::showProvenance(qlonglong measurement) {
  const auto work = [this, measurement, path = workspace_.document.project()->path()](
                        RunControl& /*control*/) -> Jobs::Completion {
    const Project project(path, Project::Open::Existing);
    const MeasurementRecord record = project.measurement(measurement);
    return [this, measurement, text = toQt(describeProvenance(record, project.snapshot(record.snapshot)))] {
      showText(window_, tr("Provenance of M%1").arg(measurement), text);
    };
  };
  workspace_.jobs.start("provenance", tr("Reading the provenance"), work);
}

}  // namespace twinbench
