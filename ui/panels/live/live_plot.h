#pragma once

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;

namespace twinbench {

class LiveSession;
class SignalPlot;

/// The last seconds of a live session: two channels of one joint of the twin, over what the rig measured,
/// and the first one's residual.
class LivePlot : public QWidget {
  Q_OBJECT

 public:
  LivePlot(const LiveSession& session, std::size_t joint);

 protected:
  void changeEvent(QEvent* event) override;
  void showEvent(QShowEvent* event) override;

 private:
  void offerChannels();
  void refresh();

  const LiveSession& session_;
  QComboBox* joint_;
  QComboBox* upper_;
  QComboBox* lower_;
  QCheckBox* hold_;
  QLabel* legend_;
  SignalPlot* plot_;
};

}  // namespace twinbench
