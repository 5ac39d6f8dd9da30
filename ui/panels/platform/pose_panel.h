#pragma once

#include <QWidget>

#include "ui/document/platform_draft.h"

class QGridLayout;
class QLabel;

namespace twinbench {

class TableView;
class ValueSlider;

/// Jogs a draft's six coordinates, and says what that pose asks of each leg and which limits it breaks.
class PosePanel : public QWidget {
  Q_OBJECT

 public:
  PosePanel(PlatformDraft& draft, QWidget* parent);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  QWidget* makeSliders();
  QWidget* makeMessages();
  void showPose();
  void showLegs();
  void showWorkspace();

  PlatformDraft& draft_;
  std::array<ValueSlider*, 6> axes_{};
  TableView* legs_;
  QLabel* error_;
  QLabel* conditioning_;
  QLabel* clearance_;
  QLabel* verdict_;
  QLabel* warnings_;
  QLabel* emptiness_;
};

}  // namespace twinbench
