#include "ui/document/document.h"

#include <QFileInfo>

#include "app/workflow/experiment/loading.h"
#include "app/workflow/project/examples.h"
#include "app/workflow/project/project_items.h"
#include "core/base/text.h"
#include "storage/file/files.h"
#include "storage/project/study_record.h"
#include "ui/document/jobs.h"
#include "ui/document/notices.h"
#include "ui/document/qt_text.h"

namespace twinbench {
namespace {

constexpr const char* openJob = "open";
constexpr const char* editKey = "edit";

/// The experiment of the latest run, or else the first; empty if the project has none.
std::string lastUsedExperiment(const Project& project) {
  const std::vector<std::string> listed = namesOf(project.items(FileRole::Experiment));
  const std::vector<RunRecord> runs = project.runs();
  const auto latest = std::find_if(runs.rbegin(), runs.rend(), [&](const RunRecord& run) {
    return std::find(listed.begin(), listed.end(), run.experiment) != listed.end();
  });
  if (latest != runs.rend()) {
    return latest->experiment;
  }
  return listed.empty() ? "" : listed.front();
}

}  // namespace

/// The one undo command: it swaps whole experiments, which share all that is large.
class Document::Replacement : public QUndoCommand {
 public:
  Replacement(Document& document, const QString& description, ExperimentPtr after,
              std::vector<OtherEdit> others = {})
      : QUndoCommand(description),
        document_(document),
        before_(document.experiment_),
        after_(std::move(after)),
        others_(std::move(others)),
        drag_(document.drag()) {}

  void undo() override { apply(before_, &OtherEdit::before); }
  void redo() override { apply(after_, &OtherEdit::after); }

  [[nodiscard]] int id() const override { return drag_; }
  bool mergeWith(const QUndoCommand* next) override {
    after_ = static_cast<const Replacement*>(next)->after_;
    return true;
  }

 private:
  void apply(const ExperimentPtr& experiment, Snapshot OtherEdit::*side) {
    const ExperimentPtr& shown = document_.experiment_;
    document_.show(experiment, !shown || shown->bundle.spec.name != experiment->bundle.spec.name ||
                                   namesOf(shown->resolved.joints) != namesOf(experiment->resolved.joints));
    if (!document_.dragging_) {
      std::vector<Snapshot> others(others_.size());
      std::transform(others_.begin(), others_.end(), others.begin(), std::mem_fn(side));
      document_.store(others);
    }
  }

  Document& document_;
  ExperimentPtr before_;
  ExperimentPtr after_;
  std::vector<OtherEdit> others_;
  int drag_;
};

Document::Document(Jobs& jobs, Notices& notices) : jobs_(jobs), notices_(notices) {}

QString Document::projectPath() const {
  return project_ ? toQt(project_->path()) : QString();
}

std::vector<ProjectItem> Document::items(FileRole role, Project::Versions versions) const {
  try {
    return project_ ? project_->items(role, versions) : std::vector<ProjectItem>();
  } catch (const Error& error) {
    notices_.fail(error.what());
    return {};
  }
}

std::vector<std::string> Document::removedNames(FileRole role) const {
  try {
    return project_ ? project_->removedNames(role) : std::vector<std::string>();
  } catch (const Error&) {
    return {};  // Listing what is there reports the same error.
  }
}

std::vector<StudyRecord> Document::studies() const {
  try {
    return project_ ? project_->studies() : std::vector<StudyRecord>();
  } catch (const Error& error) {
    notices_.fail(error.what());
    return {};
  }
}

void Document::takeChanges(const std::optional<std::string>& experiment) {
  if (experiment) {
    undoStack_.clear();
    selectExperiment(*experiment);
  }
  emit contentsChanged();
}

void Document::openProject(const QString& path, Project::Open mode) {
  open(path, mode, [](RunControl& /*control*/) { return std::string(); });
}

void Document::openExample(const Example& example, const QString& path) {
  open(path, Project::Open::Existing, [example, file = path.toStdString()](RunControl& control) {
    installExample(example, file, &control);
    return std::string();
  });
}

void Document::importExperiment(const QString& file, const QString& projectPath) {
  undoStack_.clear();  // Its steps may lead back to before this version.
  open(projectPath, Project::Open::Existing,
       [source = file.toStdString(), target = projectPath.toStdString(),
        shown = experiment_ ? experiment_->bundle.spec.name : std::string()](RunControl& /*control*/) {
         if (isParameterSetFile(source)) {
           Project project(target, Project::Open::OrCreate);
           importToml(project, source);
           return shown;
         }
         const ExperimentBundle bundle = loadExperiment(source);
         locateErrors(source, [&] { return resolve(bundle); });
         Project(target, Project::Open::OrCreate).saveExperiment(bundle.snapshot());
         return bundle.spec.name;
       });
}

void Document::addExperiment(const ExperimentBundle& bundle, const QString& projectPath) {
  open(projectPath, Project::Open::Existing,
       [bundle, target = projectPath.toStdString()](RunControl& /*control*/) {
         Project project(target, Project::Open::OrCreate);
         ExperimentBundle added = bundle;
         std::vector<std::string> taken = project.removedNames(FileRole::Experiment);
         addUnique(taken, namesOf(project.items(FileRole::Experiment)));
         added.spec.name = unusedName(bundle.spec.name, taken);
         project.saveExperiment(added.snapshot());
         return added.spec.name;
       });
}

void Document::selectExperiment(const std::string& name) {
  open(projectPath(), Project::Open::Existing, [name](RunControl& /*control*/) { return name; });
}

bool Document::isOpening() const {
  return jobs_.isRunning(openJob);
}

void Document::open(const QString& path, Project::Open mode, const Preparation& prepare) {
  notices_.withdraw();
  const std::string file = QFileInfo(path).absoluteFilePath().toStdString();
  jobs_.start(openJob, tr("Opening"), [this, file, mode, prepare](RunControl& control) -> Jobs::Completion {
    std::string name = prepare(control);
    const Project project(file, mode);
    if (name.empty()) {
      name = lastUsedExperiment(project);
    }
    try {
      const ExperimentPtr experiment =
          name.empty() ? nullptr : OpenExperiment::of(readExperiment(project.experiment(name)));
      return [this, file, experiment] { adopt(file, experiment); };
    } catch (const InputError& error) {
      // One bad experiment must not lock the user out of the rest of the project.
      return [this, file, message = QString(error.what())] {
        adopt(file, nullptr);
        notices_.fail(message);
      };
    }
  });
}

void Document::adopt(const std::string& path, ExperimentPtr experiment) {
  if (!project_ || !isSameFile(project_->path(), path)) {
    project_ = Project(path, Project::Open::Existing);
    undoStack_.clear();
    emit projectOpened();
  }
  show(std::move(experiment), true);
  emit contentsChanged();
}

void Document::show(ExperimentPtr experiment, bool isAnother) {
  experiment_ = std::move(experiment);
  if (isAnother) {
    joint_ = 0;
    emit experimentOpened();
  }
  emit experimentChanged();
}

void Document::setJoint(std::size_t joint) {
  if (experiment_ && joint != joint_ && joint < experiment_->bundle.spec.joints.size()) {
    joint_ = joint;
    emit jointChanged();
  }
}

void Document::edit(const QString& description, const std::function<void(ExperimentBundle&)>& change,
                    std::vector<OtherEdit> others) {
  ExperimentBundle bundle = experiment_->bundle;
  change(bundle);
  if (bundle.snapshot().hash() != experiment_->hash || !others.empty()) {
    undoStack_.push(
        new Replacement(*this, description, OpenExperiment::of(std::move(bundle)), std::move(others)));
  }
}

void Document::editLater(const QString& description, const std::function<void(ExperimentBundle&)>& change,
                         const std::function<void(const QString&)>& done) {
  jobs_.start(editKey, tr("Planning"),
              [=, this, before = experiment_](RunControl& /*control*/) -> Jobs::Completion {
                try {
                  ExperimentBundle bundle = before->bundle;
                  change(bundle);
                  return [=, this, after = OpenExperiment::of(std::move(bundle))] {
                    const bool current = experiment_ == before;
                    if (current && after->hash != before->hash) {
                      undoStack_.push(new Replacement(*this, description, after));
                    }
                    done(current ? QString() : tr("The experiment has changed meanwhile. Try again."));
                  };
                } catch (const Error& error) {
                  return [done, message = QString(error.what())] { done(message); };
                }
              });
}

void Document::cancelLaterEdit() {
  jobs_.cancel(editKey);
}

void Document::beginDrag() {
  ++drags_;
  dragging_ = true;
}

void Document::endDrag() {
  dragging_ = false;
  store();
  emit dragEnded();
}

void Document::store(const std::vector<Snapshot>& others) {
  if (!project_ || !experiment_) {
    return;
  }
  try {
    for (const Snapshot& other : others) {
      project_->saveExperiment(other);
    }
    project_->saveExperiment(experiment_->bundle.snapshot());
    emit contentsChanged();
  } catch (const Error& error) {
    notices_.fail(tr("The edit is not saved. %1").arg(error.what()));
  }
}

}  // namespace twinbench
