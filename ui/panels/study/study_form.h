#pragma once

#include <QWidget>

#include "app/workflow/studies/study_requests.h"

class QFormLayout;
class QLineEdit;
class QListWidget;

namespace twinbench {

class Document;

/// The setup of one kind of study on the open experiment. Each field is named "study." and its key.
class StudyForm : public QWidget {
  Q_OBJECT

 public:
  /// Adds what the user has chosen. Throws InputError.
  virtual void fill(StudyRequest& request) const = 0;

 signals:
  void problemFound(const QString& message);

 protected:
  /// `purpose` says what the study does, above the rest.
  explicit StudyForm(const QString& purpose);

  /// Puts this to the left of the fields, with most of the room.
  void addBeside(QWidget* widget);
  void addRow(const QString& label, const char* key, QWidget* field);
  /// `ifBlank` says what a blank means.
  QLineEdit* addField(const QString& label, const char* key, const QString& ifBlank,
                      const QString& text = {});
  /// A row to tick the joints, all at first. It is shown if there are several.
  QListWidget* addJoints(const ExperimentBundle& bundle);
  QLineEdit* addSeed();

  static void addChoice(QListWidget* list, const QString& text, bool ticked);
  static std::vector<std::string> tickedIn(const QListWidget* list);
  /// The ticked joints; empty if all are ticked. Throws InputError if none is.
  static std::vector<std::string> jointsIn(const QListWidget* list);
  /// Throws InputError, which names the field.
  static std::optional<double> valueOf(const QLineEdit* field, std::string_view siUnit, const Range& range);
  /// Throws InputError, which names the field.
  static std::uint32_t seedIn(const QLineEdit* field);

  QFormLayout* rows_;
};

/// For sensitivity, uncertainty and sweeps.
StudyForm* variationForm(const Document& document, StudyKind kind);
StudyForm* tuningForm(const Document& document);
StudyForm* sizingForm(const Document& document);

}  // namespace twinbench
