#pragma once

#include <QWidget>
#include <functional>

#include "ui/document/platform_draft.h"

class QGridLayout;

namespace twinbench {

/// A row for each of `designFields`. Its editors are named by their keys.
class DesignForm : public QWidget {
  Q_OBJECT

 public:
  DesignForm(PlatformDraft& draft, QWidget* parent);

  /// Fits the sliders to the size of the present design.
  void fitSliders();

 private:
  void addRow(const FieldInfo& info, double PlatformDesign::*member);
  void addRow(const FieldInfo& info, bool PlatformDesign::*member);
  void addRow(const FieldInfo& info, Vector3 PlatformDesign::*member);
  template <class Value>
  void submit(Value PlatformDesign::*member, const Value& value, bool continues = false);
  void refuse(const QString& reason);
  void display();

  PlatformDraft& draft_;
  QGridLayout* grid_;
  std::vector<std::function<void()>> displays_;
  std::vector<std::function<void()>> fits_;
  bool refusing_ = false;  ///< What was refused stays in its field, to be corrected.
};

}  // namespace twinbench
