#include "ui/panels/experiment/settings_table.h"

#include <QComboBox>
#include <QCompleter>
#include <QHeaderView>
#include <QStyledItemDelegate>

#include "app/workflow/experiment/edits.h"
#include "app/workflow/experiment/recording_edits.h"
#include "storage/recording/settings.h"
#include "ui/document/qt_text.h"
#include "ui/widgets/fields.h"

namespace twinbench {
namespace {

enum SettingsColumn { SettingName, SettingValue, BoundParameter, BindingScale, SettingsColumnCount };

/// Offers the parameters' paths, and narrows them as the user types.
class PathDelegate : public QStyledItemDelegate {
 public:
  PathDelegate(QStringList paths, QObject* parent) : QStyledItemDelegate(parent), paths_(std::move(paths)) {}

  QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& /*option*/,
                        const QModelIndex& /*index*/) const override {
    auto* chooser = new QComboBox(parent);
    chooser->setEditable(true);
    chooser->addItems(paths_);
    chooser->completer()->setCompletionMode(QCompleter::PopupCompletion);
    chooser->completer()->setFilterMode(Qt::MatchContains);
    return chooser;
  }

 private:
  QStringList paths_;
};

}  // namespace

SettingsTable::SettingsTable(const std::vector<Setting>& settings, const ExperimentBundle& bundle,
                             std::size_t joint, QWidget* parent)
    : QTableWidget(0, SettingsColumnCount, parent), initial_(bindingsOf(bundle, joint)) {
  setObjectName("logSettings");
  setHorizontalHeaderLabels({tr("Setting"), tr("Value"), tr("Gives the parameter"), tr("Times")});
  verticalHeader()->hide();
  horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
  setEditTriggers(AllEditTriggers);
  QStringList paths{""};
  for (const ParameterState& state : parameterStates(bundle, joint)) {
    paths << toQt(state.info->path);
  }
  setItemDelegateForColumn(BoundParameter, new PathDelegate(paths, this));
  Bindings unshown = initial_;
  for (const Setting& setting : settings) {
    const int before = rowCount();
    for (const auto& [path, binding] : initial_) {
      if (lookUpSetting(settings, binding.setting) == &setting) {
        addRow(toQt(binding.setting), toQt(textOf(setting)), path, binding);
        unshown.erase(path);
      }
    }
    if (rowCount() == before) {
      addRow(toQt(setting.name), toQt(textOf(setting)), "", {});
    }
  }
  for (const auto& [path, binding] : unshown) {
    addRow(toQt(binding.setting), tr("Not in this log"), path, binding);
  }
  connect(this, &QTableWidget::itemChanged, this, &SettingsTable::changed);
}

void SettingsTable::addRow(const QString& setting, const QString& value, const std::string& path,
                           const Binding& binding) {
  const int row = rowCount();
  insertRow(row);
  const QString scale =
      binding.scale == 1 ? QString() : QString::number(binding.scale, 'g', QLocale::FloatingPointShortest);
  for (int column = 0; const QString& text : {setting, value, toQt(path), scale}) {
    auto* cell = new QTableWidgetItem(text);
    cell->setFlags(cell->flags().setFlag(Qt::ItemIsEditable, column >= BoundParameter));
    setItem(row, column++, cell);
  }
}

Bindings SettingsTable::chosenBindings() const {
  Bindings bindings;
  for (int row = 0; row < rowCount(); ++row) {
    const std::string path = item(row, BoundParameter)->text().trimmed().toStdString();
    if (path.empty()) {
      continue;
    }
    Binding binding{item(row, SettingName)->text().toStdString()};
    if (const QString scale = item(row, BindingScale)->text().trimmed(); !scale.isEmpty()) {
      binding.scale = locateErrors(binding.setting, [&] { return parseQuantity(typedNumber(scale), ""); });
    }
    if (const auto known = initial_.find(path);
        known != initial_.end() && known->second.setting == binding.setting) {
      binding.offset = known->second.offset;
    }
    if (!bindings.emplace(path, binding).second) {
      throw InputError(path + " can follow only one setting.");
    }
  }
  return bindings;
}

}  // namespace twinbench
