#pragma once

#include <QPointF>

#include "viz/plot/signal_plot.h"

namespace twinbench {

/// A SignalPlot whose first lane has points to drag: those of its curve of the style `Handles`. A double
/// click in that lane asks for another.
class HandlePlot : public SignalPlot {
  Q_OBJECT

 public:
  using SignalPlot::SignalPlot;

  [[nodiscard]] bool isDragging() const { return grabbed_ >= 0; }

 signals:
  void grabbed(int handle);
  void dragged(int handle, double time, double value);
  void released();
  void pointWanted(double time, double value);

 protected:
  bool takePointer(const QSinglePointEvent& event) override;

 private:
  /// -1 if none is near.
  [[nodiscard]] int handleAt(QPointF pixel) const;

  int grabbed_ = -1;
  QPointF grabbedAt_;
  bool moved_ = false;
};

}  // namespace twinbench
