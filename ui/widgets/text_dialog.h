#pragma once

#include <optional>

#include "ui/widgets/edit_dialog.h"

class QPlainTextEdit;

namespace twinbench {

/// Asks for a name, a note or both, and hands them to work that may fail.
class TextDialog : public EditDialog {
  Q_OBJECT

 public:
  using Submit = std::function<void(const std::string& name, const std::string& note, const Done& done)>;

  TextDialog(const QString& title, const std::optional<QString>& name, const std::optional<QString>& note,
             Submit submit, QWidget* parent);

 private:
  void submit(const Done& done) override;

  QLineEdit* name_ = nullptr;
  QPlainTextEdit* note_ = nullptr;
  Submit submit_;
};

}  // namespace twinbench
