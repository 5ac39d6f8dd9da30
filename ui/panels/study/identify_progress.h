#pragma once

#include <QWidget>

#include "core/study/identify/identification.h"
#include "ui/document/open_experiment.h"

class QLabel;
class QProgressBar;

namespace twinbench {

class SignalPlot;

/// How far a search has come, and its best twin so far over the recording.
class IdentifyProgress : public QWidget {
  Q_OBJECT

 public:
  /// Runs of one of the fitting experiments. Either trace may be null.
  struct Overlay {
    ExperimentPtr experiment;
    std::shared_ptr<const Trace> start;
    std::shared_ptr<const Trace> best;
  };

  explicit IdentifyProgress(QWidget* parent);

  /// The plot shows this joint, if it was recorded.
  void begin(const std::string& joint);
  void showProgress(const FitProgress& progress, double secondsLeft);
  void showOverlay(Overlay overlay);
  void showStopping();

 protected:
  void changeEvent(QEvent* event) override;

 private:
  [[nodiscard]] std::size_t shownJoint() const;
  void draw();

  QLabel* stage_;
  QLabel* errors_;
  QProgressBar* bar_;
  QLabel* legend_;
  SignalPlot* plot_;
  std::string joint_;
  Overlay overlay_;
  bool stopping_ = false;
};

}  // namespace twinbench
