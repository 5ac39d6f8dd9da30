#include "ui/panels/live/fault_table.h"

#include <QComboBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QPushButton>
#include <QTableWidget>
#include <QToolButton>
#include <QVBoxLayout>

#include "app/live/connection.h"
#include "ui/document/qt_text.h"
#include "ui/figures/plot_lanes.h"
#include "ui/widgets/typed_values.h"

namespace twinbench {
namespace {

constexpr int removeColumn = 5;

/// Reads a fraction, written as 0.05 or as "5 %".
double fractionIn(const QString& label, QString text) {
  const bool inPerCent = text.trimmed().endsWith('%');
  const double fullScale = inPerCent ? 100 : 1;
  return required(label, typedValue(label, text.remove('%'), "", above(0).upTo(fullScale))) / fullScale;
}

}  // namespace

FaultTable::FaultTable(ExperimentPtr experiment, QWidget* parent)
    : QWidget(parent),
      experiment_(std::move(experiment)),
      table_(new QTableWidget(0, removeColumn + 1, this)) {
  table_->setAccessibleName(tr("Faults"));
  table_->setHorizontalHeaderLabels(
      {tr("Fault"), tr("Applies to"), tr("Start"), tr("Duration"), tr("Value"), {}});
  table_->setSelectionMode(QAbstractItemView::NoSelection);
  table_->setTabKeyNavigation(false);
  table_->setShowGrid(false);
  table_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
  table_->horizontalHeader()->setSectionResizeMode(removeColumn, QHeaderView::ResizeToContents);
  auto* add = new QPushButton(tr("Add a &Fault"), this);
  add->setObjectName("fault.add");
  add->setAutoDefault(false);
  connect(add, &QPushButton::clicked, this, [this] {
    addRow({.at = 1});
    rows_.back().kind->setFocus();
  });
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(table_, 1);
  layout->addWidget(add, 0, Qt::AlignLeft);
}

void FaultTable::setFaults(const std::vector<Fault>& faults) {
  table_->setRowCount(0);
  rows_.clear();
  for (const Fault& fault : faults) {
    addRow(fault);
  }
}

void FaultTable::addRow(const Fault& fault) {
  const Row row =
      rows_.emplace_back(Row{new QComboBox, new QComboBox, new QLineEdit, new QLineEdit, new QLineEdit});
  auto* remove = new QToolButton;
  remove->setText("✕");
  remove->setAutoRaise(true);
  remove->setToolTip(tr("Remove this fault"));
  const int line = table_->rowCount();
  table_->insertRow(line);
  int column = 0;
  for (const auto& [key, field] :
       std::initializer_list<std::pair<const char*, QWidget*>>{{"kind", row.kind},
                                                               {"subject", row.subject},
                                                               {"at", row.at},
                                                               {"duration", row.duration},
                                                               {"value", row.value},
                                                               {"remove", remove}}) {
    field->setObjectName(QString("fault.") + key);
    field->setAccessibleName(field == remove ? remove->toolTip()
                                             : table_->horizontalHeaderItem(column)->text());
    table_->setCellWidget(line, column++, field);
  }
  for (const FaultInfo& info : faultKinds) {
    row.kind->addItem(channelLabel(info.name, ""));
  }
  row.kind->setCurrentIndex(static_cast<int>(fault.kind));
  adaptToKind(row);
  const FaultInfo& info = infoOf(fault.kind);
  row.subject->setCurrentIndex(std::max(row.subject->findData(toQt(fault.subject)), 0));
  row.at->setText(shownValue(fault.at, "s", "s"));
  row.duration->setPlaceholderText(tr("unlimited"));
  row.duration->setText(std::isinf(fault.duration) ? QString() : shownValue(fault.duration, "s", "s"));
  row.value->setText(info.valueKey.empty() ? QString() : shownValue(fault.value, info.unit, info.unit));
  connect(row.kind, &QComboBox::currentIndexChanged, this, [this, row] { adaptToKind(row); });
  connect(remove, &QToolButton::clicked, this, [this, row] {
    const auto found = std::ranges::find(rows_, row.kind, &Row::kind);
    table_->removeRow(static_cast<int>(found - rows_.begin()));
    rows_.erase(found);
  });
}

void FaultTable::adaptToKind(const Row& row) {
  const FaultInfo& info = faultKinds.at(row.kind->currentIndex());
  row.subject->clear();
  if (info.subjectKey == "body") {
    for (const ParameterInfo& parameter : experiment_->resolved.mechanism->parameters()) {
      if (const QString body = toQt(parameter.path).section('.', 1, -2); parameter.path.ends_with(".mass")) {
        row.subject->addItem(body, body);
      }
    }
    row.subject->setCurrentIndex(row.subject->count() - 1);  // A payload is at the far end.
  } else {
    row.subject->addItem(tr("All joints"), "");
    for (const JointSetup& joint : experiment_->resolved.joints) {
      row.subject->addItem(toQt(joint.name), toQt(joint.name));
    }
  }
  row.subject->setEnabled(!info.subjectKey.empty());
  row.value->clear();
  row.value->setEnabled(!info.valueKey.empty());
  row.value->setPlaceholderText(info.unit.empty() ? toQt(info.valueKey)
                                                  : tr("%1 [%2]").arg(toQt(info.valueKey), toQt(info.unit)));
}

Fault FaultTable::read(const Row& row) const {
  Fault fault{
      .kind = static_cast<Fault::Kind>(row.kind->currentIndex()),
      .at = required(tr("Start"), typedValue(tr("Start"), row.at->text(), "s", faultTimeRange)),
      .duration =
          typedValue(tr("Duration"), row.duration->text(), "s", above(0).orUnlimited()).value_or(unlimited),
      .subject = row.subject->currentData().toString().toStdString()};
  const QString label = tr("Value");
  if (const FaultInfo& info = infoOf(fault.kind); fault.kind == Fault::Kind::Loss) {
    fault.value = fractionIn(label, row.value->text());
  } else if (!info.valueKey.empty()) {
    fault.value = required(label, typedValue(label, row.value->text(), info.unit, info.range));
  }
  checkFault(fault, experiment_->resolved);
  return fault;
}

std::vector<Fault> FaultTable::faults() const {
  std::vector<Fault> faults;
  faults.reserve(rows_.size());
  for (const Row& row : rows_) {
    faults.push_back(
        locateErrors(tr("Fault %1").arg(faults.size() + 1).toStdString(), [&] { return read(row); }));
  }
  return faults;
}

}  // namespace twinbench
