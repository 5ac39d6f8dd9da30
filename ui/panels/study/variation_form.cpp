// The setup of the studies that vary parameters and watch outputs.

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>

#include "core/base/text.h"
#include "core/study/outputs.h"
#include "ui/document/document.h"
#include "ui/document/qt_text.h"
#include "ui/panels/study/study_form.h"
#include "ui/widgets/fields.h"
#include "ui/widgets/parameter_picker.h"

namespace twinbench {
namespace {

constexpr double defaultSpread = 0.1;  // A range starts as ±10 % of the value (assumed).
constexpr Range samplesRange = atLeast(1).upTo(1e9).whole();

struct MethodText {
  const char* label;
  const char* help;
};

const MethodText& textOf(const std::string& method) {
  static const std::map<std::string, MethodText> texts{
      {"local",
       {"Local",
        "Normalised sensitivity: the output's change in per cent for a 1 % change in each parameter, at its "
        "present value."}},
      {"morris",
       {"Morris screening",
        "Ranks many parameters over their whole ranges, with few runs. A sample is a trajectory, with a run "
        "for each parameter and one more."}},
      {"sobol",
       {"Sobol indices",
        "The fraction of the output's variance due to each parameter: first-order and total. A sample takes "
        "a run for each parameter and two more."}},
      {"uniform", {"Uniform", "Each parameter is drawn independently and uniformly from its range."}},
      {"normal", {"Normal", "Each parameter is normally distributed, with 95 % of its draws in its range."}},
      {"identified",
       {"As identified",
        "Draws the identified parameters from their covariance, with its correlations. Nothing needs a "
        "tick."}},
      {"quasi-random", {"Quasi-random", "Fills the ranges evenly, for any number of parameters."}},
      {"grid", {"Grid", "Gives each parameter as many levels as the samples allow."}}};
  return texts.at(method);
}

QString purposeOf(StudyKind kind) {
  switch (kind) {
    case StudyKind::Sensitivity:
      return StudyForm::tr("Tick the parameters, to see which of them matter most to one output.");
    case StudyKind::Uncertainty:
      return StudyForm::tr(
          "Tick the parameters that are uncertain, and give their tolerances as ranges, to see how far the "
          "prediction may be off.");
    default:
      return StudyForm::tr(
          "Tick the parameters to sweep over their ranges. A sweep that is cancelled resumes when it is "
          "started again.");
  }
}

class VariationForm : public StudyForm {
 public:
  VariationForm(const ExperimentPtr& experiment, StudyKind kind)
      : StudyForm(purposeOf(kind)),
        parameters_(new ParameterPicker(
            experiment, this, kind == StudyKind::Sweep ? std::nullopt : std::optional(defaultSpread))),
        defaults_{kind, {.fit = {experiment->bundle}}, outputsOf(experiment->resolved)},
        method_(new QComboBox),
        help_(quietLabel({}, this)) {
    addBeside(parameters_);
    for (const std::string_view method : methodsOf(kind)) {
      method_->addItem(tr(textOf(std::string(method)).label), toQt(method));
    }
    addRow(tr("&Method"), "method", method_);
    help_->setAlignment(Qt::AlignTop);
    help_->setMinimumHeight(3 * fontMetrics().lineSpacing());
    rows_->addRow(QString(), help_);
    samples_ = addField(tr("Sam&ples"), "samples", {});
    seed_ = addSeed();
    addOutputs(defaults_.outputs, kind != StudyKind::Sensitivity);
    connect(parameters_, &ParameterPicker::refused, this, &StudyForm::problemFound);
    connect(method_, &QComboBox::currentIndexChanged, this, &VariationForm::showMethod);
    showMethod();
  }

  void fill(StudyRequest& request) const override {
    request.method = method();
    if (parameters_->isEnabled()) {
      request.setup.parameters = parameters_->ticked();
    }
    if (samples_->isEnabled()) {
      request.samples = static_cast<std::size_t>(valueOf(samples_, "", samplesRange).value_or(0));
      request.setup.options.seed = seedIn(seed_);
    }
    request.outputs = outputs_ != nullptr ? tickedIn(outputs_) : std::vector<std::string>();
    if (const QString typed = output_->currentText().trimmed(); !typed.isEmpty()) {
      addUnique(request.outputs, {typed.toStdString()});
    }
    if (request.outputs.empty()) {
      throw InputError("Choose at least one output.");
    }
  }

 private:
  [[nodiscard]] std::string method() const { return method_->currentData().toString().toStdString(); }

  void addOutputs(const std::vector<std::string>& names, bool several) {
    output_ = new QComboBox;
    output_->setEditable(true);
    output_->setInsertPolicy(QComboBox::NoInsert);
    output_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    output_->lineEdit()->setPlaceholderText("METRIC[:SUBJECT][@WINDOW]");
    outputs_ = several ? new QListWidget : nullptr;
    for (const std::string& name : names) {
      output_->addItem(toQt(name));
      if (several) {
        addChoice(outputs_, toQt(name), outputs_->count() == 0);
      }
    }
    if (several) {
      output_->setCurrentIndex(-1);
      addRow(tr("&Outputs"), "outputs", outputs_);
    }
    addRow(several ? tr("A&nother output") : tr("&Output"), "output", output_);
  }

  void showMethod() {
    help_->setText(tr(textOf(method()).help));
    parameters_->setEnabled(method() != "identified");
    samples_->setEnabled(method() != "local");
    seed_->setEnabled(samples_->isEnabled());
    defaults_.method = method();
    samples_->setPlaceholderText(samples_->isEnabled() ? QString::number(withDefaults(defaults_).samples)
                                                       : "");
  }

  ParameterPicker* parameters_;
  StudyRequest defaults_;  ///< With every output that is offered.
  QComboBox* method_;
  QLabel* help_;
  QLineEdit* samples_ = nullptr;
  QLineEdit* seed_ = nullptr;
  QListWidget* outputs_ = nullptr;  ///< Null if the study takes only one.
  QComboBox* output_ = nullptr;
};

}  // namespace

StudyForm* variationForm(const Document& document, StudyKind kind) {
  return new VariationForm(document.experiment(), kind);
}

}  // namespace twinbench
