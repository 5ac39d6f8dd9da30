#pragma once

#include <QColor>
#include <cstdint>

class QPalette;

namespace twinbench {

/// The run's colour wherever it appears, from Okabe and Ito's palette for colour-blind readers.
QColor runColour(std::int64_t id);

bool isDark(const QPalette& palette);

/// Neutral colours, which no run has.
QColor recordedColour(const QPalette& palette);
QColor referenceColour(const QPalette& palette);

/// Linear interpolation in RGB: from + fraction·(to − from).
QColor blend(const QColor& from, const QColor& to, float fraction);

}  // namespace twinbench
