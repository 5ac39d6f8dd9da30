#pragma once

#include <QWidget>

#include "app/workflow/studies/stored_studies.h"

namespace twinbench {

/// What a study found: its summary, warnings, tables and charts, and where it came from if it is stored.
class StudyView : public QWidget {
  Q_OBJECT

 public:
  StudyView(const StoredStudy& study, QWidget* parent);
};

}  // namespace twinbench
