#include "ui/panels/study/study_form.h"

#include <QFormLayout>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>

#include "ui/document/qt_text.h"
#include "ui/widgets/fields.h"
#include "ui/widgets/typed_values.h"

namespace twinbench {

StudyForm::StudyForm(const QString& purpose) : rows_(new QFormLayout) {
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins(0, 0, 0, 0);
  grid->addWidget(plainLabel(purpose, this), 0, 0, 1, 2);
  grid->setSpacing(12);
  rows_->setSpacing(6);
  grid->addLayout(rows_, 1, 1);
  grid->setRowStretch(1, 1);
  grid->setColumnStretch(1, 1);
}

void StudyForm::addBeside(QWidget* widget) {
  auto* grid = static_cast<QGridLayout*>(layout());
  grid->addWidget(widget, 1, 0);
  grid->setColumnStretch(0, 2);
  setFocusProxy(widget);
}

void StudyForm::addRow(const QString& label, const char* key, QWidget* field) {
  field->setObjectName(QString("study.") + key);
  field->setAccessibleName(QString(label).remove('&'));
  rows_->addRow(label, field);
  if (focusProxy() == nullptr) {
    setFocusProxy(field);
  }
}

QLineEdit* StudyForm::addField(const QString& label, const char* key, const QString& ifBlank,
                               const QString& text) {
  auto* field = new QLineEdit(text);
  field->setPlaceholderText(ifBlank);
  addRow(label, key, field);
  return field;
}

QListWidget* StudyForm::addJoints(const ExperimentBundle& bundle) {
  auto* list = new QListWidget(this);
  for (const JointSpec& joint : bundle.spec.joints) {
    addChoice(list, toQt(joint.name), true);
  }
  list->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  list->setFixedHeight(std::min(list->count(), 7) * list->sizeHintForRow(0) + 8);
  if (list->count() > 1) {
    addRow(tr("&Joints"), "joints", list);
  } else {
    list->hide();
  }
  return list;
}

QLineEdit* StudyForm::addSeed() {
  QLineEdit* field = addField(tr("S&eed"), "seed", "0");
  field->setToolTip(tr("The same seed gives the same result."));
  return field;
}

void StudyForm::addChoice(QListWidget* list, const QString& text, bool ticked) {
  (new QListWidgetItem(text, list))->setCheckState(ticked ? Qt::Checked : Qt::Unchecked);
}

std::vector<std::string> StudyForm::tickedIn(const QListWidget* list) {
  std::vector<std::string> ticked;
  for (int row = 0; row < list->count(); ++row) {
    if (list->item(row)->checkState() == Qt::Checked) {
      ticked.push_back(list->item(row)->text().toStdString());
    }
  }
  return ticked;
}

std::vector<std::string> StudyForm::jointsIn(const QListWidget* list) {
  const std::vector<std::string> joints = tickedIn(list);
  if (joints.empty()) {
    throw InputError("Tick at least one joint.");
  }
  return std::ssize(joints) == list->count() ? std::vector<std::string>() : joints;
}

std::optional<double> StudyForm::valueOf(const QLineEdit* field, std::string_view siUnit,
                                         const Range& range) {
  return typedValue(field->accessibleName(), field->text(), siUnit, range);
}

std::uint32_t StudyForm::seedIn(const QLineEdit* field) {
  return static_cast<std::uint32_t>(valueOf(field, "", seedRange).value_or(0));
}

}  // namespace twinbench
