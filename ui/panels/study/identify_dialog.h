#pragma once

#include <QDialog>
#include <atomic>
#include <memory>

#include "app/workflow/identify/stored_identifications.h"
#include "core/study/robot/robot_fit.h"

class QLabel;
class QPushButton;
class QStackedWidget;

namespace twinbench {

class IdentifyProgress;
class IdentifyReview;
class IdentifySetup;
class RobotSetup;
class Workspace;

/// Fits the open experiment's parameters, or a whole robot, to recordings: set up, search, review and accept.
/// A finished fit is stored as a study at once, so closing loses nothing.
class IdentifyDialog : public QDialog {
  Q_OBJECT

 public:
  IdentifyDialog(Workspace& workspace, QWidget* parent);

  /// Opens at the mapping of a robot's logs. The model and the logs are among `files`, or are added there.
  IdentifyDialog(Workspace& workspace, const QStringList& files, QWidget* parent);

  /// Opens at the review of a stored fit.
  IdentifyDialog(Workspace& workspace, const StoredIdentification& stored, QWidget* parent);

  /// Stores the fitted sets, and gives the result to the setup's experiments.
  void accept() override;
  /// Asks first if that would end a search which has taken a while.
  void reject() override;

 private:
  enum class Step { Setup, Search, Review, Storing };

  /// One of the two first pages is null.
  IdentifyDialog(Workspace& workspace, IdentifySetup* form, RobotSetup* robot, QWidget* parent);

  void review(const Identification& result, std::int64_t id, const QString& problem = {});
  void use(const Acceptance& acceptance);
  void enter(Step step, const QString& problem = {});
  void start();
  void stop();
  void discard();
  void writeTwin(const QString& folder);

  Workspace& workspace_;
  QStackedWidget* pages_;
  IdentifySetup* form_;
  RobotSetup* robot_;
  IdentifyProgress* progress_;
  IdentifyReview* review_;
  QLabel* error_;
  QPushButton* back_ = nullptr;
  QPushButton* export_ = nullptr;
  QPushButton* start_ = nullptr;
  QPushButton* stop_ = nullptr;
  QPushButton* accept_ = nullptr;
  QPushButton* discard_ = nullptr;
  Step step_ = Step::Setup;
  StudySetup setup_;
  Identification result_;
  std::optional<NextMotion> next_;
  std::int64_t id_ = 0;  ///< The stored study's number; 0 if the result could not be stored.
  bool isReopened_ = false;
  bool hasWarned_ = false;  ///< The user was told that closing drops an unstored result.
  /// Ends the search but keeps its result, which cancelling the job would drop.
  std::shared_ptr<std::atomic_bool> stopped_;
};

}  // namespace twinbench
