#include "ui/window/theme.h"

#include <QApplication>
#include <QPainter>
#include <QProxyStyle>
#include <QSettings>
#include <QStyleOption>
#include <QToolTip>

#include "ui/widgets/fields.h"
#include "viz/plot/colours.h"

namespace twinbench {
namespace {

struct Colours {
  QRgb window;
  QRgb base;
  QRgb button;
  QRgb text;
  QRgb quiet;
  QRgb highlight;
  QRgb error;
  QRgb caution;
};

constexpr Colours light{0xF2F3F5, 0xFFFFFF, 0xF6F7F8, 0x1E2329, 0x626B76, 0x2B6CB0, 0xB42318, 0x9A5B00};
constexpr Colours dark{0x292D33, 0x1D2025, 0x373C44, 0xE6E8EB, 0x9EA6B0, 0x3D7FC7, 0xFF8A80, 0xE9B45C};

/// Fusion outlines a tick box in a darker shade of the window, which cannot be seen on a dark one.
class Style : public QProxyStyle {
 public:
  Style() : QProxyStyle("Fusion") {}

  void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override {
    QProxyStyle::drawPrimitive(element, option, painter, widget);
    if (element == PE_IndicatorCheckBox && isDark(option->palette)) {
      painter->save();
      painter->setPen(option->palette.color(QPalette::PlaceholderText));
      painter->setBrush(Qt::NoBrush);
      painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
      painter->restore();
    }
  }
};

QPalette paletteOf(const Colours& colours) {
  QPalette palette{QColor(colours.button), QColor(colours.window)};
  palette.setColor(QPalette::Base, colours.base);
  palette.setColor(QPalette::AlternateBase, colours.window);
  palette.setColor(QPalette::ToolTipBase, colours.base);
  palette.setColor(QPalette::PlaceholderText, colours.quiet);
  palette.setColor(QPalette::Highlight, colours.highlight);
  palette.setColor(QPalette::HighlightedText, Qt::white);
  palette.setColor(QPalette::Link, colours.highlight);
  palette.setColor(errorRole, colours.error);
  palette.setColor(cautionRole, colours.caution);
  for (const QPalette::ColorRole role :
       {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, colours.text);
    palette.setColor(QPalette::Disabled, role, blend(colours.window, colours.text, 0.45F));
  }
  return palette;
}

}  // namespace

Theme savedTheme() {
  return QSettings().value("theme").toString() == "dark" ? Theme::Dark : Theme::Light;
}

void applyTheme(Theme theme) {
  if (dynamic_cast<Style*>(QApplication::style()) == nullptr) {
    QApplication::setStyle(new Style);
  }
  const QPalette palette = paletteOf(theme == Theme::Dark ? dark : light);
  QApplication::setPalette(palette);
  QToolTip::setPalette(palette);
  QSettings().setValue("theme", theme == Theme::Dark ? "dark" : "light");
}

}  // namespace twinbench
