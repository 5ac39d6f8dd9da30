#pragma once

#include "core/datasheet/datasheet.h"
#include "ui/widgets/edit_dialog.h"

class QComboBox;
class QPlainTextEdit;

namespace twinbench {

class TableView;

/// Builds a parameter set from a datasheet's figures, and checks them while they are typed.
class DatasheetDialog : public EditDialog {
  Q_OBJECT

 public:
  /// It may throw an Error, which the dialog shows.
  using Save = std::function<void(const ParameterSet&)>;

  DatasheetDialog(const QString& name, Save save, QWidget* parent);

 private:
  /// It has either a field or a choice.
  struct Row {
    const ParameterInfo* info = nullptr;
    QLabel* label = nullptr;
    QLineEdit* field = nullptr;
    QComboBox* choice = nullptr;

    [[nodiscard]] QWidget* editor() const;
    [[nodiscard]] QString text() const;
  };

  void submit(const Done& done) override;

  QWidget* addSection(const DatasheetSection& section);
  void load(const QString& path);
  /// Enables the rows that apply, and shows the unit of a bare number in each.
  void adaptRows();
  /// Throws InputError.
  [[nodiscard]] DatasheetResult build() const;
  void check();

  Save save_;
  QLineEdit* name_;
  std::vector<Row> rows_;
  TableView* checks_;
  QPlainTextEdit* warnings_;
};

}  // namespace twinbench
