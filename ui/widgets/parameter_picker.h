#pragma once

#include <QWidget>
#include <list>

#include "core/study/varied_parameter.h"
#include "ui/document/open_experiment.h"

class QLineEdit;
class QTreeWidget;
class QTreeWidgetItem;

namespace twinbench {

/// An experiment's parameters that can be fitted or varied. One that is ticked gets a range, or one for each
/// joint or group of joints.
class ParameterPicker : public QWidget {
  Q_OBJECT

 public:
  /// With a `spread`, a range starts as that fraction either side of the present value, and not as wide as a
  /// search needs it.
  ParameterPicker(ExperimentPtr experiment, QWidget* parent, std::optional<double> spread = {});

  /// Throws InputError.
  [[nodiscard]] std::vector<VariedParameter> ticked() const;
  [[nodiscard]] bool hasTicks() const;
  /// Ticks only `parameters`, with their ranges. One that is not listed is refused.
  void setTicked(const std::vector<VariedParameter>& parameters);

 signals:
  /// A parameter cannot be fitted, and has lost its tick.
  void refused(const QString& reason);

 private:
  struct Row {
    const ParameterInfo* info = nullptr;
    std::string name;  ///< "[JOINT:]PATH".
    /// The joints that have it, each with its value for people. A body's has one with no name.
    std::vector<std::pair<std::string, QString>> joints;
    QTreeWidgetItem* item = nullptr;
    std::optional<VariedParameter> suggested;  ///< While it has a range.
    QLineEdit* low = nullptr;
    QLineEdit* high = nullptr;
    std::vector<std::vector<std::string>> partings;  ///< The groups of each choice of its joints.
  };

  void listParameters();
  void addItem(Row& row, QTreeWidgetItem* parent, const QString& label);
  /// Ticks the row that the parameter belongs in, and returns it; null if there is none.
  Row* tickRowOf(const VariedParameter& parameter);
  void takeTick(QTreeWidgetItem* item);
  void offerJoints(Row& row);
  /// Gives the row one below it for each group of joints; with none, it is shared.
  void part(Row& row, const std::vector<std::string>& groups);
  void setRangeShown(Row& row, bool shown);
  void applyFilter(const QString& wanted);

  ExperimentPtr experiment_;
  std::optional<double> spread_;
  QTreeWidget* tree_;
  std::list<Row> rows_;
};

}  // namespace twinbench
