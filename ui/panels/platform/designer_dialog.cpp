#include "ui/panels/platform/designer_dialog.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QMessageBox>
#include <QPointer>
#include <QScreen>
#include <QScrollArea>

#include "app/workflow/experiment/platform_tables.h"
#include "app/workflow/experiment/platforms.h"
#include "core/base/text.h"
#include "core/platform/platform_model.h"
#include "storage/experiment/design_file.h"
#include "storage/file/files.h"
#include "ui/document/qt_text.h"
#include "ui/document/workspace.h"
#include "ui/panels/platform/design_form.h"
#include "ui/panels/platform/platform_view.h"
#include "ui/panels/platform/pose_panel.h"
#include "ui/widgets/dialog_buttons.h"
#include "ui/widgets/fields.h"
#include "ui/widgets/text_dialog.h"

namespace twinbench {
namespace {

struct Export {
  const char* name;
  const char* text;
  const char* suffix;  ///< After the design's name.
  const char* filter;
  std::string (*write)(const PlatformDesign&);
};

constexpr std::array<Export, 3> exports{{
    {"export.design", "The &Design as TOML…", "", "TOML (*.toml)", writeDesign},
    {"export.joints", "The &Joints as CSV, for CAD…", "-joints", "CSV (*.csv)", jointTable},
    {"export.model", "The &Model as MJCF…", "", "MJCF (*.xml)", platformModel},
}};

}  // namespace

DesignerDialog::DesignerDialog(Workspace& workspace, const PlatformDesign& design, std::string name,
                               QString projectPath, QWidget* parent)
    : QDialog(parent),
      workspace_(workspace),
      name_(std::move(name)),
      projectPath_(std::move(projectPath)),
      kept_(design),
      draft_(new PlatformDraft(workspace.jobs, design, this)),
      form_(new DesignForm(*draft_, this)),
      view_(new PlatformView(*draft_, this)),
      versionChooser_(new QComboBox(this)),
      error_(errorLabel(this)),
      status_(quietLabel({}, this)) {
  setObjectName("designer");
  error_->setObjectName("designError");
  status_->setObjectName("designStatus");
  auto* scroller = new QScrollArea(this);
  scroller->setFrameShape(QFrame::NoFrame);
  scroller->setWidgetResizable(true);
  scroller->setWidget(form_);
  scroller->setFixedWidth(form_->sizeHint().width() + 6 * fontMetrics().averageCharWidth());
  auto* pose = new PosePanel(*draft_, this);
  pose->setFixedWidth(scroller->maximumWidth());

  // Under the picture, so that a slider stays under the pointer when an error comes and goes.
  auto* middle = new QVBoxLayout;
  middle->addWidget(view_, 1);
  middle->addWidget(error_);
  auto* panels = new QHBoxLayout;
  panels->addWidget(scroller);
  panels->addLayout(middle, 1);
  panels->addWidget(pose);
  auto* layout = new QVBoxLayout(this);
  layout->addLayout(panels, 1);
  layout->addLayout(makeButtons());
  resize(QSize(1500, 860).boundedTo(screen()->availableSize() - QSize(30, 70)));

  connect(draft_, &PlatformDraft::designChanged, this, [this] {
    status_->clear();
    showState();
  });
  connect(&workspace.document, &Document::contentsChanged, this, &DesignerDialog::listVersions);
  connect(versionChooser_, &QComboBox::activated, this, &DesignerDialog::openVersion);
  connect(this, &QDialog::finished, &workspace.document, &Document::cancelLaterEdit);
  listVersions();
}

QLayout* DesignerDialog::makeButtons() {
  auto* buttons = new DialogButtons(this);
  const auto add = [&](const char* name, const QString& text, const QString& help,
                       const std::function<void()>& action) {
    QPushButton* button = buttons->add(name, text, QDialogButtonBox::ActionRole, action);
    button->setToolTip(help);
    button->setAutoDefault(false);  // Enter ends a field's edit, and no more.
    return button;
  };
  undo_ = add("design.undo", tr("&Undo"), tr("Takes back the last change to the draft."),
              [this] { draft_->undo(); });
  undo_->setShortcut(QKeySequence::Undo);
  QPushButton* exporter = add("design.export", tr("&Export"), {}, [] {});
  save_ = add("design.save", tr("&Save a Version"),
              tr("Keeps the design in the project, and changes no experiment."), [this] { save(); });
  QPushButton* starter =
      add("design.start", tr("&New Experiment…"), tr("Gives the platform six actuators and a first motion."),
          [this] { startExperiment(); });
  apply_ = add("design.apply", tr("&Apply to the Experiment"),
               tr("Gives the open experiment this design, as one undo step."), [this] { apply(); });
  add("design.close", tr("Close"), {}, [this] { reject(); });
  addExports(exporter);
  needValidDesign_ = {exporter, starter};

  versionChooser_->setObjectName("design.version");
  versionChooser_->setAccessibleName(tr("Version"));
  versionChooser_->setToolTip(tr("The project's designs. Choose one to open it."));
  versionChooser_->setPlaceholderText(tr("Not saved in the project"));
  versionChooser_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  versionChooser_->setMinimumContentsLength(24);
  versionChooser_->setFocusPolicy(Qt::StrongFocus);
  buttons->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
  status_->setWordWrap(false);
  status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  auto* line = new QHBoxLayout;
  line->addWidget(versionChooser_);
  line->addWidget(status_, 1);
  line->addWidget(buttons);
  return line;
}

void DesignerDialog::addExports(QPushButton* button) {
  auto* menu = new QMenu(button);
  button->setMenu(menu);
  for (const Export& format : exports) {
    const auto write = [this, format](const QString& path) {
      attempt([&] {
        writeFile(path.toStdString(), [&](const WriteText& text) { text(format.write(draft_->values())); });
        if (format.write == writeDesign) {
          kept_ = draft_->values();
        }
        status_->setText(tr("Wrote %1.").arg(toQt(fileNameOf(path.toStdString()))));
      });
    };
    menu->addAction(tr(format.text), this,
                    [this, format, write] {
                      chooseFileToWrite(this, tr("Export"), toQt(stemOf(name_)) + format.suffix,
                                        tr(format.filter), write);
                    })
        ->setObjectName(format.name);
  }
}

void DesignerDialog::attempt(const std::function<void()>& action) {
  try {
    action();
    showState();
  } catch (const Error& error) {
    showError(error_, error.what());
  }
}

void DesignerDialog::listVersions() {
  attempt([this] {
    versions_ = storedDesigns(workspace_.document);
    versionChooser_->clear();
    for (const StoredDesign& each : versions_) {
      versionChooser_->addItem(
          tr("%1, version %2").arg(toQt(each.item.name), QString::number(each.item.version)));
      versionChooser_->setItemData(versionChooser_->count() - 1, toQt(each.item.created), Qt::ToolTipRole);
    }
  });
}

void DesignerDialog::openVersion(int index) {
  name_ = versions_.at(index).item.name;
  draft_->edit(versions_[index].design);
  form_->fitSliders();
  view_->resetCamera();
}

int DesignerDialog::versionShown() const {
  const auto isShown = [this](const StoredDesign& each) {
    return each.item.name == name_ && each.design == draft_->values();
  };
  if (const int chosen = versionChooser_->currentIndex(); chosen >= 0 && isShown(versions_.at(chosen))) {
    return chosen;
  }
  return static_cast<int>(versions_.rend() - std::find_if(versions_.rbegin(), versions_.rend(), isShown)) - 1;
}

void DesignerDialog::showState() {
  const ExperimentPtr& open = workspace_.document.experiment();
  const std::optional<PlatformDesign> used = open ? designOf(open->bundle) : std::nullopt;
  const bool isValid = draft_->error().isEmpty();
  setWindowTitle(tr("%1 – Platform designer").arg(toQt(name_)));
  showError(error_,
            isValid
                ? QString()
                : tr("%1.\nThe picture and the figures are of the last valid design.").arg(draft_->error()));
  versionChooser_->setCurrentIndex(versionShown());
  undo_->setEnabled(draft_->canUndo());
  for (QPushButton* button : needValidDesign_) {
    button->setEnabled(isValid);
  }
  save_->setEnabled(isValid && versionShown() < 0);
  apply_->setVisible(used.has_value());
  apply_->setEnabled(isValid && used != draft_->values());
}

void DesignerDialog::save() {
  attempt([this] { storeDesign(workspace_.document, projectPath_, name_, draft_->values()); });
}

void DesignerDialog::apply() {
  const auto done = [this, dialog = QPointer(this)](const QString& problem) {
    if (dialog.isNull()) {
      return;
    }
    const ExperimentSpec& spec = workspace_.document.experiment()->bundle.spec;
    if (problem.isEmpty()) {
      name_ = spec.model;
    }
    showState();
    status_->setText(problem.isEmpty() ? tr("Applied to %1.").arg(toQt(spec.name)) : QString());
    if (!problem.isEmpty()) {
      showError(error_, tr("The experiment keeps its design, since it cannot use this one: %1").arg(problem));
    }
  };
  apply_->setEnabled(false);
  status_->setText(tr("Planning the motion…"));
  workspace_.document.editLater(
      tr("Change the design"),
      [design = draft_->values()](ExperimentBundle& bundle) { setDesign(bundle, design); }, done);
}

void DesignerDialog::startExperiment() {
  const auto submit = [this](const std::string& name, const std::string& /*note*/,
                             const std::function<void(const QString&)>& done) {
    if (name.empty()) {
      throw InputError("The experiment needs a name.");
    }
    ExperimentBundle bundle = platformExperiment(draft_->values(), name);
    bundle.spec.model = name_;  // So that its versions follow on from those that are saved.
    bundle.model = modelOf(draft_->values(), name_);
    static_cast<void>(resolve(bundle));
    workspace_.document.addExperiment(bundle, projectPath_);
    kept_ = draft_->values();
    done({});
    accept();
  };
  const std::vector<std::string> taken =
      namesOf(workspace_.document.items(FileRole::Experiment, Project::Versions::Latest));
  openDialog(new TextDialog(tr("New experiment on this platform"), toQt(unusedName(stemOf(name_), taken)),
                            std::nullopt, submit, this));
}

void DesignerDialog::reject() {
  if (draft_->values() == kept_ || versionShown() >= 0) {
    QDialog::reject();
    return;
  }
  auto* question = new QMessageBox(QMessageBox::Question, tr("Platform designer"),
                                   tr("The changes to the design are not saved."),
                                   QMessageBox::Discard | QMessageBox::Cancel, this);
  question->setDefaultButton(QMessageBox::Cancel);
  question->button(QMessageBox::Discard)->setObjectName("design.discard");
  question->button(QMessageBox::Cancel)->setObjectName("design.keep");
  connect(question->button(QMessageBox::Discard), &QAbstractButton::clicked, this,
          [this] { QDialog::reject(); });
  openDialog(question);
}

}  // namespace twinbench
