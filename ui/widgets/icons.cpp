#include "ui/widgets/icons.h"

#include <QPainter>
#include <QPainterPath>

namespace twinbench {
namespace {

/// In a square of 16 units.
QPainterPath shapeOf(Symbol symbol) {
  QPainterPath path;
  switch (symbol) {
    case Symbol::Play:
      path.addPolygon(QPolygonF({{4, 2.5}, {13.5, 8}, {4, 13.5}}));
      break;
    case Symbol::Pause:
      path.addRoundedRect(3.5, 3, 3.2, 10, 0.6, 0.6);
      path.addRoundedRect(9.3, 3, 3.2, 10, 0.6, 0.6);
      break;
    case Symbol::Stop:
      path.addRoundedRect(3.5, 3.5, 9, 9, 1, 1);
      break;
    case Symbol::Rewind:
      path.addRect(3, 3, 2, 10);
      path.addPolygon(QPolygonF({{13, 3}, {5.5, 8}, {13, 13}}));
      break;
    case Symbol::Dot:
      path.addEllipse({8, 8}, 5, 5);
      break;
  }
  return path;
}

}  // namespace

QIcon symbolIcon(Symbol symbol, const QColor& colour) {
  QPixmap pixmap(64, 64);
  pixmap.fill(Qt::transparent);
  QPainter painter(&pixmap);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.scale(4, 4);
  painter.fillPath(shapeOf(symbol), colour);
  painter.end();
  QIcon icon(pixmap);
  icon.addPixmap(pixmap, QIcon::Selected);
  return icon;
}

}  // namespace twinbench
