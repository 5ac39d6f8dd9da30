#pragma once

#include <qcustomplot.h>

#include "viz/plot/colours.h"

namespace twinbench {

inline void styleAxis(QCPAxis* axis, const QPalette& palette, const QFont& font) {
  const QColor paper = palette.color(QPalette::Base);
  const QColor ink = palette.color(QPalette::Text);
  axis->setBasePen(blend(paper, ink, 0.35F));
  axis->setTickPen(blend(paper, ink, 0.35F));
  axis->setSubTicks(false);
  axis->setTickLabelColor(blend(paper, ink, 0.75F));
  axis->setLabelColor(ink);
  axis->setTickLabelFont(font);
  axis->setLabelFont(font);
  axis->grid()->setPen(blend(paper, ink, 0.08F));
  axis->grid()->setZeroLinePen(blend(paper, ink, 0.22F));
}

}  // namespace twinbench
