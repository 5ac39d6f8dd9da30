#include "ui/panels/study/study_dialog.h"

#include <QCloseEvent>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QVBoxLayout>

#include "app/workflow/experiment/edits.h"
#include "ui/document/qt_text.h"
#include "ui/document/study_job.h"
#include "ui/document/workspace.h"
#include "ui/panels/study/study_form.h"
#include "ui/panels/study/study_view.h"
#include "ui/widgets/dialog_buttons.h"
#include "ui/widgets/fields.h"
#include "ui/widgets/running_work.h"

namespace twinbench {
namespace {

constexpr const char* studyJob = "study";
constexpr int studyBarSteps = 1000;
constexpr QSize largeSize(1180, 680);

StudyForm* formOf(const Document& document, StudyKind kind) {
  switch (kind) {
    case StudyKind::Tuning:
      return tuningForm(document);
    case StudyKind::Sizing:
      return sizingForm(document);
    case StudyKind::Convergence:
    case StudyKind::Demand:
    case StudyKind::Verification:
      return nullptr;
    default:
      return variationForm(document, kind);
  }
}

/// A live session's rows are its events.
bool isLive(const StudyRecord& record) {
  return record.kind == "serve" || record.kind == "shadow";
}

QSize setupSizeOf(StudyKind kind) {
  switch (kind) {
    case StudyKind::Tuning:
      return {620, 0};
    case StudyKind::Sizing:
      return {900, 460};
    case StudyKind::Convergence:
    case StudyKind::Demand:
    case StudyKind::Verification:
      return {520, 0};
    default:
      return largeSize;
  }
}

}  // namespace

StudyDialog::StudyDialog(Workspace& workspace, QWidget* parent)
    : QDialog(parent),
      workspace_(workspace),
      page_(new QVBoxLayout(this)),
      bar_(new QProgressBar(this)),
      error_(errorLabel(this)) {
  bar_->setObjectName("study.progress");
  bar_->setRange(0, studyBarSteps);
  page_->addWidget(bar_);
  page_->addWidget(error_);
  addButtons();
  connect(&workspace.jobs, &Jobs::progressed, this, &StudyDialog::showProgress);
  // The job may also be ended from outside, or by an error that becomes a notice.
  connect(&workspace.jobs, &Jobs::changed, this, [this] {
    if (step_ == Step::Running && !workspace_.jobs.isRunning(studyJob)) {
      enter(Step::Setup);
    }
  });
}

StudyDialog::StudyDialog(Workspace& workspace, StudyKind kind, QWidget* parent)
    : StudyDialog(workspace, parent) {
  kind_ = kind;
  form_ = formOf(workspace.document, kind);
  if (form_ != nullptr) {
    page_->insertWidget(0, form_, 1);
    connect(form_, &StudyForm::problemFound, this,
            [this](const QString& message) { showError(error_, message); });
  }
  enter(Step::Setup);
  resize(setupSizeOf(kind).expandedTo({0, sizeHint().height()}).boundedTo(largeSize));
  if (form_ == nullptr) {
    start();
  }
}

StudyDialog::StudyDialog(Workspace& workspace, const StoredStudy& study, QWidget* parent)
    : StudyDialog(workspace, parent) {
  showResult(study);
}

void StudyDialog::addButtons() {
  auto* buttons = new DialogButtons(this);
  back_ = buttons->add("study.back", tr("&Back to the Setup"), QDialogButtonBox::ResetRole,
                       [this] { enter(Step::Setup); });
  rows_ = buttons->add("study.rows", {}, QDialogButtonBox::ActionRole, [this] { saveRows(); });
  start_ = buttons->add("study.start", tr("&Start"), QDialogButtonBox::AcceptRole, [this] { start(); });
  apply_ = buttons->add("ok", tr("&Apply"), QDialogButtonBox::AcceptRole, [this] { accept(); });
  close_ = buttons->add("study.close", {}, QDialogButtonBox::RejectRole, [this] { cancel(); });
  page_->addWidget(buttons);
}

void StudyDialog::enter(Step step, const QString& problem) {
  step_ = step;
  const bool hasResult = step == Step::Result;
  setWindowTitle(toQt(hasResult && record_.id > 0 ? nameOf(record_) + " – " + record_.name
                                                  : std::string(titleOf(kind_))));
  if (form_ != nullptr) {
    form_->setVisible(!hasResult);
    form_->setEnabled(step == Step::Setup);
  }
  if (view_ != nullptr) {
    view_->setVisible(hasResult);
  }
  const ExperimentPtr& open = workspace_.document.experiment();
  const bool applies = open && isStudyOf(record_, open->bundle.spec.name);
  bar_->setVisible(step == Step::Running);
  start_->setVisible(step == Step::Setup);
  back_->setVisible(hasResult && form_ != nullptr);
  rows_->setVisible(
      hasResult &&
      (isLive(record_) || record_.kind == studyKindNames[static_cast<std::size_t>(StudyKind::Sweep)]));
  rows_->setText(isLive(record_) ? tr("Save the &Events as CSV…") : tr("Save the &Rows as CSV…"));
  apply_->setVisible(hasResult && !proposal_.empty());
  apply_->setEnabled(applies);
  apply_->setToolTip(applies ? tr("Gives the experiment these values, as one undo step.")
                             : tr("Open this study's experiment first."));
  close_->setText(step == Step::Running ? tr("Cancel") : tr("Close"));
  QPushButton* defaultButton = step == Step::Setup ? start_ : close_;
  defaultButton->setDefault(true);
  QWidget* focused = step == Step::Setup && form_ != nullptr ? static_cast<QWidget*>(form_) : close_;
  focused->setFocus();
  showError(error_, problem);
}

void StudyDialog::start() {
  const ExperimentBundle& bundle = workspace_.document.experiment()->bundle;
  StudyRequest request{.kind = kind_, .setup = {.name = bundle.spec.name, .fit = {bundle}}};
  try {
    if (form_ != nullptr) {
      form_->fill(request);
    }
  } catch (const Error& error) {
    showError(error_, error.what());
    return;
  }
  // Closing the dialog cancels the job, so its completion finds the dialog there.
  const auto work = [this, request, jobs = &workspace_.jobs,
                     path = workspace_.document.project()->path()](RunControl& control) -> Jobs::Completion {
    try {
      return [this, finished = runAndStoreStudy(request, path, jobs->progressOf(control))] {
        workspace_.document.takeChanges(std::nullopt);
        showResult(finished.study, finished.whyUnstored.empty()
                                       ? QString()
                                       : tr("The result is not stored. %1").arg(toQt(finished.whyUnstored)));
      };
    } catch (const Error& error) {
      return [this, message = QString(error.what())] { enter(Step::Setup, message); };
    }
  };
  workspace_.jobs.start(studyJob, toQt(titleOf(kind_)), work);
  enter(Step::Running);
  showProgress();
}

void StudyDialog::showProgress() {
  const auto [fraction, secondsLeft] = workspace_.jobs.progress(studyJob);
  bar_->setValue(qRound(studyBarSteps * fraction));
  bar_->setFormat(secondsLeft >= 1 ? tr("%p %, about %1 s left").arg(qRound(secondsLeft)) : tr("%p %"));
}

void StudyDialog::showResult(const StoredStudy& study, const QString& problem) {
  record_ = study.record;
  proposal_ = study.result.proposal;
  workspace_.bands.take(study);
  delete view_;
  view_ = new StudyView(study, this);
  page_->insertWidget(0, view_, 1);
  enter(Step::Result, problem);
  // It grows about its centre, so as to stay on the screen.
  QRect grown({}, size().expandedTo(largeSize));
  grown.moveCenter(geometry().center());
  if (isVisible()) {
    setGeometry(grown);
  } else {
    resize(grown.size());
  }
}

void StudyDialog::saveRows() {
  chooseFileToWrite(this, isLive(record_) ? tr("Save the events") : tr("Save the sweep's rows"),
                    QString("%1-S%2").arg(toQt(record_.kind)).arg(record_.id), tr("CSV (*.csv)"),
                    [this](const QString& path) {
                      try {
                        exportRows(*workspace_.document.project(), record_.id, path.toStdString());
                        showError(error_, {});
                        workspace_.notices.inform(tr("Wrote %1.").arg(path));
                      } catch (const Error& error) {
                        showError(error_, error.what());
                      }
                    });
}

void StudyDialog::accept() {
  try {
    workspace_.document.edit(tr("Apply the study's values"), [this](ExperimentBundle& bundle) {
      for (const Override& change : proposal_) {
        setParameter(bundle, change.joint.empty() ? 0 : bundle.jointIndex(change.joint), change.path,
                     change.value);
      }
    });
    QDialog::accept();
  } catch (const Error& error) {
    showError(error_, error.what());
  }
}

void StudyDialog::reject() {
  if (step_ == Step::Running) {
    askBeforeLeaving(workspace_, Leaving::Dialog, this, [this] { cancel(); });
  } else {
    cancel();
  }
}

void StudyDialog::cancel() {
  const bool goesBack = step_ == Step::Running && form_ != nullptr;
  if (step_ == Step::Running) {
    workspace_.jobs.cancel(studyJob);
  }
  if (!goesBack) {
    QDialog::reject();
  }
}

void StudyDialog::closeEvent(QCloseEvent* event) {
  if (step_ != Step::Running) {
    QDialog::closeEvent(event);
    return;
  }
  event->ignore();
  askBeforeLeaving(workspace_, Leaving::Dialog, this, [this] {
    workspace_.jobs.cancel(studyJob);
    QDialog::reject();
  });
}

}  // namespace twinbench
