#pragma once

#include <QTableWidget>

#include "storage/experiment/bundle.h"

namespace twinbench {

/// A log's settings, each with the parameter that follows it.
class SettingsTable : public QTableWidget {
  Q_OBJECT

 public:
  /// Shows the bindings that `joint` and the bodies have in `bundle`.
  SettingsTable(const std::vector<Setting>& settings, const ExperimentBundle& bundle, std::size_t joint,
                QWidget* parent);

  /// By the parameters' paths. Throws InputError.
  [[nodiscard]] Bindings chosenBindings() const;

 signals:
  void changed();

 private:
  void addRow(const QString& setting, const QString& value, const std::string& path, const Binding& binding);

  Bindings initial_;
};

}  // namespace twinbench
