#pragma once

#include <QObject>
#include <QTimer>
#include <string>

#include "core/simulation/runner.h"

namespace twinbench {

class Document;
class Jobs;
class RunList;
class Runner;

/// Keeps a run of the experiment as it is now on the screen, without storing it. A preview that ends soon is
/// allowed to finish, so that a drag shows results all the way; a slower one gives way to the latest edit.
/// During a drag, much work is drafted at a long step.
class Previewer : public QObject {
  Q_OBJECT

 public:
  Previewer(const Document& document, RunList& runs, const Runner& runner, Jobs& jobs);

  [[nodiscard]] bool isEnabled() const { return enabled_; }
  void setEnabled(bool enabled);

  /// Whether a preview has been running for long enough to need a progress bar.
  [[nodiscard]] bool isSlow() const;
  [[nodiscard]] const RunProgress& progress() const { return progress_; }

 signals:
  void progressed();

 private:
  void noteEdit();
  void update();
  void start();
  void handleSlowPreview();
  [[nodiscard]] bool shouldGiveWay() const;

  const Document& document_;
  RunList& runs_;
  const Runner& runner_;
  Jobs& jobs_;
  bool enabled_ = true;
  std::string current_;      ///< The hash of the experiment as it is now.
  std::string started_;      ///< The hash of the experiment when the last preview started.
  bool mayBeDraft_ = false;  ///< The preview that runs, or else the last.
  int drag_ = -1;
  QTimer slowTimer_;
  RunProgress progress_;
};

}  // namespace twinbench
