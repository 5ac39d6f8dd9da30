#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QTextLayout>
#include <algorithm>
#include <numeric>

#include "viz/report/report_document.h"

namespace twinbench {
namespace {

using Style = ReportDocument::Style;

constexpr double pageWidth = ReportDocument::width;
constexpr double pageHeight = 990;  // Pixels, above the footer.
constexpr double padding = 5;

QFont fontOf(double points, bool bold = false, bool fixed = false) {
  QFont font(fixed ? "DejaVu Sans Mono" : "DejaVu Sans");
  font.setPointSizeF(points);
  font.setBold(bold);
  font.setHintingPreference(QFont::PreferNoHinting);
  return font;
}

/// A search does not find "fi" in its ligature, so text is shaped only if it has a script that needs that to
/// join its letters or to run from right to left.
QFont fontFor(const QString& words, QFont font) {
  const QList<uint> letters = words.toUcs4();
  if (std::all_of(letters.begin(), letters.end(), [](char32_t letter) {
        const QChar::Script script = QChar::script(letter);
        return script == QChar::Script_Common || script == QChar::Script_Latin ||
               script == QChar::Script_Greek || script == QChar::Script_Cyrillic ||
               script == QChar::Script_Han;
      })) {
    font.setStyleStrategy(QFont::PreferNoShaping);
  }
  return font;
}

double advanceOf(const std::string& text, const QFont& font) {
  const QString words = QString::fromStdString(text);
  return QFontMetricsF(fontFor(words, font)).horizontalAdvance(words);
}

/// Text that has been broken into lines.
class Paragraph {
 public:
  Paragraph(const QString& words, const QFont& font, double width, Qt::Alignment alignment = Qt::AlignLeft)
      : layout_(QString(words).replace('\n', QChar::LineSeparator), fontFor(words, font)) {
    QTextOption option(alignment);
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    option.setTextDirection(words.isRightToLeft() ? Qt::RightToLeft : Qt::LeftToRight);
    option.setUseDesignMetrics(true);
    layout_.setTextOption(option);
    layout_.beginLayout();
    for (QTextLine line = layout_.createLine(); line.isValid(); line = layout_.createLine()) {
      line.setLineWidth(width);
    }
    layout_.endLayout();
  }

  [[nodiscard]] int lines() const { return layout_.lineCount(); }
  [[nodiscard]] double spacing() const { return 1.15 * QFontMetricsF(layout_.font()).height(); }
  [[nodiscard]] double height() const { return lines() * spacing(); }
  void draw(QPainter& painter, int line, QPointF at) const { layout_.lineAt(line).draw(&painter, at); }

 private:
  QTextLayout layout_;
};

/// The font is smaller with many columns, so that their names still have room.
QFont fontOf(const Table& table, bool bold) {
  return fontOf(table.headings.size() > 9 ? 6.8 : 8, bold);
}

/// Narrow columns get what they need, and the wide ones share the rest.
std::vector<double> widthsOf(const Table& table, const QFont& font, const QFont& bold) {
  std::vector<double> widths;
  for (std::size_t column = 0; column < table.headings.size(); ++column) {
    double widest = advanceOf(table.headings[column], bold);
    for (const Table::Row& row : table.rows) {
      widest = std::max(widest, advanceOf(row.cells.at(column), font));
    }
    widths.push_back(std::min(widest + 2 * padding + 3, pageWidth));
  }
  const auto total = [&] { return std::accumulate(widths.begin(), widths.end(), 0.0); };
  while (total() > pageWidth) {
    *std::max_element(widths.begin(), widths.end()) -= 1;
  }
  const double spare = (pageWidth - total()) / static_cast<double>(widths.size());
  std::transform(widths.begin(), widths.end(), widths.begin(), [&](double width) { return width + spare; });
  return widths;
}

/// Puts blocks one below the other, and turns the page when one is full.
class Pages {
 public:
  Pages(QPdfWriter& writer, QString title, int total)
      : writer_(writer), painter_(&writer), title_(std::move(title)), total_(total) {
    drawFooter();
  }

  [[nodiscard]] int count() const { return page_; }

  /// `following` is the height that must share a heading's page.
  void add(const ReportDocument::Text& text, double following) {
    constexpr std::array points{19.0, 14.0, 10.5, 8.5, 9.0, 8.5, 9.0, 6.8, 11.5};
    const bool heading = text.style <= Style::Caption;
    const bool boxed = text.style == Style::Verdict;
    const double indent = text.style == Style::Bullet || boxed ? 14 : 0;
    const QFont font =
        fontOf(points.at(static_cast<std::size_t>(text.style)), heading || boxed, text.style == Style::Code);
    const Paragraph paragraph(text.words, font, pageWidth - 2 * indent);
    if (heading && y_ > 0) {
      y_ += 0.7 * paragraph.spacing();
    }
    makeRoom(heading ? paragraph.height() + following : paragraph.spacing());
    const auto [ink, paper] = coloursOf(text.tone);
    if (boxed) {
      painter_.fillRect(QRectF(0, y_ + 4, pageWidth, paragraph.height() + 18), paper);
      y_ += 14;
    }
    for (int line = 0; line < paragraph.lines(); ++line) {
      makeRoom(paragraph.spacing());
      painter_.setPen(text.style == Style::Quiet ? quiet_ : ink);
      if (line == 0 && text.style == Style::Bullet) {
        Paragraph("•", font, indent).draw(painter_, 0, {2, y_});
      }
      paragraph.draw(painter_, line, {indent, y_});
      y_ += paragraph.spacing();
    }
    if (text.style == Style::Chapter) {
      painter_.fillRect(QRectF(0, y_, pageWidth, 0.8), quiet_);
    }
    const int gap = text.style == Style::Bullet ? 2 : 6;
    y_ += boxed ? 16 : gap;
  }

  void add(const Table& table, double /*following*/) {
    const std::vector<double> widths = widthsOf(table, fontOf(table, false), fontOf(table, true));
    const auto heightOf = [&](const Table::Row& row, bool header) {
      return drawRow(table, widths, row, header, false);
    };
    for (const Table::Row& row : table.rows) {
      const bool first = &row == table.rows.data();
      if (makeRoom(heightOf(row, false) + (first ? 2 * heightOf({table.headings}, true) : 0)) || first) {
        y_ += drawRow(table, widths, {table.headings}, true, true);
      }
      y_ += drawRow(table, widths, row, false, true);
    }
    y_ += 10;
  }

  void add(const PlotPicture& plot, double /*following*/) {
    makeRoom(plot.size.height());
    painter_.save();
    painter_.translate(0, y_);
    painter_.drawPicture(0, 0, plot.drawing);
    painter_.restore();
    y_ += plot.size.height() + 8;
  }

  void add(const QImage& image, double /*following*/) {
    const QSizeF size = QSizeF(image.size()) / 2;
    makeRoom(size.height());
    painter_.drawImage(QRectF({0, y_}, size), image);
    y_ += size.height() + 8;
  }

 private:
  /// Starts a new page unless `height` fits on this one, and returns whether it did.
  bool makeRoom(double height) {
    const bool turns = y_ > 0 && y_ + height > pageHeight;
    if (turns) {
      writer_.newPage();
      y_ = 0;
      drawFooter();
    }
    return turns;
  }

  void drawFooter() {
    const QFont font = fontOf(7.5);
    painter_.setPen(quiet_);
    Paragraph(title_, font, pageWidth - 80).draw(painter_, 0, {0, pageHeight + 16});
    Paragraph(QString("%1 of %2").arg(++page_).arg(total_), font, pageWidth, Qt::AlignRight)
        .draw(painter_, 0, {0, pageHeight + 16});
  }

  /// Returns the row's height.
  double drawRow(const Table& table, const std::vector<double>& widths, const Table::Row& row, bool header,
                 bool draws) {
    const auto cellAt = [&](std::size_t i) {
      return Paragraph(QString::fromStdString(row.cells.at(i)), fontOf(table, header),
                       widths[i] - 2 * padding, i < table.textColumns ? Qt::AlignLeft : Qt::AlignRight);
    };
    double height = 0.0;
    for (std::size_t i = 0; i < widths.size(); ++i) {
      height = std::max(height, cellAt(i).height() + padding);
    }
    if (!draws) {
      return height;
    }
    const auto [ink, paper] = coloursOf(row.tone);
    painter_.fillRect(QRectF(0, y_, pageWidth, height),
                      header || row.tone != Table::Tone::Plain ? paper : QColor(Qt::white));
    painter_.fillRect(QRectF(0, y_ + height - 0.6, pageWidth, 0.6), QColor(0xD5DADF));
    painter_.setPen(ink);
    double x = padding;
    for (std::size_t i = 0; i < widths.size(); ++i) {
      const Paragraph cell = cellAt(i);
      for (int line = 0; line < cell.lines(); ++line) {
        cell.draw(painter_, line, {x, y_ + 3 + line * cell.spacing()});
      }
      x += widths[i];
    }
    return height;
  }

  QPdfWriter& writer_;
  QPainter painter_;
  QString title_;
  int total_;
  QColor quiet_{0x5D6672};
  double y_ = 0.0;
  int page_ = 0;
};

/// The room that blocks from this one on need to make a start: any headings, and the top of what they head.
double openingHeight(const std::vector<ReportDocument::Block>& blocks, std::size_t index) {
  if (index == blocks.size()) {
    return 0;
  }
  if (const auto* text = std::get_if<ReportDocument::Text>(&blocks[index])) {
    const bool introducesPicture =
        index + 1 < blocks.size() && std::holds_alternative<QImage>(blocks[index + 1]);
    return 40 + (text->style <= Style::Caption || introducesPicture ? openingHeight(blocks, index + 1) : 0);
  }
  if (const auto* plot = std::get_if<PlotPicture>(&blocks[index])) {
    return 10.0 + plot->size.height();
  }
  const auto* image = std::get_if<QImage>(&blocks[index]);
  return 10 + (image != nullptr ? image->height() / 2.0 : 80);
}

/// The file, and how many pages it has. Its footers say that there are `total`.
std::pair<QByteArray, int> print(const ReportDocument& report, int total) {
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  QPdfWriter writer(&buffer);
  writer.setResolution(96);
  writer.setPageSize(QPageSize::A4);
  writer.setPageMargins({17.7, 16, 17, 8}, QPageLayout::Millimeter);
  writer.setTitle(report.title);
  writer.setCreator("Twinbench");
  int count = 0;
  {
    Pages pages(writer, report.title, total);
    for (std::size_t i = 0; i < report.blocks.size(); ++i) {
      std::visit([&](const auto& block) { pages.add(block, openingHeight(report.blocks, i + 1)); },
                 report.blocks[i]);
    }
    count = pages.count();
  }
  return {buffer.data(), count};
}

}  // namespace

QByteArray ReportDocument::pdf() const {
  return print(*this, print(*this, 0).second).first;
}

}  // namespace twinbench
