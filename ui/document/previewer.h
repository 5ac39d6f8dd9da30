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
/// let finish, so that a drag shows results all the way; a slower one gives way to the latest edit.
class Previewer : public QObject {
  Q_OBJECT

 public:
  Previewer(const Document& document, RunList& runs, const Runner& runner, Jobs& jobs);

  [[nodiscard]] bool isEnabled() const { return enabled_; }
  void setEnabled(bool enabled);

  /// Whether one has been going for long enough to need a progress bar.
  [[nodiscard]] bool isSlow() const;
  [[nodiscard]] const RunProgress& progress() const { return progress_; }

 signals:
  void progressed();

 private:
  void noteEdit();
  void update();
  void start();
  void losePatience();

  const Document& document_;
  RunList& runs_;
  const Runner& runner_;
  Jobs& jobs_;
  bool enabled_ = true;
  std::string
      current_;  ///< The hashes of the experiment as it is, and as it was when the last preview started.
  std::string started_;
  int drag_ = -1;
  QTimer patience_;
  RunProgress progress_;
};

}  // namespace twinbench
