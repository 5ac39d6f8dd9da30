#pragma once

#include <QDialogButtonBox>
#include <QPushButton>
#include <functional>

namespace twinbench {

/// A box of named buttons that each do their own thing.
class DialogButtons : public QDialogButtonBox {
 public:
  using QDialogButtonBox::QDialogButtonBox;

  QPushButton* add(const char* name, const QString& text, ButtonRole role,
                   const std::function<void()>& action) {
    QPushButton* button = addButton(text, role);
    button->setObjectName(name);
    connect(button, &QPushButton::clicked, this, action);
    return button;
  }
};

}  // namespace twinbench
