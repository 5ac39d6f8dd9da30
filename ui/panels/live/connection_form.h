#pragma once

#include <QWidget>

#include "ui/document/live_session.h"

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLineEdit;

namespace twinbench {

class FaultTable;
class ParameterPicker;
class TelemetryForm;

/// The parts of a connection that one role uses. Each field is named "live." and its key in a file.
class ConnectionForm : public QWidget {
  Q_OBJECT

 public:
  ConnectionForm(ExperimentPtr experiment, LiveSetup::Role role, QWidget* parent);

  void display(const Connection& connection);
  /// What it has no field for is as it was displayed. Throws InputError, which names the field.
  [[nodiscard]] Connection connection() const;

 signals:
  void problemFound(const QString& message);

 private:
  struct Number {
    QLineEdit* field;
    std::string_view unit;
    Range range;
    double* value;        ///< In `edited_`.
    double defaultValue;  ///< What a blank means.
  };

  QLineEdit* addNumber(QFormLayout* form, const QString& label, const char* key, const Range& range,
                       double& value, const QString& help, std::string_view unit = "s");
  QWidget* plantPage(bool isStandIn);
  QWidget* alarmPage();
  QWidget* driftPage();

  ExperimentPtr experiment_;
  /// Storage for the number fields' values, which `Number::value` points to.
  mutable Connection edited_;
  mutable double rate_;
  mutable double stopPort_ = 0.0;
  mutable double ahead_ = 2.0;
  std::vector<Number> numbers_;
  FaultTable* faults_;
  QComboBox* safeState_ = nullptr;  ///< Null for a shadow.

  // Null for a plant.
  TelemetryForm* telemetry_ = nullptr;
  QCheckBox* follows_ = nullptr;
  ParameterPicker* refitted_ = nullptr;
};

}  // namespace twinbench
