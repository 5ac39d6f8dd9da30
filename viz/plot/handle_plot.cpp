#include "viz/plot/handle_plot.h"

#include <QSinglePointEvent>

namespace twinbench {

int HandlePlot::handleAt(QPointF pixel) const {
  int nearest = -1;
  double maxDistance = 12;  // Pixels.
  for (const Curve& curve : lanes().front().curves) {
    for (std::size_t i = 0; curve.style == Curve::Style::Handles && i < curve.time->size(); ++i) {
      if (const double distance = (pixelOf({(*curve.time)[i], (*curve.value)[i]}) - pixel).manhattanLength();
          distance <= maxDistance) {
        maxDistance = distance;
        nearest = static_cast<int>(i);
      }
    }
  }
  return nearest;
}

bool HandlePlot::takePointer(const QSinglePointEvent& event) {
  const QPointF pixel = event.position();
  const QPointF point = pointAt(pixel);
  if (event.type() == QEvent::MouseButtonPress && event.button() == Qt::LeftButton) {
    grabbed_ = handleAt(pixel);
    grabbedAt_ = pixel;
    moved_ = false;
    holdFirstLane(isDragging());
    if (isDragging()) {
      emit grabbed(grabbed_);
    }
  } else if (event.type() == QEvent::MouseMove && isDragging()) {
    if (moved_ = moved_ || (pixel - grabbedAt_).manhattanLength() > 3;
        moved_) {  // A click must snap nothing.
      emit dragged(grabbed_, point.x(), point.y());
    }
  } else if (event.type() == QEvent::MouseMove) {
    setCursor(handleAt(pixel) >= 0 ? Qt::SizeAllCursor : Qt::ArrowCursor);
  } else if (event.type() == QEvent::MouseButtonRelease && isDragging()) {
    grabbed_ = -1;
    holdFirstLane(false);
    emit released();
    return true;
  } else if (event.type() == QEvent::MouseButtonDblClick && isInFirstLane(pixel) && handleAt(pixel) < 0) {
    emit pointWanted(point.x(), point.y());
  }
  return isDragging();
}

}  // namespace twinbench
