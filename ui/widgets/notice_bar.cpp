#include "ui/widgets/notice_bar.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QToolButton>

#include "ui/widgets/fields.h"
#include "viz/plot/colours.h"

namespace twinbench {

NoticeBar::NoticeBar(Notices& notices, QWidget* parent) : QFrame(parent), text_(plainLabel({}, this)) {
  text_->setObjectName("notice");
  text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  text_->setSizePolicy(QSizePolicy::Ignored,
                       QSizePolicy::Preferred);  // A long path must not widen the window.
  auto* close = new QToolButton(this);
  close->setText(tr("Close"));
  close->setAutoRaise(true);
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(14, 5, 5, 5);
  layout->addWidget(text_, 1);
  layout->addWidget(close, 0, Qt::AlignTop);
  hide();

  connect(close, &QToolButton::clicked, this, &QWidget::hide);
  connect(&notices, &Notices::withdrawn, this, &QWidget::hide);
  connect(&notices, &Notices::posted, this, [this](Notices::Severity severity, const QString& text) {
    if (severity == Notices::Severity::Information) {
      accent_ = QPalette::Highlight;
    } else {
      accent_ = severity == Notices::Severity::Error ? errorRole : cautionRole;
    }
    text_->setText(text);
    show();
    update();
  });
}

void NoticeBar::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), blend(palette().color(QPalette::Base), palette().color(accent_), 0.16F));
  painter.fillRect(0, 0, 4, height(), palette().color(accent_));
}

}  // namespace twinbench
