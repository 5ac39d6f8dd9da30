#include "ui/panels/live/connection_form.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QTabWidget>

#include "ui/document/qt_text.h"
#include "ui/panels/live/fault_table.h"
#include "ui/panels/live/telemetry_form.h"
#include "ui/widgets/fields.h"
#include "ui/widgets/parameter_picker.h"
#include "ui/widgets/typed_values.h"

namespace twinbench {

ConnectionForm::ConnectionForm(ExperimentPtr experiment, LiveSetup::Role role, QWidget* parent)
    : QWidget(parent),
      experiment_(std::move(experiment)),
      rate_(experiment_->bundle.spec.simulation.referenceRate),
      faults_(new FaultTable(experiment_, this)) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  if (role == LiveSetup::Role::Plant) {
    QWidget* page = plantPage(false);
    page->layout()->setContentsMargins({});
    layout->addWidget(page);
    return;
  }
  auto* tabs = new QTabWidget(this);
  tabs->setObjectName("live.pages");
  telemetry_ = new TelemetryForm(experiment_->bundle, tabs);
  tabs->addTab(telemetry_, tr("Telemetry"));
  tabs->addTab(alarmPage(), tr("Alarms"));
  tabs->addTab(driftPage(), tr("Drift"));
  tabs->addTab(plantPage(true), tr("Stand-in Rig"));
  layout->addWidget(tabs);
}

QLineEdit* ConnectionForm::addNumber(QFormLayout* form, const QString& label, const char* key,
                                     const Range& range, double& value, const QString& help,
                                     std::string_view unit) {
  auto* field = new QLineEdit(shownValue(value, unit, unit));
  field->setObjectName(QString("live.") + key);
  field->setAccessibleName(label);
  field->setPlaceholderText(field->text());
  field->setFixedWidth(12 * fontMetrics().horizontalAdvance('0'));
  auto* row = new QHBoxLayout;
  row->addWidget(field);
  QLabel* note = quietLabel(help, this);
  note->setWordWrap(false);
  row->addWidget(note, 1);
  form->addRow(label, row);
  numbers_.push_back({field, unit, range, &value, value});
  return field;
}

QWidget* ConnectionForm::plantPage(bool isStandIn) {
  auto* page = new QWidget(this);
  auto* form = new QFormLayout(page);
  if (isStandIn) {
    form->addRow(
        plainLabel(tr("To try the shadow without hardware, start a stand-in rig from the Live panel. It "
                      "plays the experiment with these faults, and sends synthetic telemetry under "
                      "the default keys, in SI."),
                   page));
  }
  addNumber(form, tr("Rate"), "rate", liveRateRange, rate_,
            isStandIn ? tr("The stand-in rig's command rate")
                      : tr("The control rate; at most 1 kHz by the wall clock"),
            "Hz");
  if (!isStandIn) {
    addNumber(form, tr("Watchdog"), "timeout", timeoutRange, edited_.watchdog.timeout,
              tr("Simulated time without a command, until the safe state"));
    safeState_ = new QComboBox(page);
    safeState_->setObjectName("live.safeState");
    safeState_->addItems(
        {tr("Hold: stay in place; no torque in torque mode"), tr("Off: switch the drive off")});
    form->addRow(tr("Safe state"), safeState_);
  }
  form->addRow(faults_);
  return page;
}

QWidget* ConnectionForm::alarmPage() {
  auto* page = new QWidget(this);
  auto* form = new QFormLayout(page);
  ShadowTimes& times = edited_.times;
  addNumber(form, tr("Wait"), "wait", waitRange, times.wait,
            tr("How long to wait for messages that arrive out of order"));
  addNumber(form, tr("Persist"), "persist", persistRange, times.persist,
            tr("How long a residual must be beyond its band for an alarm"));
  addNumber(form, tr("Settle"), "settle", aheadRange, times.settle,
            tr("No alarm is raised for this long after the start, or after a gap"));
  addNumber(form, tr("Timeout"), "shadow_timeout", shadowTimeoutRange, times.timeout,
            tr("Being unable to watch for this long is an alarm, unless the rig is done"));
  addNumber(form, tr("Stop port"), "stop_port", atLeast(1).upTo(65'535).whole(), stopPort_,
            tr("The rig's UDP port for a stop message, once you arm the shadow"), "")
      ->setPlaceholderText(tr("the sender's"));
  follows_ = new QCheckBox(tr("The rig follows this experiment's &references"), page);
  follows_->setObjectName("live.follows");
  form->addRow(follows_);
  for (QLineEdit* field :
       {addNumber(form, tr("Look ahead"), "ahead", above(0).upTo(aheadRange.high), ahead_,
                  tr("The horizon for predicting overloads and workspace violations")),
        addNumber(form, tr("Plan start"), "plan_start", atLeast(-maxRunDuration).upTo(maxRunDuration),
                  edited_.planStart,
                  tr("The references' start after the first message, unless the rig sends plan_time"))}) {
    field->setEnabled(false);
    connect(follows_, &QCheckBox::toggled, field, &QWidget::setEnabled);
  }
  return page;
}

QWidget* ConnectionForm::driftPage() {
  auto* page = new QWidget(this);
  auto* form = new QFormLayout(page);
  refitted_ = new ParameterPicker(experiment_, page);
  connect(refitted_, &ParameterPicker::refused, this, &ConnectionForm::problemFound);
  addNumber(form, tr("Window"), "window", refitTimeRange, edited_.refit.window,
            tr("The ticked parameters are refitted on this much of the latest data"));
  addNumber(form, tr("Refit every"), "every", refitTimeRange, edited_.refit.every,
            tr("New values are proposed at the end, and never applied for you"));
  form->addRow(refitted_);
  return page;
}

void ConnectionForm::display(const Connection& connection) {
  for (const Number& number : numbers_) {
    *number.value = number.defaultValue;
  }
  edited_ = connection;
  rate_ = connection.rate.value_or(rate_);
  stopPort_ = connection.stopPort;
  if (connection.ahead > 0) {
    ahead_ = connection.ahead;
  }
  for (const Number& number : numbers_) {
    number.field->setText(*number.value == number.defaultValue
                              ? QString()
                              : shownValue(*number.value, number.unit, number.unit));
  }
  faults_->setFaults(connection.faults);
  if (safeState_ != nullptr) {
    safeState_->setCurrentIndex(static_cast<int>(connection.watchdog.state));
    return;
  }
  telemetry_->display(connection);
  follows_->setChecked(connection.ahead > 0);
  refitted_->setTicked(connection.refit.parameters);
}

Connection ConnectionForm::connection() const {
  for (const auto& [field, unit, range, value, defaultValue] : numbers_) {
    *value = field->isEnabled()
                 ? typedValue(field->accessibleName(), field->text(), unit, range).value_or(defaultValue)
                 : defaultValue;
  }
  Connection connection = edited_;
  const bool hasDefaultRate = rate_ == experiment_->bundle.spec.simulation.referenceRate;
  connection.rate = hasDefaultRate ? std::nullopt : std::optional(rate_);
  connection.faults = faults_->faults();
  if (safeState_ != nullptr) {
    connection.watchdog.state = static_cast<Watchdog::State>(safeState_->currentIndex());
    return connection;
  }
  telemetry_->fill(connection);
  connection.stopPort = static_cast<std::uint16_t>(stopPort_);
  connection.ahead = follows_->isChecked() ? ahead_ : 0.0;
  connection.refit.parameters = refitted_->hasTicks() ? refitted_->ticked() : std::vector<VariedParameter>();
  return connection;
}

}  // namespace twinbench
