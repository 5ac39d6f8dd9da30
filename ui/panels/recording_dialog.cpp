#include "ui/panels/recording_dialog.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <cmath>

#include "app/workflow/edits.h"
#include "core/actuator/signals.h"
#include "core/analysis/lag.h"
#include "core/base/text.h"
#include "ui/document/document.h"
#include "ui/document/qt_text.h"
#include "ui/panels/fields.h"
#include "ui/panels/plot_lanes.h"

namespace twinbench {
namespace {

/// `fallback` if the field is empty. Throws InputError.
double numberIn(const QLineEdit* field, std::string_view siUnit, double fallback,
                const Range& range = anyNumber()) {
  return locateErrors(field->accessibleName().toStdString(), [&] {
    const bool blank = field->text().trimmed().isEmpty();
    return blank ? fallback : range.check(parseQuantity(typedNumber(field->text()), siUnit), siUnit);
  });
}

void showNumber(QLineEdit* field, double value, double blankAt) {
  field->setText(value == blankAt ? QString() : QString::number(value, 'g', QLocale::FloatingPointShortest));
}

}  // namespace

RecordingDialog::RecordingDialog(Document& document, std::string name,
                                 std::shared_ptr<const LoadedRecording> recording, QWidget* parent)
    : QDialog(parent),
      document_(document),
      experiment_(document.experiment()),
      joint_(document.joint()),
      name_(std::move(name)),
      recording_(std::move(recording)),
      synthetic_(new QCheckBox(tr("This recording is synthetic, and not from hardware"), this)),
      plot_(new SignalPlot(this)),
      warnings_(plainLabel({}, this)),
      error_(errorLabel(this)),
      buttons_(okAndCancel(this)),
      align_(buttons_->addButton(tr("&Align with the Run"), QDialogButtonBox::ResetRole)) {
  const JointSpec& joint = experiment_->bundle.spec.joints.at(joint_);
  const Motion motion = experiment_->bundle.motionOf(joint);
  const RecordingUse use = initialUse();
  setWindowTitle(tr("Channels of %1 for joint %2").arg(toQt(name_), toQt(joint.name)));
  resize(720, 620);

  auto* grid = new QGridLayout;
  grid->setColumnStretch(1, 1);
  const auto addHeadings = [&](const QStringList& headings) {
    const int row = grid->rowCount();
    for (int column = 0; column < headings.size(); ++column) {
      grid->addWidget(quietLabel(headings[column], this), row, column + 1);
    }
  };
  addHeadings({tr("Channel"), tr("Unit"), tr("Rate"), tr("Shift")});
  time_ = addRow(grid, "time", tr("Time"), tr("None: samples come at a fixed rate"));
  showChoice(time_, use.clock.time);
  time_.scale->setAccessibleName(tr("Rate"));
  time_.scale->setPlaceholderText("Hz");
  time_.offset->setAccessibleName(tr("Shift"));
  time_.offset->setPlaceholderText("0 s");
  showNumber(time_.scale, use.clock.rate.value_or(0), 0);
  showNumber(time_.offset, use.clock.shift, 0);
  addHeadings({{}, {}, tr("Scale"), tr("Offset")});
  for (const Quantity quantity : quantities) {
    Row& row = rows_[quantity];
    row = addRow(grid, toQt(nameOf(quantity)), axisLabel(nameOf(quantity), ""), tr("Not recorded"));
    row.scale->setPlaceholderText("1");
    row.offset->setPlaceholderText(toQt(formatQuantity(0, unitOf(quantity).on(motion))));
    showChoice(row, use.channels[quantity]);
  }
  synthetic_->setChecked(use.synthetic || recording_->recording.synthetic);
  synthetic_->setEnabled(!recording_->recording.synthetic);
  warnings_->setForegroundRole(cautionRole);
  align_->setObjectName("align");
  align_->setAutoDefault(false);
  align_->setToolTip(tr("Run the experiment first, to have something to align with"));
  connect(align_, &QPushButton::clicked, this, &RecordingDialog::align);

  auto* layout = new QVBoxLayout(this);
  layout->addLayout(grid);
  layout->addWidget(synthetic_);
  layout->addWidget(plot_, 1);
  layout->addWidget(warnings_);
  layout->addWidget(error_);
  layout->addWidget(buttons_);

  for (const QComboBox* chooser : findChildren<QComboBox*>()) {
    connect(chooser, &QComboBox::currentIndexChanged, this, &RecordingDialog::preview);
  }
  for (const QLineEdit* field : findChildren<QLineEdit*>()) {
    connect(field, &QLineEdit::textEdited, this, &RecordingDialog::preview);
  }
  preview();
}

RecordingDialog::Row RecordingDialog::addRow(QGridLayout* grid, const QString& name, const QString& label,
                                             const QString& none) {
  const Row row{new QComboBox(this), new QLineEdit(this), new QLineEdit(this), new QLineEdit(this)};
  row.channel->setObjectName(name);
  row.channel->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  row.channel->addItem(none);
  for (const RecordedChannel& channel : recording_->recording.channels) {
    row.channel->addItem(toQt(channel.name));
  }
  const int line = grid->rowCount();
  grid->addWidget(new QLabel(label, this), line, 0);
  grid->addWidget(row.channel, line, 1);
  int column = 2;
  for (const auto& [field, part] :
       {std::pair{row.unit, "unit"}, {row.scale, "scale"}, {row.offset, "offset"}}) {
    field->setObjectName(name + '.' + part);
    field->setAccessibleName(label + ' ' + part);
    field->setFixedWidth(15 * fontMetrics().averageCharWidth());
    grid->addWidget(field, line, column++);
  }
  const auto showFileUnit = [this, row](int index) {
    const QString unit = index > 0 ? toQt(recording_->recording.channels.at(index - 1).unit) : QString();
    row.unit->setPlaceholderText(unit.isEmpty() ? tr("SI") : unit);
  };
  connect(row.channel, &QComboBox::currentIndexChanged, this, showFileUnit);
  showFileUnit(0);
  return row;
}

void RecordingDialog::showChoice(const Row& row, const std::optional<ChannelChoice>& choice) {
  const std::vector<RecordedChannel>& channels = recording_->recording.channels;
  try {
    if (choice) {
      row.channel->setCurrentIndex(
          static_cast<int>(&findChannel(recording_->recording, choice->channel) - channels.data()) + 1);
      row.unit->setText(toQt(choice->unit));
      showNumber(row.scale, choice->scale, 1);
      showNumber(row.offset, choice->offset, 0);
    }
  } catch (const InputError&) {
    row.channel->setCurrentIndex(0);  // Two columns share the name, so the user has to pick.
  }
}

/// What the joint has now, if it is this recording; otherwise guesses.
RecordingUse RecordingDialog::initialUse() const {
  const ExperimentBundle& bundle = experiment_->bundle;
  const JointSpec& joint = bundle.spec.joints.at(joint_);
  RecordingUse use{.file = name_};
  if (joint.measured && bundle.recordings.at(joint.measured->file)->file.hash() == recording_->file.hash()) {
    use = *joint.measured;
  } else {
    for (const Quantity quantity : quantities) {
      if (const auto guess = guessChannel(recording_->recording, quantity, bundle.motionOf(joint))) {
        use.channels[quantity] = ChannelChoice{.channel = *guess};
      }
    }
  }
  const RecordedChannel* time = detectTimeChannel(recording_->recording);
  if (time != nullptr && !use.clock.time && !use.clock.rate) {
    use.clock.time = ChannelChoice{.channel = time->name};
  }
  return use;
}

RecordingUse RecordingDialog::chosenUse() const {
  const auto choiceIn = [this](const Row& row) -> std::optional<ChannelChoice> {
    if (row.channel->currentIndex() == 0) {
      return std::nullopt;
    }
    const RecordedChannel& channel = recording_->recording.channels.at(row.channel->currentIndex() - 1);
    return ChannelChoice{channel.heading.empty() ? channel.name : channel.heading,
                         row.unit->text().trimmed().toStdString()};
  };
  RecordingUse use = initialUse();
  const std::optional<ChannelChoice> timeBefore = use.clock.time;
  use.synthetic = synthetic_->isEnabled() && synthetic_->isChecked();
  use.clock = {.time = choiceIn(time_),
               .shift = numberIn(time_.offset, "s", 0, atLeast(-longestRun).upTo(longestRun))};
  if (use.clock.time) {
    use.clock.time->scale = timeBefore ? timeBefore->scale : 1.0;
  } else if (use.clock.rate = numberIn(time_.scale, "Hz", 0, above(0)); use.clock.rate == 0) {
    throw InputError("Choose the time channel, or give the rate.");
  }
  const Motion motion = experiment_->bundle.motionOf(experiment_->bundle.spec.joints.at(joint_));
  for (const Quantity quantity : quantities) {
    std::optional<ChannelChoice>& choice = use.channels[quantity];
    choice = choiceIn(rows_[quantity]);
    if (choice) {
      choice->scale = numberIn(rows_[quantity].scale, "", 1);
      choice->offset = numberIn(rows_[quantity].offset, unitOf(quantity).on(motion), 0);
    }
  }
  if (use.channels.values == decltype(use.channels.values){}) {
    throw InputError("Choose at least one channel to score.");
  }
  return use;
}

void RecordingDialog::apply(ExperimentBundle& bundle) const {
  setMeasured(bundle, joint_, chosenUse(), recording_);
}

void RecordingDialog::preview() {
  time_.scale->setEnabled(time_.channel->currentIndex() == 0);
  std::vector<Lane> lanes;
  QString error;
  QString warnings;
  try {
    ExperimentBundle bundle = experiment_->bundle;
    apply(bundle);
    const ExperimentPtr changed = OpenExperiment::of(std::move(bundle));
    double end = changed->resolved.end;
    for (const Quantity quantity : quantities) {
      if (const Series& recorded = changed->resolved.joints[joint_].measured.series[quantity];
          !recorded.empty()) {
        lanes.push_back(
            signalLane(changed, joint_, jointChannels.at(static_cast<std::size_t>(quantity)), runs_));
        end = std::max(end, recorded.time.back());
      }
    }
    plot_->setSpan(changed->resolved.start, end);
    warnings = toQt(join(changed->resolved.warnings, "\n"));
  } catch (const InputError& failure) {
    error = failure.what();
  }
  plot_->setLanes(std::move(lanes));
  showError(warnings_, warnings);
  showError(error_, error);
  buttons_->button(QDialogButtonBox::Ok)->setEnabled(error.isEmpty());
  align_->setEnabled(error.isEmpty() && !runs_.empty());
}

void RecordingDialog::showRun(const ShownRun& run) {
  runs_ = {run};
  align_->setText(tr("&Align with %1").arg(run.name().replace('&', "&&")));
  align_->setToolTip(
      tr("Set the shift by cross-covariance of the first chosen channel. This also hides any "
         "delay that the twin lacks."));
  preview();
}

void RecordingDialog::align() {
  try {
    ExperimentBundle bundle = experiment_->bundle;
    apply(bundle);
    const ExperimentPtr changed = OpenExperiment::of(std::move(bundle));
    const JointSetup& joint = changed->resolved.joints[joint_];
    const Trace& trace = *runs_.front().trace;
    for (const Quantity quantity : quantities) {
      const Channel* simulated = trace.find(channelName(joint.name, nameOf(quantity)));
      if (const Series& recorded = joint.measured.series[quantity];
          simulated != nullptr && !recorded.empty()) {
        const LagEstimate estimate = estimateLag({trace.time(), simulated->values}, recorded);
        constexpr double perSecond = 1e6;  // Digits below 1 µs are noise.
        showNumber(time_.offset, std::round((joint.measured.shift - estimate.lag) * perSecond) / perSecond,
                   0);
        preview();
        Warnings warnings = estimate.warnings;
        addUnique(warnings, changed->resolved.warnings);
        showError(warnings_, toQt(join(warnings, "\n")));
        return;
      }
    }
    throw InputError("the run has none of the chosen channels");
  } catch (const InputError& failure) {
    showError(error_, tr("Cannot align: %1.").arg(failure.what()));
  }
}

void RecordingDialog::accept() {
  try {
    if (document_.experiment() != experiment_) {
      throw InputError("Another experiment has been opened since. Cancel, and open the recording again.");
    }
    document_.edit(tr("Choose the recording"), [this](ExperimentBundle& bundle) { apply(bundle); });
    QDialog::accept();
  } catch (const InputError& failure) {
    showError(error_, failure.what());
  }
}

}  // namespace twinbench
