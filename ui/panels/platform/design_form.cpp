#include "ui/panels/platform/design_form.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <numbers>

#include "ui/document/qt_text.h"
#include "ui/widgets/typed_values.h"
#include "ui/widgets/value_slider.h"

namespace twinbench {

DesignForm::DesignForm(PlatformDraft& draft, QWidget* parent)
    : QWidget(parent), draft_(draft), grid_(new QGridLayout(this)) {
  grid_->setContentsMargins(0, 0, 4, 0);
  grid_->setVerticalSpacing(3);
  std::string_view group;
  for (const DesignField& field : designFields()) {
    if (std::exchange(group, field.group) != field.group) {
      addHeading(toQt(group), grid_);
    }
    std::visit([&](auto member) { addRow(field.info, member); }, field.member);
  }
  grid_->setRowStretch(grid_->rowCount(), 1);
  connect(&draft, &PlatformDraft::designChanged, this, &DesignForm::display);
  fitSliders();
}

template <class Value>
void DesignForm::submit(Value PlatformDesign::*member, const Value& value, bool continues) {
  PlatformDesign values = draft_.values();
  values.*member = value;
  draft_.edit(values, continues);
}

void DesignForm::addRow(const FieldInfo& info, double PlatformDesign::*member) {
  auto* row = new ValueSlider(info, grid_);
  const auto fit = [=, this] {
    const double value = draft_.values().*member;
    const bool isAngle = info.unit.on(Motion::Rotary) == "rad";
    const double unset = info.unit.on(Motion::Rotary) == "m" ? draft_.values().legLength / 5 : info.typical;
    const double high = value > 1e-9 ? 2 * value : unset;
    row->setSpan(info.range.low, std::min(info.range.high, isAngle ? std::numbers::pi / 2 : high));
  };
  fits_.emplace_back(fit);
  displays_.emplace_back([=, this] { row->display(draft_.values().*member); });
  connect(row, &ValueSlider::refused, this, &DesignForm::refuse);
  connect(row, &ValueSlider::edited, this,
          [=, this](double value, bool continues) { submit(member, value, continues); });
  connect(row, &ValueSlider::typed, this, [=](double value) {
    fit();
    row->display(value);
  });
}

void DesignForm::addRow(const FieldInfo& info, bool PlatformDesign::*member) {
  auto* box = new QCheckBox(this);
  box->setObjectName(toQt(info.name));
  box->setAccessibleName(toQt(info.label));
  box->setToolTip(plainToolTip(toQt(info.help)));
  grid_->addWidget(box, addRowLabel(info, grid_), 1, Qt::AlignLeft);
  displays_.emplace_back([=, this] { box->setChecked(draft_.values().*member); });
  connect(box, &QCheckBox::clicked, this, [=, this](bool on) { submit(member, on); });
}

void DesignForm::addRow(const FieldInfo& info, Vector3 PlatformDesign::*member) {
  const QString name = toQt(info.name);
  const std::string_view unit = info.unit.on(Motion::Rotary);
  QLineEdit* field = editedField(info, this, [=, this](const QString& text) {
    try {
      const std::vector<double> values = typedList(name, text, unit, info.range);
      if (values.size() != 3) {
        throw InputError(name.toStdString() + ": must be three numbers, for x, y and z");
      }
      submit(member, Vector3::from(values.data()));
    } catch (const InputError& error) {
      refuse(error.what());
    }
  });
  grid_->addWidget(field, addRowLabel(info, grid_), 1, 1, 2);
  displays_.emplace_back([=, this] { field->setText(shownVector(draft_.values().*member, unit, unit)); });
}

void DesignForm::refuse(const QString& reason) {
  const QScopedValueRollback refusing(refusing_, true);
  draft_.refuse(reason);
}

void DesignForm::fitSliders() {
  for (const auto& fit : fits_) {
    fit();
  }
  display();
}

void DesignForm::display() {
  if (refusing_) {
    return;
  }
  for (const auto& show : displays_) {
    show();
  }
}

}  // namespace twinbench
