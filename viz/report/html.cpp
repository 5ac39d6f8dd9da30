#include <QBuffer>

#include "viz/report/report_document.h"

namespace twinbench {
namespace {

constexpr const char* styles =
    "body{font:15px/1.45 system-ui,sans-serif;color:#1c2026;background:#fff;max-width:860px;margin:2em "
    "auto;padding:0 1em}"
    "h1{margin-bottom:.1em}h2{border-bottom:1px solid #c9ced4;margin-top:1.8em}h3,h4{margin-bottom:.3em}"
    "p,pre,td,th{overflow-wrap:anywhere}img{max-width:100%}img.plot{width:100%}.quiet{color:#5d6672}"
    ".bullet{display:list-item;margin:.2em 0 .2em "
    "1.4em}.verdict{font-weight:bold;font-size:1.15em;padding:.7em 1em}"
    "pre{font-size:12px;white-space:pre-wrap;background:#f4f6f8;padding:.6em}"
    "table{border-collapse:collapse;width:100%;margin:.8em "
    "0;font-size:14px}th{text-align:left;background:#eef1f4}"
    "td,th{padding:.25em .6em;border-bottom:1px solid #dde1e5}.figure{text-align:right;white-space:nowrap}";

QString toneOf(Table::Tone tone) {
  const auto [ink, paper] = coloursOf(tone);
  return QString(" style='color:%1;background:%2'").arg(ink.name(), paper.name());
}

QString htmlOf(const ReportDocument::Text& text) {
  static const std::array<std::pair<QString, QString>, 9> tags{{{"h1", ""},
                                                                {"h2", ""},
                                                                {"h3", ""},
                                                                {"h4", ""},
                                                                {"p", ""},
                                                                {"p", "quiet"},
                                                                {"p", "bullet"},
                                                                {"pre", ""},
                                                                {"p", "verdict"}}};
  const auto& [tag, kind] = tags.at(static_cast<std::size_t>(text.style));
  const bool toned = text.tone != Table::Tone::Plain || text.style == ReportDocument::Style::Verdict;
  const QString words = text.words.toHtmlEscaped().replace('\n', tag == "pre" ? "\n" : "<br>");
  return QString("<%1 dir='auto' class='%2'%3>%4</%1>").arg(tag, kind, toned ? toneOf(text.tone) : "", words);
}

QString htmlOf(const Table& table) {
  const auto rowOf = [&](const Table::Row& row, const QString& tag) {
    QString html = "<tr" + (row.tone == Table::Tone::Plain ? "" : toneOf(row.tone)) + '>';
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      html += QString("<%1%2>%3</%1>")
                  .arg(tag, i < table.textColumns ? "" : " class='figure'",
                       QString::fromStdString(row.cells[i]).toHtmlEscaped());
    }
    return html + "</tr>\n";
  };
  QString html = "<table>\n" + rowOf({table.headings}, "th");
  for (const Table::Row& row : table.rows) {
    html += rowOf(row, "td");
  }
  return html + "</table>";
}

QString htmlOf(const PlotPicture& plot) {
  return "<img class='plot' alt='Plot' src='data:image/svg+xml;base64," + plot.svg().toBase64() + "'>";
}

QString htmlOf(const QImage& image) {
  QBuffer buffer;
  image.save(&buffer, "PNG");
  return QString("<img alt='The rig' width='%1' src='data:image/png;base64,%2'>")
      .arg(image.width() / 2)
      .arg(buffer.data().toBase64());
}

}  // namespace

QByteArray ReportDocument::html() const {
  QString page = QString(
                     "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>\n"
                     "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; img-src "
                     "data:; style-src 'unsafe-inline'\">\n"
                     "<meta name='viewport' "
                     "content='width=device-width'><title>%1</title>\n<style>%2</style></head><body>\n")
                     .arg(title.toHtmlEscaped(), styles);
  for (const Block& block : blocks) {
    page += std::visit([](const auto& each) { return htmlOf(each); }, block) + '\n';
  }
  return (page + "</body></html>\n").toUtf8();
}

}  // namespace twinbench
