#pragma once

#include <QObject>
#include <functional>

#include "core/base/parameter.h"

class QGridLayout;
class QLineEdit;
class QSlider;

namespace twinbench {

/// A row of a grid: a label, a linear slider with round steps, and a field that takes units. Angles are shown
/// in degrees. Both editors have the name of `info`.
class ValueSlider : public QObject {
  Q_OBJECT

 public:
  ValueSlider(const FieldInfo& info, QGridLayout* grid);

  /// What the slider covers, in SI. A typed value may lie outside it.
  void setSpan(double low, double high);
  void display(double value);

 signals:
  /// `continues` is true after the first value of a drag.
  void edited(double value, bool continues);
  /// Emitted after `edited`, if the value came from the field.
  void typed(double value);
  void refused(const QString& reason);

 private:
  [[nodiscard]] double valueAt(int position) const;
  void readField(const QString& text);

  FieldInfo info_;
  std::string_view siUnit_;
  std::string_view shownUnit_;
  double perShownUnit_;
  double step_ = 1.0;       ///< In the shown unit.
  double firstStep_ = 0.0;  ///< The number of steps at the slider's left end.
  bool dragged_ = false;
  QSlider* slider_;
  QLineEdit* field_;
};

/// A field that calls `read` once the user has changed its text and left it.
QLineEdit* editedField(const FieldInfo& info, QWidget* parent,
                       const std::function<void(const QString&)>& read);

/// Starts a row of the grid with the label of `info`, and returns that row.
int addRowLabel(const FieldInfo& info, QGridLayout* grid);

/// A bold heading across the grid.
void addHeading(const QString& text, QGridLayout* grid);

}  // namespace twinbench
