#include "ui/panels/experiment/gain_dialog.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTreeWidget>

#include "app/workflow/experiment/edits.h"
#include "core/base/text.h"
#include "ui/document/document.h"
#include "ui/document/qt_text.h"
#include "ui/widgets/fields.h"

namespace twinbench {

GainDialog::GainDialog(Document& document, QWidget* parent)
    : QDialog(parent),
      document_(document),
      bandwidth_(new QLineEdit("2 Hz", this)),
      table_(new QTreeWidget(this)),
      warnings_(plainLabel({}, this)),
      error_(errorLabel(this)),
      buttons_(okAndCancel(this)) {
  setWindowTitle(tr("Suggest gains"));
  resize(820, 340);
  bandwidth_->setObjectName("bandwidth");
  bandwidth_->setMaximumWidth(16 * fontMetrics().averageCharWidth());
  table_->setObjectName("suggestion");
  table_->setHeaderLabels({tr("Joint"), tr("Inertia"), tr("Gains")});
  table_->setRootIsDecorated(false);
  table_->setSelectionMode(QAbstractItemView::NoSelection);
  table_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  warnings_->setForegroundRole(cautionRole);

  auto* layout = new QFormLayout(this);
  layout->addRow(tr("&Bandwidth"), bandwidth_);
  layout->addRow(quietLabel(tr("The closed-loop −3 dB bandwidth: each joint follows a small sine at this "
                               "frequency with 71% of its amplitude. Each joint's inertia is "
                               "taken in the initial pose, with the other joints held."),
                            this));
  for (QWidget* widget : std::initializer_list<QWidget*>{table_, warnings_, error_, buttons_}) {
    layout->addRow(widget);
  }
  connect(bandwidth_, &QLineEdit::textEdited, this, &GainDialog::suggest);
  connect(&document, &Document::experimentChanged, this, &QDialog::reject);
  suggest();
}

void GainDialog::suggest() {
  const OpenExperiment& experiment = *document_.experiment();
  suggestion_ = {};
  showError(error_, {});
  try {
    suggestion_ = suggestGains(experiment.resolved, parseQuantity(typedNumber(bandwidth_->text()), "Hz"));
  } catch (const Error& error) {
    showError(error_, tr("Bandwidth: %1").arg(error.what()));
  }
  table_->clear();
  for (const JointGains& joint : suggestion_.joints) {
    const GainsText text = describeGains(experiment.bundle, joint);
    table_->addTopLevelItem(new QTreeWidgetItem({toQt(joint.joint), toQt(text.inertia), toQt(text.gains)}));
  }
  showError(warnings_, toQt(join(suggestion_.warnings, "\n")));
  buttons_->button(QDialogButtonBox::Ok)->setEnabled(!suggestion_.joints.empty());
}

void GainDialog::accept() {
  disconnect(&document_, nullptr, this, nullptr);
  document_.edit(tr("Use the suggested gains"),
                 [this](ExperimentBundle& bundle) { applyGains(bundle, suggestion_); });
  QDialog::accept();
}

}  // namespace twinbench
