#pragma once

#include <QImage>
#include <array>
#include <variant>

#include "core/base/table.h"
#include "viz/plot/plot_picture.h"

namespace twinbench {

/// What a report says, whatever it is printed as. No text in it is markup.
struct ReportDocument {
  enum class Style { Title, Chapter, Section, Caption, Body, Quiet, Bullet, Code, Verdict };

  struct Text {
    Style style = Style::Body;
    QString words;
    Table::Tone tone = Table::Tone::Plain;
  };

  using Block = std::variant<Text, Table, PlotPicture, QImage>;

  static constexpr int width = 660;  ///< Of the page's text, in pixels of 1/96 inch.

  QString title;
  std::vector<Block> blocks;

  void add(Style style, const QString& words, Table::Tone tone = Table::Tone::Plain) {
    blocks.emplace_back(Text{style, words, tone});
  }

  /// One file that needs no other, and runs no script.
  [[nodiscard]] QByteArray html() const;
  /// On numbered A4 pages.
  [[nodiscard]] QByteArray pdf() const;
};

/// The text colour and the background colour of each tone.
inline std::pair<QColor, QColor> coloursOf(Table::Tone tone) {
  constexpr std::array<std::pair<QRgb, QRgb>, 4> colours{
      {{0x1C2026, 0xEEF1F4}, {0x14663A, 0xE3F4EA}, {0xA4231B, 0xFBE6E4}, {0x7A4A00, 0xFFF3D6}}};
  return colours.at(static_cast<std::size_t>(tone));
}

}  // namespace twinbench
