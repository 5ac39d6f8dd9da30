#include "ui/window/command_palette.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QVBoxLayout>
#include <algorithm>

namespace twinbench {

CommandPalette::CommandPalette(const QWidget& menuBar, QWidget* parent)
    : QDialog(parent), words_(new QLineEdit(this)), list_(new QListWidget(this)) {
  setWindowTitle(tr("Find a command"));
  resize(560, 380);
  words_->setObjectName("palette.words");
  words_->setPlaceholderText(tr("Type a few words, such as \"fit robot\""));
  list_->setObjectName("palette.commands");
  list_->setAccessibleName(tr("Commands"));
  list_->setFocusPolicy(Qt::NoFocus);
  auto* layout = new QVBoxLayout(this);
  layout->addWidget(words_);
  layout->addWidget(list_);
  addActionsOf(menuBar, {});
  filter({});
  connect(words_, &QLineEdit::textChanged, this, &CommandPalette::filter);
  connect(words_, &QLineEdit::returnPressed, this, &CommandPalette::accept);
  connect(list_, &QListWidget::itemClicked, this, &CommandPalette::accept);
}

void CommandPalette::addActionsOf(const QWidget& menu, const QString& path) {
  for (QAction* action : menu.actions()) {
    if (!action->isEnabled() || !action->isVisible() || action->isSeparator()) {
      continue;
    }
    if (QMenu* inner = QMenu::menuInAction(action)) {
      emit inner->aboutToShow();  // Some menus are filled only then.
      addActionsOf(*inner, path + action->iconText() + " ▸ ");
    } else {
      const QString keys = action->shortcut().toString(QKeySequence::NativeText);
      list_->addItem(path + action->iconText() + (keys.isEmpty() ? "" : "  (" + keys + ')'));
      actions_ << action;
    }
  }
}

void CommandPalette::filter(const QString& words) {
  list_->setCurrentRow(-1);
  for (int row = list_->count() - 1; row >= 0; --row) {
    const bool matches = std::ranges::all_of(words.split(' '), [&](const QString& word) {
      return list_->item(row)->text().contains(word, Qt::CaseInsensitive);
    });
    list_->setRowHidden(row, !matches);
    list_->setCurrentRow(matches ? row : list_->currentRow());
  }
}

void CommandPalette::keyPressEvent(QKeyEvent* event) {
  if (event->key() != Qt::Key_Up && event->key() != Qt::Key_Down) {
    QDialog::keyPressEvent(event);
    return;
  }
  const int step = event->key() == Qt::Key_Up ? -1 : 1;
  for (int row = list_->currentRow() + step; row >= 0 && row < list_->count(); row += step) {
    if (!list_->isRowHidden(row)) {
      list_->setCurrentRow(row);
      return;
    }
  }
}

void CommandPalette::accept() {
  if (const QPointer<QAction> chosen = actions_.value(list_->currentRow()); !chosen.isNull()) {
    QDialog::accept();
    chosen->trigger();
  }
}

}  // namespace twinbench
