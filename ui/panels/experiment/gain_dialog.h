#pragma once

#include <QDialog>

#include "core/loop/gain_suggestion.h"

class QDialogButtonBox;
class QLabel;
class QLineEdit;
class QTreeWidget;

namespace twinbench {

class Document;

/// Suggests gains for every joint from a wanted bandwidth. Accepting it applies them as one edit.
class GainDialog : public QDialog {
  Q_OBJECT

 public:
  /// An experiment must be open.
  GainDialog(Document& document, QWidget* parent);

  void accept() override;

 private:
  void suggest();

  Document& document_;
  QLineEdit* bandwidth_;
  QTreeWidget* table_;
  QLabel* warnings_;
  QLabel* error_;
  QDialogButtonBox* buttons_;
  GainSuggestion suggestion_;
};

}  // namespace twinbench
