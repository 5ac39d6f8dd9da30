#pragma once

#include <QDialog>
#include <atomic>
#include <memory>

#include "app/workflow/studies.h"

class QLabel;
class QPushButton;
class QStackedWidget;

namespace twinbench {

class IdentifyProgress;
class IdentifyReview;
class IdentifySetup;
class Workspace;

/// Fits the open experiment's parameters to recordings: set up, search, review, and accept or discard.
class IdentifyDialog : public QDialog {
  Q_OBJECT

 public:
  IdentifyDialog(Workspace& workspace, QWidget* parent);

  /// Stores the result, and gives it to the open experiment.
  void accept() override;
  void reject() override;

 private:
  enum class Step { Setup, Search, Review, Storing };

  void enter(Step step, const QString& problem = {});
  void start();
  void stop();

  Workspace& workspace_;
  QStackedWidget* pages_;
  IdentifySetup* setup_;
  IdentifyProgress* progress_;
  IdentifyReview* review_;
  QLabel* error_;
  QPushButton* back_ = nullptr;
  QPushButton* start_ = nullptr;
  QPushButton* stop_ = nullptr;
  QPushButton* accept_ = nullptr;
  QPushButton* discard_ = nullptr;
  Step step_ = Step::Setup;
  StudyBundle study_;
  Identification result_;
  /// Ends the search but keeps its result, which cancelling the job would drop.
  std::shared_ptr<std::atomic_bool> stopped_;
};

}  // namespace twinbench
