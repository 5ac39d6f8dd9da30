#include "viz/plot/colours.h"

#include <QPalette>
#include <array>

namespace twinbench {

QColor runColour(std::int64_t id) {
  // Without its black and its yellow, which vanish on one theme or the other.
  static constexpr std::array<QRgb, 6> colours{0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7, 0xE69F00, 0x56B4E9};
  return colours[static_cast<std::size_t>(id - 1) % colours.size()];
}

bool isDark(const QPalette& palette) {
  return palette.color(QPalette::Base).lightness() < 128;
}

QColor recordedColour(const QPalette& palette) {
  return blend(palette.color(QPalette::Base), palette.color(QPalette::Text), isDark(palette) ? 0.48F : 0.36F);
}

QColor referenceColour(const QPalette& palette) {
  return blend(palette.color(QPalette::Base), palette.color(QPalette::Text), 0.85F);
}

QColor blend(const QColor& from, const QColor& to, float fraction) {
  const auto mix = [&](float start, float end) { return start + fraction * (end - start); };
  return QColor::fromRgbF(mix(from.redF(), to.redF()), mix(from.greenF(), to.greenF()),
                          mix(from.blueF(), to.blueF()));
}

}  // namespace twinbench
