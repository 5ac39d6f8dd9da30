#include "ui/widgets/text_dialog.h"

#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>

#include "ui/widgets/fields.h"

namespace twinbench {

TextDialog::TextDialog(const QString& title, const std::optional<QString>& name,
                       const std::optional<QString>& note, Submit submit, QWidget* parent)
    : EditDialog(title, parent), submit_(std::move(submit)) {
  resize(480, note ? 240 : 100);
  if (name) {
    name_ = addField("name", tr("&Name"), *name);
    name_->selectAll();
  }
  if (note) {
    note_ = new QPlainTextEdit(*note, this);
    note_->setObjectName("note");
    note_->setTabChangesFocus(true);
    form().addRow(tr("N&ote"), note_);
  }
  if (name) {
    name_->setFocus();
  } else {
    note_->setFocus();
  }
}

void TextDialog::submit(const Done& done) {
  submit_(name_ != nullptr ? name_->text().trimmed().toStdString() : "",
          note_ != nullptr ? note_->toPlainText().toStdString() : "", done);
}

}  // namespace twinbench
