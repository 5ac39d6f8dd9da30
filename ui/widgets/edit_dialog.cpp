#include "ui/widgets/edit_dialog.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPointer>
#include <QPushButton>

#include "core/base/error.h"
#include "ui/widgets/fields.h"

namespace twinbench {

EditDialog::EditDialog(const QString& title, QWidget* parent)
    : QDialog(parent), form_(new QFormLayout), error_(errorLabel(this)), buttons_(okAndCancel(this)) {
  setWindowTitle(title);
  buttons_->button(QDialogButtonBox::Ok)->setObjectName("ok");
  buttons_->button(QDialogButtonBox::Ok)->setDefault(true);
  auto* layout = new QVBoxLayout(this);
  layout->addLayout(form_, 1);
  layout->addWidget(error_);
  layout->addWidget(buttons_);
}

QLineEdit* EditDialog::addField(const char* name, const QString& label, const QString& text,
                                const QString& placeholder) {
  auto* field = new QLineEdit(text, this);
  field->setObjectName(name);
  field->setPlaceholderText(placeholder);
  form_->addRow(label, field);
  return field;
}

QPushButton* EditDialog::addButton(const QString& text, const std::function<void()>& action) {
  QPushButton* button = buttons_->addButton(text, QDialogButtonBox::ResetRole);
  button->setAutoDefault(false);
  connect(button, &QPushButton::clicked, this, action);
  return button;
}

void EditDialog::showProblem(const QString& message) {
  showError(error_, message);
}

void EditDialog::standBy() {
  unsetCursor();
  buttons_->button(QDialogButtonBox::Ok)->setEnabled(true);
  buttons_->button(QDialogButtonBox::Ok)->setFocus();
}

void EditDialog::accept() {
  const Done done = [dialog = QPointer(this)](const QString& message) {
    if (dialog != nullptr) {
      dialog->standBy();
      if (message.isEmpty()) {
        dialog->QDialog::accept();
      } else {
        dialog->showProblem(message);
      }
    }
  };
  showProblem({});
  setCursor(Qt::BusyCursor);
  buttons_->button(QDialogButtonBox::Ok)->setEnabled(false);
  try {
    submit(done);
  } catch (const Error& error) {
    done(error.what());
  }
}

}  // namespace twinbench
