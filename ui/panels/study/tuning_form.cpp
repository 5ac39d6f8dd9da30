// The goals of a tuning.

#include <QComboBox>
#include <QLineEdit>
#include <numbers>

#include "ui/document/document.h"
#include "ui/document/qt_text.h"
#include "ui/panels/study/study_form.h"
#include "ui/widgets/typed_values.h"

namespace twinbench {
namespace {

class TuningForm : public StudyForm {
 public:
  explicit TuningForm(const Experiment& experiment, const ExperimentBundle& bundle)
      : StudyForm(
            tr("Finds gains that meet these goals at every payload. Nothing changes until you apply them.")),
        joints_(addJoints(bundle)),
        overshoot_(addField(tr("Max. &overshoot"), "overshoot", tr("No limit; such as 1 %"), "1 %")),
        settling_(
            addField(tr("Max. 2 % se&ttling time"), "settling", tr("No slower than now; such as 300 ms"))),
        bandwidth_(addField(tr("Min. band&width"), "bandwidth", tr("No limit; such as 5 Hz"))),
        gainMargin_(addField(tr("Min. &gain margin"), "gainMargin", tr("No limit; a factor, such as 2"),
                             shownValue(TuningGoals().gainMargin, "", ""))),
        phaseMargin_(
            addField(tr("Min. &phase margin"), "phaseMargin", tr("No limit; such as 45 deg"), "35 deg")),
        delayMargin_(addField(tr("Min. &delay margin"), "delayMargin", tr("No limit; such as 2 ms"))),
        current_(addField(tr("Max. c&urrent"), "current", tr("The drive's own limit; such as 10 A"))),
        voltage_(addField(tr("Max. &voltage"), "voltage", tr("The drive's own limit; such as 24 V"))),
        payloads_(addField(tr("Added pa&yloads"), "payloads", tr("None; such as 0; 1; 2 kg"))),
        window_(new QComboBox) {
    window_->addItem(tr("The whole run"));
    for (const TimeWindow& window : experiment.windows) {
      window_->addItem(toQt(window.name), toQt(window.name));
    }
    window_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    addRow(tr("Time w&indow of the steps"), "window", window_);
    seed_ = addSeed();
  }

  void fill(StudyRequest& request) const override {
    request.goals = {
        .joints = jointsIn(joints_),
        .bandwidth = valueOf(bandwidth_, "Hz", above(0)),
        .overshoot = valueOf(overshoot_, "", atLeast(0).upTo(1)),
        .settling = valueOf(settling_, "s", above(0)),
        .gainMargin = valueOf(gainMargin_, "", atLeast(1)).value_or(1),
        .phaseMargin = valueOf(phaseMargin_, "rad", atLeast(0).upTo(std::numbers::pi)).value_or(0),
        .delayMargin = valueOf(delayMargin_, "s", atLeast(0)),
        .current = valueOf(current_, "A", above(0)),
        .voltage = valueOf(voltage_, "V", above(0)),
        .payloads = typedList(payloads_->accessibleName(), payloads_->text(), "kg", atLeast(0)),
        .window = window_->currentData().toString().toStdString()};
    request.setup.options.seed = seedIn(seed_);
  }

 private:
  // In the order of their rows.
  QListWidget* joints_;
  QLineEdit* overshoot_;
  QLineEdit* settling_;
  QLineEdit* bandwidth_;
  QLineEdit* gainMargin_;
  QLineEdit* phaseMargin_;
  QLineEdit* delayMargin_;
  QLineEdit* current_;
  QLineEdit* voltage_;
  QLineEdit* payloads_;
  QComboBox* window_;
  QLineEdit* seed_ = nullptr;
};

}  // namespace

StudyForm* tuningForm(const Document& document) {
  return new TuningForm(document.experiment()->resolved, document.experiment()->bundle);
}

}  // namespace twinbench
