#pragma once

#include <QColor>
#include <QIcon>

namespace twinbench {

enum class Symbol { Play, Pause, Stop, Rewind, Dot };

/// Drawn large, so that it is sharp at any scale.
QIcon symbolIcon(Symbol symbol, const QColor& colour = QColor(0x7A, 0x84, 0x91));

}  // namespace twinbench
