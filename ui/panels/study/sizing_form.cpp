// The candidates of a sizing.

#include <QLineEdit>
#include <QListWidget>
#include <algorithm>

#include "app/workflow/experiment/loading.h"
#include "app/workflow/project/project_items.h"
#include "storage/experiment/catalogue.h"
#include "storage/experiment/parameter_file.h"
#include "ui/document/document.h"
#include "ui/document/qt_text.h"
#include "ui/panels/study/study_form.h"
#include "ui/widgets/typed_values.h"

namespace twinbench {
namespace {

class SizingForm : public StudyForm {
 public:
  explicit SizingForm(const Document& document)
      : StudyForm(tr("Ranks the ticked actuators, and each joint's own, by their smallest margin of torque, "
                     "speed and heat over the experiment's motion.")),
        candidates_(new QListWidget(this)),
        joints_(addJoints(document.experiment()->bundle)),
        ratios_(addField(tr("Gear &ratios"), "ratios", tr("Around each actuator's own; such as 6; 9; 25"))) {
    candidates_->setObjectName("study.candidates");
    candidates_->setAccessibleName(tr("Candidates"));
    addBeside(candidates_);
    for (const ProjectItem& item : document.items(FileRole::Parameters, Project::Versions::Latest)) {
      offer(storedSet(*document.project(), item.name), "%1");
    }
    for (const std::string& name : catalogueNames()) {
      offer(readParameterSet(loadParameterFile(name).bytes(), name), tr("%1 (catalogue)"));
    }
  }

  void fill(StudyRequest& request) const override {
    request.sizing.joints = jointsIn(joints_);
    request.sizing.ratios = typedList(ratios_->accessibleName(), ratios_->text(), "", above(0));
    for (int row = 0; row < candidates_->count(); ++row) {
      if (candidates_->item(row)->checkState() == Qt::Checked) {
        request.sizing.candidates.push_back(sets_.at(row));
      }
    }
  }

 private:
  void offer(const ParameterSet& set, const QString& label) {
    if (std::find(sets_.begin(), sets_.end(), set) == sets_.end()) {
      sets_.push_back(set);
      addChoice(candidates_, label.arg(toQt(set.name)), true);
    }
  }

  QListWidget* candidates_;
  QListWidget* joints_;
  QLineEdit* ratios_;
  std::vector<ParameterSet> sets_;  ///< For each row of `candidates_`.
};

}  // namespace

StudyForm* sizingForm(const Document& document) {
  return new SizingForm(document);
}

}  // namespace twinbench
