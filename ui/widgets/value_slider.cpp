#include "ui/widgets/value_slider.h"

#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QSlider>
#include <QWheelEvent>
#include <cmath>

#include "core/base/figures.h"
#include "ui/document/qt_text.h"
#include "ui/widgets/typed_values.h"

namespace twinbench {
namespace {

constexpr double maxSteps = 400;

/// Scrolling through a form must not change the values that pass under the pointer.
class FocusedSlider : public QSlider {
 public:
  explicit FocusedSlider(QWidget* parent) : QSlider(Qt::Horizontal, parent) {
    setFocusPolicy(Qt::StrongFocus);
  }

 protected:
  void wheelEvent(QWheelEvent* event) override {
    if (hasFocus()) {
      QSlider::wheelEvent(event);
    } else {
      event->ignore();
    }
  }
};

/// The smallest of 1, 2 or 5 times a power of ten that is not below `minStep`.
double roundStep(double minStep) {
  const double power = std::pow(10, std::floor(std::log10(minStep)));
  const double digit = minStep / power;
  for (const double factor : {1.0, 2.0, 5.0}) {
    if (digit <= factor) {
      return power * factor;
    }
  }
  return power * 10;
}

void describe(QWidget* widget, const FieldInfo& info) {
  widget->setObjectName(toQt(info.name));
  widget->setAccessibleName(toQt(info.label));
  widget->setToolTip(plainToolTip(toQt(info.name) + ": " + toQt(info.help)));
}

}  // namespace

QLineEdit* editedField(const FieldInfo& info, QWidget* parent,
                       const std::function<void(const QString&)>& read) {
  auto* field = new QLineEdit(parent);
  describe(field, info);
  QObject::connect(field, &QLineEdit::editingFinished, field, [field, read] {
    if (field->isModified()) {
      field->setModified(false);
      read(field->text());
    }
  });
  return field;
}

int addRowLabel(const FieldInfo& info, QGridLayout* grid) {
  auto* label = new QLabel(toQt(info.label), grid->parentWidget());
  describe(label, info);
  grid->addWidget(label, grid->rowCount(), 0);
  return grid->rowCount() - 1;
}

void addHeading(const QString& text, QGridLayout* grid) {
  auto* heading = new QLabel(text, grid->parentWidget());
  QFont font = heading->font();
  font.setBold(true);
  heading->setFont(font);
  heading->setContentsMargins(0, grid->isEmpty() ? 0 : 6, 0, 0);
  grid->addWidget(heading, grid->rowCount(), 0, 1, 2);
}

ValueSlider::ValueSlider(const FieldInfo& info, QGridLayout* grid)
    : QObject(grid),
      info_(info),
      siUnit_(info.unit.on(Motion::Rotary)),
      shownUnit_(siUnit_ == "rad" ? "deg" : siUnit_),
      perShownUnit_(conversionFactor(shownUnit_, siUnit_)),
      slider_(new FocusedSlider(grid->parentWidget())),
      field_(editedField(info, grid->parentWidget(), [this](const QString& text) { readField(text); })) {
  describe(slider_, info);
  slider_->setMinimumWidth(80);
  field_->setFixedWidth(field_->fontMetrics().horizontalAdvance("-00.0000 deg") + 10);
  const int row = addRowLabel(info, grid);
  grid->addWidget(slider_, row, 1);
  grid->addWidget(field_, row, 2);
  grid->setColumnStretch(1, 1);
  connect(slider_, &QSlider::sliderReleased, this, [this] { dragged_ = false; });
  connect(slider_, &QSlider::valueChanged, this, [this](int position) {
    emit edited(valueAt(position), std::exchange(dragged_, slider_->isSliderDown()));
  });
}

void ValueSlider::setSpan(double low, double high) {
  step_ = roundStep((high - low) / perShownUnit_ / maxSteps);
  firstStep_ = std::round(low / perShownUnit_ / step_);
  if (info_.range.excludesLow && low <= info_.range.low) {
    firstStep_ += 1;
  }
  const QSignalBlocker quiet(slider_);
  slider_->setRange(0, static_cast<int>(std::round(high / perShownUnit_ / step_) - firstStep_));
}

double ValueSlider::valueAt(int position) const {
  if (position == slider_->maximum() && info_.range.allowsUnlimited) {
    return unlimited;
  }
  // Rounded in decimal, so that it equals the value that typing the same digits gives.
  const double shown = roundToDigits((firstStep_ + position) * step_, 12);
  return std::clamp(shown * perShownUnit_, info_.range.low, info_.range.high);
}

void ValueSlider::display(double value) {
  field_->setText(std::isinf(value) ? "inf" : toQt(formatQuantity(value / perShownUnit_ + 0.0, shownUnit_)));
  field_->setCursorPosition(0);
  if (!slider_->isSliderDown()) {
    const QSignalBlocker quiet(slider_);
    const double position = std::round(value / perShownUnit_ / step_) - firstStep_;
    slider_->setValue(static_cast<int>(std::clamp<double>(position, 0, slider_->maximum())));
  }
}

void ValueSlider::readField(const QString& text) {
  const QString label = toQt(info_.name);
  try {
    const double value = required(label, typedValue(label, text, siUnit_, info_.range));
    emit edited(value, false);
    emit typed(value);
  } catch (const InputError& error) {
    emit refused(error.what());
  }
}

}  // namespace twinbench
