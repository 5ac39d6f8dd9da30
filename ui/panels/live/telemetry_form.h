#pragma once

#include <QWidget>

#include "app/live/connection.h"

class QCheckBox;
class QComboBox;
class QGridLayout;
class QLineEdit;

namespace twinbench {

/// Where the time and each joint's signals are in a rig's telemetry, and the bands that are watched. Each
/// field is named after its joint and signal, as in "hinge.position.band".
class TelemetryForm : public QWidget {
  Q_OBJECT

 public:
  TelemetryForm(const ExperimentBundle& bundle, QWidget* parent);

  void display(Connection connection);
  /// Sets its `time` and `joints`. Throws InputError, which names the field.
  void fill(Connection& connection) const;

 private:
  /// A field that does not apply is null.
  struct Row {
    std::string siUnit;
    QString defaultKey;  ///< Taken when only the other fields are filled in.
    QLineEdit* key = nullptr;
    QLineEdit* unit = nullptr;
    QLineEdit* scale = nullptr;
    QLineEdit* offset = nullptr;
    QLineEdit* band = nullptr;
    QCheckBox* unwrap = nullptr;
    double turn = 0.0;            ///< The wrap period, which only a file gives.
    bool isUnwrapStated = false;  ///< The connection asks for unwrapping explicitly.

    void display(const std::optional<ChannelChoice>& choice);
    [[nodiscard]] std::optional<ChannelChoice> choice() const;
  };

  struct Joint {
    std::string name;
    PerSignal<Row> rows;
    QLineEdit* overload = nullptr;
  };

  static Row addRow(QGridLayout* grid, const QString& name, const QString& label, std::string_view siUnit);
  QWidget* addJoint(const ExperimentBundle& bundle, const JointTelemetry& defaults, Motion motion);
  void copyLimits(std::size_t from);

  Row time_;
  std::vector<Joint> joints_;
};

}  // namespace twinbench
