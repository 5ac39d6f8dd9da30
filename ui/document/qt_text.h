#pragma once

#include <QString>
#include <string_view>

namespace twinbench {

inline QString toQt(std::string_view utf8) {
  return QString::fromUtf8(utf8.data(), static_cast<qsizetype>(utf8.size()));
}

/// For a tool tip, which would take a user's text for HTML if it looked like it.
inline QString plainToolTip(const QString& text) {
  return text.isEmpty() ? text : "<p>" + text.toHtmlEscaped().replace('\n', "<br>") + "</p>";
}

}  // namespace twinbench
