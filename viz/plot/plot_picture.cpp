#include "viz/plot/plot_picture.h"

#include <qcustomplot.h>

#include <QPdfWriter>
#include <QSaveFile>
#include <QSvgGenerator>

#include "core/base/error.h"

namespace twinbench {
namespace {

/// Returns its height. With no painter it only measures.
int layOutLegend(QPainter* painter, const QFont& font, int width, const std::vector<LegendEntry>& legend) {
  constexpr int left = 12;
  constexpr int sample = 22;
  const QFontMetrics metrics(font);
  const int line = metrics.height() + 2;
  QPoint at(left, 4);
  QStringList seen{""};
  for (const auto& [name, pen] : legend) {
    const QString text = metrics.elidedText(name, Qt::ElideMiddle, width - 3 * sample);
    const int length = sample + metrics.horizontalAdvance(text) + 22;
    if (seen.contains(name)) {
      continue;
    }
    seen << name;
    if (at.x() + length > width && at.x() > left) {
      at = QPoint(left, at.y() + line);
    }
    if (painter != nullptr) {
      const QPen ink = painter->pen();
      painter->setPen(pen);
      painter->drawLine(at + QPoint(0, line / 2), at + QPoint(sample, line / 2));
      painter->setPen(ink);
      painter->drawText(at + QPoint(sample + 6, metrics.ascent() + 1), text);
    }
    at.rx() += length;
  }
  return seen.size() > 1 ? at.y() + line : 0;
}

QByteArray pngOf(const PlotPicture& picture) {
  QImage image(2 * picture.size, QImage::Format_RGB32);
  QPainter painter(&image);
  painter.scale(2, 2);
  painter.drawPicture(0, 0, picture.drawing);
  painter.end();
  QBuffer buffer;
  image.save(&buffer, "PNG");
  return buffer.data();
}

QByteArray pdfOf(const PlotPicture& picture) {
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  QPdfWriter writer(&buffer);
  writer.setResolution(picture.drawing.logicalDpiX());
  writer.setPageSize(
      QPageSize(QSizeF(picture.size) / writer.resolution(), QPageSize::Inch, {}, QPageSize::ExactMatch));
  writer.setPageMargins({});
  QPainter(&writer).drawPicture(0, 0, picture.drawing);
  return buffer.data();
}

}  // namespace

PlotPicture PlotPicture::of(QCustomPlot& plot, QSize size, const std::vector<LegendEntry>& legend) {
  QFont font = plot.font();
  font.setPointSizeF(0.9 * font.pointSizeF());
  const int above = layOutLegend(nullptr, font, size.width(), legend);
  PlotPicture picture{QPicture(), size + QSize(0, above)};
  QCPPainter painter(&picture.drawing);
  painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNoCaching | QCPPainter::pmNonCosmetic);
  painter.fillRect(QRect({}, picture.size), plot.palette().base());
  painter.setFont(font);
  painter.setPen(plot.palette().color(QPalette::Text));
  layOutLegend(&painter, font, size.width(), legend);
  painter.translate(0, above);
  plot.toPainter(&painter, size.width(), size.height());
  painter.end();
  return picture;
}

QByteArray PlotPicture::svg() const {
  QBuffer buffer;
  QSvgGenerator generator;
  generator.setOutputDevice(&buffer);
  generator.setResolution(drawing.logicalDpiX());
  generator.setSize(size);
  generator.setViewBox(QRect({}, size));
  generator.setTitle("Plot");
  QPainter(&generator).drawPicture(0, 0, drawing);
  return buffer.data();
}

void PlotPicture::save(const QString& path) const {
  const QString ending = QFileInfo(path).suffix().toLower();
  if (ending != "png" && ending != "svg" && ending != "pdf") {
    throw InputError(path.toStdString() + ": a plot's name must end with .png, .svg or .pdf");
  }
  QByteArray bytes;
  if (ending == "png") {
    bytes = pngOf(*this);
  } else if (ending == "svg") {
    bytes = svg();
  } else {
    bytes = pdfOf(*this);
  }
  if (QSaveFile file(path); !file.open(QIODevice::WriteOnly) || file.write(bytes) < 0 || !file.commit()) {
    throw InputError(("cannot write " + path + ": " + file.errorString()).toStdString());
  }
}

}  // namespace twinbench
