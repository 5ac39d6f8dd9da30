#include "ui/panels/live/telemetry_form.h"

#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QStackedWidget>

#include "app/live/telemetry_map.h"
#include "ui/document/qt_text.h"
#include "ui/figures/plot_lanes.h"
#include "ui/widgets/fields.h"
#include "ui/widgets/typed_values.h"

namespace twinbench {
namespace {

enum Column { LabelColumn, KeyColumn, UnitColumn, ScaleColumn, OffsetColumn, BandColumn, UnwrapColumn };

/// Each grid has the same widths, so that they line up.
QGridLayout* makeGrid(QWidget* parent) {
  auto* grid = new QGridLayout(parent);
  const int letter = parent->fontMetrics().horizontalAdvance('0');
  grid->setContentsMargins({});
  grid->setVerticalSpacing(3);
  grid->setColumnStretch(KeyColumn, 1);
  grid->setColumnMinimumWidth(LabelColumn, 16 * letter);
  grid->setColumnMinimumWidth(UnwrapColumn, 10 * letter);
  for (const int column : {UnitColumn, ScaleColumn, OffsetColumn, BandColumn}) {
    grid->setColumnMinimumWidth(column, 10 * letter);
  }
  return grid;
}

/// Into the grid's last row.
QLineEdit* addField(QGridLayout* grid, Column column, const QString& name, const QString& label,
                    const QString& ifBlank) {
  auto* field = new QLineEdit;
  field->setObjectName(name);
  field->setAccessibleName(label);
  field->setPlaceholderText(ifBlank);
  field->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  grid->addWidget(field, grid->rowCount() - 1, column);
  return field;
}

void showNumber(QLineEdit* field, double value, double blankAt, std::string_view unit = "") {
  if (field != nullptr) {
    field->setText(value == blankAt ? QString()
                                    : (QString::number(value, 'g', QLocale::FloatingPointShortest) + ' ' +
                                       toQt(displayUnit(unit)))
                                          .trimmed());
    field->setCursorPosition(0);
  }
}

std::optional<double> numberIn(const QLineEdit* field, std::string_view siUnit, const Range& range) {
  return field == nullptr ? std::nullopt : typedValue(field->accessibleName(), field->text(), siUnit, range);
}

}  // namespace

void TelemetryForm::Row::display(const std::optional<ChannelChoice>& choice) {
  const ChannelChoice shown = choice.value_or(ChannelChoice());
  if (key != nullptr) {
    key->setText(toQt(shown.channel));
    unit->setText(toQt(shown.unit));
  }
  showNumber(scale, shown.scale, 1);
  showNumber(offset, shown.offset, 0, siUnit);
  if (unwrap != nullptr) {
    unwrap->setChecked(shown.unwrap.value_or(true));
  }
  isUnwrapStated = shown.unwrap.value_or(false);
  turn = shown.turn;
}

std::optional<ChannelChoice> TelemetryForm::Row::choice() const {
  if (key == nullptr) {
    return std::nullopt;
  }
  const bool unwraps = unwrap == nullptr || unwrap->isChecked();
  ChannelChoice chosen{key->text().trimmed().toStdString(),
                       unit->text().trimmed().toStdString(),
                       numberIn(scale, "", offset != nullptr ? anyNumber() : above(0)).value_or(1),
                       numberIn(offset, siUnit, anyNumber()).value_or(0),
                       isUnwrapStated || !unwraps ? std::optional(unwraps) : std::nullopt,
                       unwraps ? turn : 0.0};
  if (chosen == ChannelChoice()) {
    return std::nullopt;
  }
  if (!chosen.unit.empty()) {
    locateErrors(unit->accessibleName().toStdString(), [&] { return conversionFactor(chosen.unit, siUnit); });
  }
  if (chosen.channel.empty()) {
    chosen.channel = defaultKey.toStdString();
  }
  return chosen;
}

TelemetryForm::TelemetryForm(const ExperimentBundle& bundle, QWidget* parent) : QWidget(parent) {
  auto* top = new QWidget(this);
  QGridLayout* grid = makeGrid(top);
  int column = KeyColumn;
  for (const QString& heading : {tr("Key in the JSON"), tr("Unit"), tr("Scale"), tr("Offset"), tr("Band")}) {
    grid->addWidget(quietLabel(heading, top), 0, column++);
  }
  time_ = addRow(grid, "time", tr("Time"), "s");
  time_.defaultKey = "time";
  time_.key->setPlaceholderText(tr("detected"));
  time_.unit->setPlaceholderText(tr("detected"));

  auto* chooser = new QComboBox(top);
  auto* copy = new QPushButton(tr("Give All Joints These Limits"), top);
  auto* pages = new QStackedWidget(this);
  for (const JointTelemetry& joint : telemetryOf({}, bundle)) {
    chooser->addItem(toQt(joint.name));
    pages->addWidget(addJoint(bundle, joint, bundle.motionOf(bundle.spec.joints[joints_.size()])));
  }
  chooser->setObjectName("live.joint");
  chooser->setAccessibleName(tr("Joint"));
  copy->setObjectName("live.copyLimits");
  copy->setAutoDefault(false);
  copy->setToolTip(tr("Copies this joint's bands and overload to each joint that moves in the same way."));
  copy->setVisible(joints_.size() > 1);
  const int line = grid->rowCount();
  grid->addWidget(new QLabel(tr("Joint"), top), line, LabelColumn);
  grid->addWidget(chooser, line, KeyColumn);
  grid->addWidget(copy, line, ScaleColumn, 1, 3);
  connect(chooser, &QComboBox::currentIndexChanged, pages, &QStackedWidget::setCurrentIndex);
  connect(copy, &QPushButton::clicked, this, [this, chooser] { copyLimits(chooser->currentIndex()); });

  auto* layout = new QVBoxLayout(this);
  layout->setSpacing(3);
  layout->addWidget(top);
  layout->addWidget(pages);
  layout->addStretch();
}

TelemetryForm::Row TelemetryForm::addRow(QGridLayout* grid, const QString& name, const QString& label,
                                         std::string_view siUnit) {
  grid->addWidget(new QLabel(label), grid->rowCount(), LabelColumn);
  return {
      .siUnit = std::string(siUnit),
      .key = addField(grid, KeyColumn, name + ".key", tr("%1, key").arg(name), {}),
      .unit = addField(grid, UnitColumn, name + ".unit", tr("%1, unit").arg(name), toQt(displayUnit(siUnit))),
      .scale = addField(grid, ScaleColumn, name + ".scale", tr("%1, scale").arg(name), "1")};
}

QWidget* TelemetryForm::addJoint(const ExperimentBundle& bundle, const JointTelemetry& defaults,
                                 Motion motion) {
  auto* page = new QWidget(this);
  QGridLayout* grid = makeGrid(page);
  Joint& joint = joints_.emplace_back(Joint{defaults.name});
  for (const Signal signal : allSignals) {
    if (!hasSignal(bundle, defaults.name, signal)) {
      continue;
    }
    const std::string_view unit = unitOf(signal).on(motion);
    const QString name = toQt(defaults.name) + '.' + toQt(nameOf(signal));
    Row& row = joint.rows[signal] = addRow(grid, name, channelLabel(nameOf(signal), unit), unit);
    row.defaultKey = toQt(defaults.name) + '/' + toQt(nameOf(signal));
    row.key->setPlaceholderText(row.defaultKey);
    row.key->setToolTip(tr("A blank row also finds the channel as the experiment's recordings have it."));
    row.offset = addField(grid, OffsetColumn, name + ".offset", tr("%1, offset").arg(name), "0");
    if (std::ranges::count(measuredSignals, signal) > 0) {
      const double tolerance = defaults.bands[signal];
      row.band = addField(grid, BandColumn, name + ".band", tr("%1, band").arg(name),
                          tolerance > 0 ? toQt(formatQuantity(tolerance, unit, 3)) : tr("none"));
      row.band->setToolTip(tr("An alarm is raised when the twin and the rig stay further apart than this."));
    }
    if (unit == "rad") {
      row.unwrap = new QCheckBox(tr("Unwrap"));
      row.unwrap->setChecked(true);
      row.unwrap->setObjectName(name + ".unwrap");
      grid->addWidget(row.unwrap, grid->rowCount() - 1, UnwrapColumn);
    }
  }
  grid->addWidget(new QLabel(tr("Overload")), grid->rowCount(), LabelColumn);
  grid->addWidget(quietLabel(tr("Maximum load, checked by the look-ahead"), page), grid->rowCount() - 1,
                  KeyColumn, 1, 4);
  joint.overload = addField(grid, BandColumn, toQt(defaults.name) + ".overload",
                            tr("%1, overload").arg(toQt(defaults.name)), tr("none"));
  grid->setRowStretch(grid->rowCount(), 1);
  return page;
}

void TelemetryForm::copyLimits(std::size_t from) {
  const Joint& source = joints_.at(from);
  for (Joint& joint : joints_) {
    if (joint.rows[Signal::Position].siUnit != source.rows[Signal::Position].siUnit) {
      continue;
    }
    joint.overload->setText(source.overload->text());
    for (const Signal signal : measuredSignals) {
      if (joint.rows[signal].band != nullptr && source.rows[signal].band != nullptr) {
        joint.rows[signal].band->setText(source.rows[signal].band->text());
      }
    }
  }
}

void TelemetryForm::display(Connection connection) {
  time_.display(connection.time);
  for (Joint& joint : joints_) {
    const JointTelemetry& telemetry = connection.joint(joint.name);
    for (const Signal signal : allSignals) {
      Row& row = joint.rows[signal];
      row.display(telemetry.channels[signal]);
      showNumber(row.band, telemetry.bands[signal], 0, row.siUnit);
    }
    showNumber(joint.overload, telemetry.overload, unlimited, joint.rows[Signal::Torque].siUnit);
  }
}

void TelemetryForm::fill(Connection& connection) const {
  connection.time = time_.choice();
  connection.joints.clear();
  for (const Joint& joint : joints_) {
    JointTelemetry& telemetry = connection.joint(joint.name);
    for (const Signal signal : allSignals) {
      const Row& row = joint.rows[signal];
      telemetry.channels[signal] = row.choice();
      telemetry.bands[signal] = numberIn(row.band, row.siUnit, above(0)).value_or(0);
    }
    telemetry.overload = numberIn(joint.overload, joint.rows[Signal::Torque].siUnit, above(0).orUnlimited())
                             .value_or(unlimited);
  }
}

}  // namespace twinbench
