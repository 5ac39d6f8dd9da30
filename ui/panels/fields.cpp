#include "ui/panels/fields.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFontDatabase>
#include <QLabel>
#include <QLocale>
#include <QPlainTextEdit>
#include <QVBoxLayout>

#include "storage/file/files.h"
#include "ui/document/qt_text.h"

namespace twinbench {

std::string typedNumber(const QString& text) {
  return (QLocale().decimalPoint() == "," ? QString(text).replace(',', '.') : text).toStdString();
}

QLabel* plainLabel(const QString& text, QWidget* parent) {
  auto* label = new QLabel(parent);
  label->setTextFormat(Qt::PlainText);
  label->setWordWrap(true);
  label->setText(text);
  return label;
}

QLabel* quietLabel(const QString& text, QWidget* parent) {
  QLabel* label = plainLabel(text, parent);
  label->setForegroundRole(QPalette::PlaceholderText);
  return label;
}

QLabel* errorLabel(QWidget* parent) {
  QLabel* label = plainLabel({}, parent);
  label->setObjectName("error");
  label->setForegroundRole(errorRole);
  label->hide();
  return label;
}

void showError(QLabel* label, const QString& message) {
  label->setText(message);
  label->setVisible(!message.isEmpty());
}

QDialogButtonBox* okAndCancel(QDialog* dialog) {
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel, dialog);
  QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  return buttons;
}

void scaleFont(QWidget* widget, double factor) {
  QFont font = widget->font();
  font.setPointSizeF(factor * font.pointSizeF());
  widget->setFont(font);
}

QString legendEntry(const QString& mark, const QColor& colour, const QString& name) {
  return QString("<span style='color:%1'>%2</span>&nbsp;%3")
      .arg(colour.name(QColor::HexArgb), mark, name.toHtmlEscaped().replace(' ', "&nbsp;"));
}

QString recordingName(const std::string& file, bool synthetic) {
  const QString name = toQt(fileNameOf(file));
  return synthetic && !name.startsWith("synthetic", Qt::CaseInsensitive)
             ? QLabel::tr("synthetic: %1").arg(name)
             : name;
}

void openDialog(QDialog* dialog) {
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->open();
}

void showText(QWidget* parent, const QString& title, const QString& text) {
  auto* dialog = new QDialog(parent);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(title);
  dialog->resize(920, 560);
  auto* view = new QPlainTextEdit(text, dialog);
  view->setReadOnly(true);
  view->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close, dialog);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  auto* layout = new QVBoxLayout(dialog);
  layout->addWidget(view);
  layout->addWidget(buttons);
  dialog->show();
}

}  // namespace twinbench
