#pragma once

#include <QDialog>

#include "app/workflow/studies/stored_studies.h"

class QLabel;
class QProgressBar;
class QPushButton;
class QVBoxLayout;

namespace twinbench {

class StudyForm;
class Workspace;

/// A study of the open experiment: set it up, wait for it, and look at its result, which is stored.
class StudyDialog : public QDialog {
  Q_OBJECT

 public:
  /// A kind that has nothing to set up starts at once. Throws InputError.
  StudyDialog(Workspace& workspace, StudyKind kind, QWidget* parent);
  /// Shows a stored study.
  StudyDialog(Workspace& workspace, const StoredStudy& study, QWidget* parent);

  /// Gives the result's proposal to the open experiment.
  void accept() override;
  /// Asks first if that would end a study which has taken a while.
  void reject() override;

 protected:
  void closeEvent(QCloseEvent* event) override;

 private:
  enum class Step { Setup, Running, Result };

  StudyDialog(Workspace& workspace, QWidget* parent);

  void addButtons();
  void enter(Step step, const QString& problem = {});
  void start();
  /// While a study runs, this ends it and goes back to its setup.
  void cancel();
  void showProgress();
  void showResult(const StoredStudy& study, const QString& problem = {});
  void saveRows();

  Workspace& workspace_;
  QVBoxLayout* page_;
  StudyForm* form_ = nullptr;  ///< Null if there is nothing to set up.
  QProgressBar* bar_;
  QWidget* view_ = nullptr;
  QLabel* error_;
  QPushButton* back_ = nullptr;
  QPushButton* rows_ = nullptr;
  QPushButton* start_ = nullptr;
  QPushButton* apply_ = nullptr;
  QPushButton* close_ = nullptr;
  Step step_ = Step::Setup;
  StudyKind kind_ = StudyKind::Convergence;
  StudyRecord record_;  ///< The record of the study that is shown.
  Variant proposal_;    ///< The values that the shown study proposes.
};

}  // namespace twinbench
