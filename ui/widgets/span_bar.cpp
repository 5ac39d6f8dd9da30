#include "ui/widgets/span_bar.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QToolButton>

#include "core/base/figures.h"
#include "core/base/text.h"
#include "core/metrics/tolerances.h"
#include "ui/document/qt_text.h"
#include "ui/document/workspace.h"
#include "ui/widgets/fields.h"
#include "viz/plot/colours.h"

namespace twinbench {

SpanBar::SpanBar(Workspace& workspace, QWidget* parent)
    : QWidget(parent),
      workspace_(workspace),
      readout_(legendLabel(this)),
      keep_(new QToolButton(this)),
      clear_(new QToolButton(this)) {
  readout_->setObjectName("span");
  keep_->setObjectName("keepWindow");
  keep_->setText(tr("Keep"));
  keep_->setToolTip(tr("Add this span to the experiment as a scoring window for every run"));
  clear_->setObjectName("clearWindow");
  clear_->setText(tr("Clear"));
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(10, 0, 6, 3);
  layout->setSpacing(4);
  layout->addWidget(readout_, 1);
  layout->addWidget(keep_);
  layout->addWidget(clear_);
  connect(keep_, &QToolButton::clicked, this, &SpanBar::keep);
  connect(clear_, &QToolButton::clicked, this, [this] { workspace_.playhead.setWindow(std::nullopt); });
  hide();
}

void SpanBar::display(const Lane& signal, const Lane& residuals, const std::string& unit) {
  const std::optional<TimeWindow>& window = workspace_.playhead.window();
  setVisible(window.has_value());
  if (!window) {
    return;
  }
  const auto figure = [&](double value) {
    return toQt(unit.empty() ? formatQuantity(value, "", 3) : formatFigure(value, unit));
  };
  QStringList entries{legendEntry({}, {},
                                  tr("%1 to %2 s, Δt %3")
                                      .arg(window->from)
                                      .arg(window->to)
                                      .arg(toQt(formatFigure(window->to - window->from, "s"))))};
  for (const Curve& curve : signal.curves) {
    const double change = curve.time->empty() ? std::nan("")
                                              : interpolate(*curve.time, *curve.value, window->to) -
                                                    interpolate(*curve.time, *curve.value, window->from);
    QString text = std::isnan(change) ? QString() : tr("Δ %1").arg(figure(change));
    for (const Curve& residual : residuals.curves) {
      if (residual.name == curve.name) {
        const ErrorStatistics error = predictionError(std::vector<double>(residual.time->size()),
                                                      {*residual.time, *residual.value}, *window);
        if (error.samples > 0) {
          text += tr(", RMSE %1").arg(figure(error.rmse));
        }
      }
    }
    if (curve.style != Curve::Style::Reference && !text.isEmpty()) {
      entries << legendEntry("●", curve.colour.isValid() ? curve.colour : recordedColour(palette()), text);
    }
  }
  readout_->setText(entries.join("&nbsp;&nbsp; "));
}

void SpanBar::keep() {
  TimeWindow window = workspace_.playhead.window().value();
  try {
    workspace_.document.edit(tr("Add a window"), [&](ExperimentBundle& bundle) {
      window.name = unusedName(tr("%1 to %2 s").arg(window.from).arg(window.to).toStdString(),
                               namesOf(bundle.spec.windows));
      bundle.spec.windows.push_back(window);
    });
  } catch (const InputError& error) {
    workspace_.notices.fail(error.what());
  }
}

}  // namespace twinbench
