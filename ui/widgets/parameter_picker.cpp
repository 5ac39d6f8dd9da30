#include "ui/widgets/parameter_picker.h"

#include <QComboBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QTreeWidget>
#include <QVBoxLayout>
#include <algorithm>

#include "app/workflow/experiment/edits.h"
#include "app/workflow/identify/joint_groups.h"
#include "app/workflow/identify/study_setup.h"
#include "core/base/figures.h"
#include "core/mechanism/body_parameters.h"
#include "ui/document/qt_text.h"
#include "ui/widgets/fields.h"
#include "ui/widgets/typed_values.h"

namespace twinbench {
namespace {

enum Column { NameColumn, ValueColumn, LowColumn, HighColumn, JointsColumn };

constexpr int pathRole = Qt::UserRole;

QString shortQuantity(double value, std::string_view unit) {
  return toQt(formatQuantity(value, unit, 4));
}

std::vector<ParameterState> fittableStates(const ExperimentBundle& bundle, std::size_t joint) {
  std::vector<ParameterState> states = parameterStates(bundle, joint);
  std::string mode;
  for (const ParameterState& state : states) {
    if (state.info->path == "control.mode") {
      mode = state.info->format(state.value, Motion::Rotary);
    }
  }
  std::erase_if(states, [&](const ParameterState& state) {
    const ParameterInfo& info = *state.info;
    const bool isListedAlready = joint > 0 && isMechanismPath(info.path);
    return isListedAlready || !info.choices.empty() || info.range.wholeOnly || !info.isUsedInMode(mode);
  });
  return states;
}

/// Narrows the range to value·(1 ± spread). A value of 0 or infinity keeps the wide range.
VariedParameter narrowed(VariedParameter parameter, const Experiment& experiment, double spread) {
  if (const double value = valueIn(experiment, parameter).value_or(0); value != 0 && std::isfinite(value)) {
    // Rounded, since a study's settings show every digit.
    const auto endAt = [&](double fraction) { return roundToDigits(value + fraction * std::abs(value), 12); };
    parameter.low = std::max(parameter.low, endAt(-spread));
    parameter.high = std::min(parameter.high, endAt(spread));
  }
  return parameter;
}

}  // namespace

ParameterPicker::ParameterPicker(ExperimentPtr experiment, QWidget* parent, std::optional<double> spread)
    : QWidget(parent), experiment_(std::move(experiment)), spread_(spread), tree_(new QTreeWidget(this)) {
  auto* filter = new QLineEdit(this);
  filter->setObjectName("identify.filter");
  filter->setPlaceholderText(tr("Filter…"));
  filter->setClearButtonEnabled(true);
  tree_->setObjectName("identify.parameters");
  tree_->setAccessibleName(tr("Parameters"));
  tree_->setHeaderLabels({tr("Parameter"), tr("Value"), tr("Min"), tr("Max"), tr("Joints")});
  tree_->setColumnHidden(JointsColumn, experiment_->bundle.spec.joints.size() < 2);
  tree_->setSelectionMode(QAbstractItemView::NoSelection);
  tree_->setIndentation(14);
  tree_->header()->setStretchLastSection(false);
  tree_->header()->setSectionResizeMode(NameColumn, QHeaderView::Stretch);
  for (const int column : {ValueColumn, LowColumn, HighColumn}) {
    tree_->setColumnWidth(column, fontMetrics().horizontalAdvance("0.0004 N·m·s/rad") + 18);
  }
  tree_->setColumnWidth(JointsColumn, fontMetrics().horizontalAdvance(tr("Like *_hip_joint")) + 36);
  listParameters();

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(filter);
  layout->addWidget(tree_, 1);
  setFocusProxy(filter);
  connect(filter, &QLineEdit::textChanged, this, &ParameterPicker::applyFilter);
  connect(tree_, &QTreeWidget::itemChanged, this, &ParameterPicker::takeTick);
}

void ParameterPicker::listParameters() {
  const ExperimentBundle& bundle = experiment_->bundle;
  std::map<std::string, Row*> byPath;
  for (std::size_t index = 0; index < bundle.spec.joints.size(); ++index) {
    const JointSpec& joint = bundle.spec.joints[index];
    for (const ParameterState& state : fittableStates(bundle, index)) {
      Row*& row = byPath[state.info->path];
      if (row == nullptr) {
        row = &rows_.emplace_back(Row{state.info, state.info->path});
      }
      row->joints.emplace_back(isMechanismPath(row->name) ? "" : joint.name,
                               shortQuantity(state.value, state.info->unit.on(bundle.motionOf(joint))));
    }
  }
  QFont bold = font();
  bold.setBold(true);
  std::map<QString, QTreeWidgetItem*> groups;
  for (Row& row : rows_) {
    QTreeWidgetItem*& group = groups[groupTitleOf(row.name)];
    if (group == nullptr) {
      group = new QTreeWidgetItem(tree_, {groupTitleOf(row.name)});
      group->setFont(NameColumn, bold);
      group->setFirstColumnSpanned(true);
      group->setExpanded(row.name.starts_with("friction."));  // Datasheets say least about friction.
    }
    addItem(row, group, toQt(row.info->label));
  }
}

void ParameterPicker::addItem(Row& row, QTreeWidgetItem* parent, const QString& label) {
  const QString value = row.joints.front().second;
  const bool same = std::all_of(row.joints.begin(), row.joints.end(),
                                [&](const auto& joint) { return joint.second == value; });
  row.item = new QTreeWidgetItem({label, same ? value : tr("differs by joint")});
  row.item->setCheckState(NameColumn, Qt::Unchecked);
  row.item->setData(NameColumn, pathRole, toQt(row.name));
  row.item->setToolTip(NameColumn, plainToolTip(toQt(row.name) + ": " + toQt(row.info->help)));
  row.item->setSizeHint(NameColumn, {0, fontMetrics().height() + 8});  // As high as with its fields.
  parent->addChild(row.item);
}

void ParameterPicker::takeTick(QTreeWidgetItem* item) {
  const auto row =
      std::find_if(rows_.begin(), rows_.end(), [&](const Row& each) { return each.item == item; });
  if (row == rows_.end()) {
    return;
  }
  if (item->checkState(NameColumn) != Qt::Checked) {
    tree_->removeItemWidget(item, JointsColumn);
    part(*row, {});
  } else if (row->joints.size() > 1) {
    offerJoints(*row);
  } else {
    setRangeShown(*row, true);
  }
}

void ParameterPicker::offerJoints(Row& row) {
  auto* choice = new QComboBox;
  choice->setObjectName(toQt(row.name) + ".joints");
  choice->setAccessibleName(tr("Joints of %1").arg(toQt(row.name)));
  std::vector<std::string> names;
  std::ranges::transform(row.joints, std::back_inserter(names), [](const auto& each) { return each.first; });
  row.partings = {{}, names};
  choice->addItems({tr("Shared"), tr("Per joint")});
  for (const std::vector<std::string>& patterns : groupingsOf(names)) {
    row.partings.push_back(patterns);
    choice->addItem(tr("Like %1").arg(toQt(patterns.front())));
  }
  tree_->setItemWidget(row.item, JointsColumn, choice);
  connect(choice, &QComboBox::currentIndexChanged, this,
          [this, &row](int index) { part(row, row.partings.at(index)); });
  // Joints that differ now are unlikely to share a value, and a hinge and a slide cannot.
  const bool differs = row.item->text(ValueColumn) != row.joints.front().second;
  if (differs) {
    choice->setCurrentIndex(1);
  } else {
    part(row, {});
  }
}

void ParameterPicker::part(Row& row, const std::vector<std::string>& groups) {
  rows_.remove_if([&](const Row& each) { return each.item->parent() == row.item; });
  qDeleteAll(row.item->takeChildren());
  setRangeShown(row, groups.empty() && row.item->checkState(NameColumn) == Qt::Checked);
  if (groups.empty()) {
    return;
  }
  const auto next =
      std::next(std::find_if(rows_.begin(), rows_.end(), [&](const Row& each) { return &each == &row; }));
  for (const std::string& group : groups) {
    const auto first =
        std::ranges::find_if(row.joints, [&](const auto& each) { return isAmongJoints(each.first, group); });
    Row& child = *rows_.insert(next, {row.info, group + ':' + row.name, {*first}});
    addItem(child, row.item, toQt(group));
    child.item->setCheckState(NameColumn, Qt::Checked);
  }
  row.item->setExpanded(true);
}

void ParameterPicker::setRangeShown(Row& row, bool shown) {
  row.suggested.reset();
  tree_->removeItemWidget(row.item, LowColumn);
  tree_->removeItemWidget(row.item, HighColumn);
  if (!shown) {
    return;
  }
  try {
    const VariedParameter wide = variedParameterOf(experiment_->bundle, row.name);
    row.suggested = spread_ ? narrowed(wide, experiment_->resolved, *spread_) : wide;
  } catch (const InputError& error) {
    row.item->setCheckState(NameColumn, Qt::Unchecked);
    emit refused(error.what());
    return;
  }
  const auto addField = [&](int column, const char* suffix, double value) {
    auto* field = new QLineEdit(shortQuantity(value, row.suggested->unit));
    field->setObjectName(toQt(row.name) + suffix);
    field->setAccessibleName(toQt(row.name) + ", " + tree_->headerItem()->text(column));
    field->setCursorPosition(0);
    tree_->setItemWidget(row.item, column, field);
    return field;
  };
  row.low = addField(LowColumn, ".from", row.suggested->low);
  row.high = addField(HighColumn, ".to", row.suggested->high);
}

void ParameterPicker::applyFilter(const QString& wanted) {
  for (int index = 0; index < tree_->topLevelItemCount(); ++index) {
    QTreeWidgetItem* group = tree_->topLevelItem(index);
    bool anyShown = false;
    bool anyTicked = false;
    for (int child = 0; child < group->childCount(); ++child) {
      QTreeWidgetItem* item = group->child(child);
      const auto row = std::ranges::find(rows_, item, &Row::item);
      item->setHidden(!row->info->matches(wanted.toStdString()));
      anyShown = anyShown || !item->isHidden();
      anyTicked = anyTicked || item->checkState(NameColumn) == Qt::Checked;
    }
    group->setHidden(!anyShown);
    group->setExpanded(anyTicked || !wanted.trimmed().isEmpty());
  }
}

bool ParameterPicker::hasTicks() const {
  return std::any_of(rows_.begin(), rows_.end(), [](const Row& row) { return row.suggested.has_value(); });
}

ParameterPicker::Row* ParameterPicker::tickRowOf(const VariedParameter& parameter) {
  const auto named = [this](const std::string& name) {
    const auto found =
        std::find_if(rows_.begin(), rows_.end(), [&](const Row& row) { return row.name == name; });
    return found == rows_.end() ? nullptr : &*found;
  };
  Row* row = named(parameter.path);
  if (row != nullptr && row->item->checkState(NameColumn) != Qt::Checked) {
    row->item->setCheckState(NameColumn, Qt::Checked);
    row->item->parent()->setExpanded(true);
    if (auto* joints = qobject_cast<QComboBox*>(tree_->itemWidget(row->item, JointsColumn))) {
      const auto own = std::ranges::find_if(row->partings, [&](const std::vector<std::string>& groups) {
        return std::ranges::count(groups, parameter.joint) > 0;
      });
      joints->setCurrentIndex(own == row->partings.end() ? 0 : static_cast<int>(own - row->partings.begin()));
    }
    for (int child = 0; child < row->item->childCount(); ++child) {
      row->item->child(child)->setCheckState(NameColumn, Qt::Unchecked);
    }
  }
  if (row != nullptr && row->joints.size() > 1) {
    row = named(parameter.name());
  }
  if (row != nullptr) {
    row->item->setCheckState(NameColumn, Qt::Checked);
  }
  return row;
}

void ParameterPicker::setTicked(const std::vector<VariedParameter>& parameters) {
  for (const Row& row : rows_) {
    row.item->setCheckState(NameColumn, Qt::Unchecked);  // A joint's own row goes with the one before it.
  }
  for (const VariedParameter& parameter : parameters) {
    if (Row* row = tickRowOf(parameter); row != nullptr && row->suggested) {
      tree_->scrollToItem(row->item);
      row->suggested = parameter;
      row->low->setText(shortQuantity(parameter.low, parameter.unit));
      row->high->setText(shortQuantity(parameter.high, parameter.unit));
    } else {
      emit refused(tr("%1 cannot be chosen here, and is left out.").arg(toQt(parameter.name())));
    }
  }
}

std::vector<VariedParameter> ParameterPicker::ticked() const {
  std::vector<VariedParameter> parameters;
  for (const Row& row : rows_) {
    if (!row.suggested) {
      continue;
    }
    VariedParameter& parameter = parameters.emplace_back(*row.suggested);
    const auto read = [&](const QLineEdit* field, double suggested) {
      const QString label = field->accessibleName();
      // The field shows it rounded, which could take it past what is allowed.
      return field->text() == shortQuantity(suggested, parameter.unit)
                 ? suggested
                 : required(label, typedValue(label, field->text(), parameter.unit,
                                              parameter.scales ? anyNumber() : row.info->range));
    };
    parameter.low = read(row.low, parameter.low);
    parameter.high = read(row.high, parameter.high);
    if (parameter.low >= parameter.high || !std::isfinite(parameter.high)) {
      throw InputError(row.name + ": Max must be finite, and above Min");
    }
  }
  if (parameters.empty()) {
    throw InputError("Tick at least one parameter.");
  }
  return parameters;
}

}  // namespace twinbench
