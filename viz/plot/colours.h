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

/// `share` of the way from one colour to the other.
QColor blend(const QColor& from, const QColor& to, float share);

}  // namespace twinbench
