#pragma once

#include <QDialog>
#include <functional>

class QDialogButtonBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QPushButton;

namespace twinbench {

/// A form whose OK starts work in the background. It stays open until that is done, and shows any error under
/// its fields.
class EditDialog : public QDialog {
  Q_OBJECT

 public:
  void accept() override;

 protected:
  /// Takes an empty message if the work was done. It is safe to call after the dialog has gone.
  using Done = std::function<void(const QString&)>;

  EditDialog(const QString& title, QWidget* parent);

  /// Reads the fields and starts the work. Throws InputError.
  virtual void submit(const Done& done) = 0;

  QLineEdit* addField(const char* name, const QString& label, const QString& text,
                      const QString& placeholder = {});
  QPushButton* addButton(const QString& text, const std::function<void()>& action);
  /// For work whose result the dialog shows itself: it stays open, and OK can be pressed again.
  void standBy();
  void showProblem(const QString& message);

  [[nodiscard]] QFormLayout& form() const { return *form_; }
  [[nodiscard]] QDialogButtonBox& buttons() const { return *buttons_; }

 private:
  QFormLayout* form_;
  QLabel* error_;
  QDialogButtonBox* buttons_;
};

}  // namespace twinbench
