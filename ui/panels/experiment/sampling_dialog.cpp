#include "ui/panels/experiment/sampling_dialog.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

#include "core/base/text.h"
#include "core/simulation/channels.h"
#include "core/simulation/recorder.h"
#include "ui/document/document.h"
#include "ui/document/qt_text.h"
#include "ui/widgets/fields.h"

namespace twinbench {

SamplingDialog::SamplingDialog(Document& document, QWidget* parent)
    : QDialog(parent),
      document_(document),
      step_(new QLineEdit(this)),
      rate_(new QLineEdit(this)),
      channels_(new QListWidget(this)),
      size_(quietLabel({}, this)),
      error_(errorLabel(this)),
      buttons_(okAndCancel(this)) {
  setWindowTitle(tr("Step and recording"));
  resize(420, 560);
  step_->setObjectName("step");
  step_->setText(toQt(formatQuantity(1e3 * document.experiment()->bundle.spec.simulation.step, "ms", 12)));
  step_->setToolTip(tr("Up to 2 ms. A longer step is quicker; Study ▸ Numerical Check says what it costs."));
  const double rate = document.experiment()->bundle.spec.simulation.recordRate;
  rate_->setObjectName("recordRate");
  rate_->setPlaceholderText(tr("Every tick"));
  rate_->setText(rate == unlimited ? QString() : toQt(formatQuantity(rate, "Hz", 15)));
  channels_->setObjectName("channels");
  size_->setObjectName("size");
  listChannels();

  auto* layout = new QFormLayout(this);
  layout->addRow(tr("Longest physics &step"), step_);
  layout->addRow(tr("Recording &rate"), rate_);
  for (QWidget* widget : std::initializer_list<QWidget*>{channels_, size_, error_, buttons_}) {
    layout->addRow(widget);
  }
  connect(step_, &QLineEdit::textEdited, this, &SamplingDialog::showSize);
  connect(rate_, &QLineEdit::textEdited, this, &SamplingDialog::showSize);
  connect(channels_, &QListWidget::itemChanged, this, &SamplingDialog::showSize);
  connect(&document, &Document::experimentOpened, this, &QDialog::reject);
  showSize();
}

/// A row for each short name, and for each whole name that the experiment has chosen by itself.
void SamplingDialog::listChannels() {
  const Experiment& experiment = document_.experiment()->resolved;
  std::vector<std::string> names;
  for (const RunChannel& channel : availableChannels(experiment)) {
    addUnique(names, {channel.shortName()});
  }
  addUnique(names, experiment.channels);
  for (const std::string& name : names) {
    const bool chosen = experiment.channels.empty() ||
                        std::count(experiment.channels.begin(), experiment.channels.end(), name) > 0;
    (new QListWidgetItem(toQt(name), channels_))->setCheckState(chosen ? Qt::Checked : Qt::Unchecked);
  }
}

void SamplingDialog::apply(ExperimentBundle& bundle) const {
  SimulationSpec& simulation = bundle.spec.simulation;
  simulation.step = locateErrors(
      "Step", [&] { return stepRange.check(parseQuantity(typedNumber(step_->text()), "s"), "s"); });
  simulation.recordRate = rate_->text().trimmed().isEmpty() ? unlimited : locateErrors("Rate", [&] {
    return recordRateRange.check(parseQuantity(typedNumber(rate_->text()), "Hz"), "Hz");
  });
  simulation.channels.clear();
  for (int row = 0; row < channels_->count(); ++row) {
    if (channels_->item(row)->checkState() == Qt::Checked) {
      simulation.channels.push_back(channels_->item(row)->text().toStdString());
    }
  }
  if (simulation.channels.empty()) {
    throw InputError("Tick at least one channel.");
  }
  if (std::cmp_equal(simulation.channels.size(), channels_->count())) {
    simulation.channels.clear();
  }
}

void SamplingDialog::showSize() {
  QString error;
  size_->clear();
  try {
    ExperimentBundle bundle = document_.experiment()->bundle;
    apply(bundle);
    const Experiment experiment = resolve(bundle);
    const auto channels = static_cast<qint64>(recordedChannels(experiment).size());
    const qint64 samples = Recorder(Clock::of(experiment), experiment.recordRate).totalSamples();
    size_->setText(
        tr("Steps of %4. %L1 samples of %2: %3 before compression. Scores do not depend on what is recorded.")
            .arg(samples)
            .arg(channels == 1 ? tr("1 channel") : tr("%1 channels").arg(channels))
            .arg(locale().formattedDataSize(samples * (channels + 1) * 8, 1, QLocale::DataSizeSIFormat))
            .arg(toQt(formatQuantity(1e3 * Clock::of(experiment).step(), "ms", 3))));
  } catch (const InputError& failure) {
    error = failure.what();
  }
  showError(error_, error);
  buttons_->button(QDialogButtonBox::Ok)->setEnabled(error.isEmpty());
}

void SamplingDialog::accept() {
  document_.edit(tr("Change the step or the recording"), [this](ExperimentBundle& bundle) { apply(bundle); });
  QDialog::accept();
}

}  // namespace twinbench
