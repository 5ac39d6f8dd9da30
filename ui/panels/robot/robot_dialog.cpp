#include "ui/panels/robot/robot_dialog.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTableWidget>

#include "app/workflow/experiment/robot_defaults.h"
#include "app/workflow/experiment/robots.h"
#include "core/base/text.h"
#include "core/load/gravity_load.h"
#include "storage/experiment/catalogue.h"
#include "storage/file/files.h"
#include "ui/document/document.h"
#include "ui/document/qt_text.h"
#include "ui/widgets/fields.h"
#include "ui/widgets/typed_values.h"

namespace twinbench {
namespace {

constexpr const char* defaultKey =
    "default";  // The property of a widget that holds what it was last offered.

enum JointColumn { Joint, Role, Position, Needed, Available };

}  // namespace

RobotDialog::RobotDialog(Document& document, ImportedRobot robot, std::optional<Import> import,
                         QWidget* parent)
    : EditDialog(import ? tr("Import %1").arg(toQt(robot.bundle.spec.model)) : tr("Set up the robot"),
                 parent),
      document_(document),
      robot_(std::move(robot)),
      import_(std::move(import)),
      joints_(new QTableWidget(0, Available + 1, this)),
      overloads_(plainLabel({}, this)),
      notes_(new QPlainTextEdit(this)),
      frame_(new QComboBox(this)),
      contacts_(new QCheckBox(tr("Let links &collide, which needs the exact engine"), this)),
      fixedBase_(new QCheckBox(tr("Hold the floating &base fixed"), this)),
      addsDynamics_(
          new QCheckBox(tr("&Add the model's armature, friction and damping to the actuators' own"), this)),
      fitGains_(new QCheckBox(tr("Fit every joint's &gains to its inertia"), this)) {
  resize(780, 640);
  addJoints();
  addTool();
  addNotes();
  showDefaults();
  connect(this, &QDialog::rejected, &document, &Document::cancelLaterEdit);
  showLoads();
}

void RobotDialog::addJoints() {
  const Mechanism& mechanism = *robot_.bundle.model->mechanism;
  std::vector<std::string> choices = keysOf(robot_.bundle.parameterSets);
  addUnique(choices, catalogueNames());
  addUnique(choices, {idleStateNames.begin(), idleStateNames.end()});
  joints_->setObjectName("joints");
  joints_->setHorizontalHeaderLabels({tr("Joint"), tr("Actuator or state"), tr("Initial position"),
                                      tr("Max. gravity torque"), tr("Stall torque")});
  joints_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
  joints_->horizontalHeader()->setSectionResizeMode(Joint, QHeaderView::ResizeToContents);
  joints_->verticalHeader()->hide();
  joints_->setEditTriggers(QAbstractItemView::NoEditTriggers);
  joints_->setSelectionMode(QAbstractItemView::NoSelection);
  for (const JointInfo& joint : mechanism.joints()) {
    const int row = joints_->rowCount();
    const Mimic* mimic = mechanism.mimicOf(joint.name);
    joints_->insertRow(row);
    joints_->setItem(
        row, Joint,
        new QTableWidgetItem(toQt(joint.name) +
                             (mimic != nullptr ? tr(", mimics %1").arg(toQt(mimic->leader.name)) : "")));
    QComboBox* role = roles_.emplace_back(new QComboBox(joints_));
    role->setObjectName("role." + toQt(joint.name));
    for (const std::string& choice : choices) {
      role->addItem(toQt(fileNameOf(choice)), toQt(choice));
    }
    role->addItem(tr("From a file…"));
    connect(role, &QComboBox::activated, this, [this, role] { chooseRole(role); });
    QLineEdit* position = positions_.emplace_back(new QLineEdit(joints_));
    position->setObjectName("position." + toQt(joint.name));
    connect(position, &QLineEdit::editingFinished, this, &RobotDialog::showLoads);
    joints_->setCellWidget(row, Role, role);
    joints_->setCellWidget(row, Position, position);
  }
  overloads_->setObjectName("overloads");
  overloads_->setForegroundRole(cautionRole);
  form().addRow(joints_);
  form().addRow(overloads_);
}

void RobotDialog::addTool() {
  const Mechanism& mechanism = *robot_.bundle.model->mechanism;
  const Tool tool = robot_.bundle.spec.fittings.tool.value_or(Tool{guessToolFrame(mechanism)});
  frame_->setObjectName("toolFrame");
  for (const FrameInfo& frame : mechanism.frames()) {
    frame_->addItem(toQt(frame.name));
  }
  frame_->setCurrentText(toQt(tool.frame));
  form().addRow(tr("&Tool frame"), frame_);
  offset_ = addField("toolOffset", tr("Tool p&oint, in the tool frame"), shownVector(tool.offset, "m", "m"));
  payload_ = addField("payload", tr("&Payload"), shownValue(tool.payload, "kg", "kg"));
  payloadCentre_ = addField("payloadCentre", tr("Payload c&entre, in the tool frame"),
                            shownVector(tool.payloadCentre, "m", "m"));
  connect(frame_, &QComboBox::activated, this, &RobotDialog::showLoads);
  for (const QLineEdit* field : {offset_, payload_, payloadCentre_}) {
    connect(field, &QLineEdit::editingFinished, this, &RobotDialog::showLoads);
  }
  contacts_->setObjectName("contacts");
  fitGains_->setObjectName("fitGains");
  fitGains_->setChecked(import_.has_value());
  fixedBase_->setObjectName("fixedBase");
  connect(fixedBase_, &QCheckBox::clicked, this, &RobotDialog::showLoads);
  addsDynamics_->setObjectName("addsJointDynamics");
  addsDynamics_->setChecked(robot_.bundle.spec.fittings.addsJointDynamics);
  addsDynamics_->setToolTip(tr(
      "If unticked, each actuator's values replace the model's, which usually describe the same actuator."));
  form().addRow(QString(), contacts_);
  if (mechanism.baseJoints().empty()) {
    fixedBase_->hide();
  } else {
    form().addRow(QString(), fixedBase_);
  }
  form().addRow(QString(), addsDynamics_);
  form().addRow(QString(), fitGains_);
}

void RobotDialog::addNotes() {
  notes_->setObjectName("importNotes");
  notes_->setReadOnly(true);
  notes_->setFixedHeight(4 * notes_->fontMetrics().lineSpacing() + 8);
  form().addRow(notes_);
  if (import_) {
    addButton(tr("Add a &Mesh Folder…"), [this] {
      if (const QString folder =
              QFileDialog::getExistingDirectory(this, tr("A folder with the robot's packages or meshes"));
          !folder.isEmpty()) {
        reject();
        emit meshFolderChosen(folder);
      }
    });
  }
}

void RobotDialog::chooseRole(QComboBox* chooser) {
  if (!chooser->currentData().isValid()) {
    const QString path =
        QFileDialog::getOpenFileName(this, tr("Open a parameter set"), {}, tr("Parameter sets (*.toml)"));
    if (path.isEmpty()) {
      chooser->setCurrentIndex(chooser->property(defaultKey).toInt());
    } else {
      for (QComboBox* role : roles_) {
        role->insertItem(role->count() - 1, QFileInfo(path).fileName(), path);
      }
      chooser->setCurrentIndex(chooser->findData(path));
    }
  }
  showLoads();
}

void RobotDialog::showDefaults() {
  // A widget that still shows its last default takes the new one.
  const auto offer = [](QWidget* widget, const char* property, const QVariant& value) {
    if (const QVariant last = widget->property(defaultKey);
        !last.isValid() || widget->property(property) == last) {
      widget->setProperty(property, value);
    }
    widget->setProperty(defaultKey, value);
  };
  const ExperimentBundle& bundle = robot_.bundle;
  const std::vector<double> pose = startingPose(resolve(standingStill(bundle)));
  const std::vector<JointInfo>& joints = bundle.model->mechanism->joints();
  for (std::size_t i = 0; i < joints.size(); ++i) {
    const JointInfo& joint = joints[i];
    offer(roles_[i], "currentIndex", roles_[i]->findData(toQt(roleOf(bundle, joint.name))));
    offer(positions_[i], "text",
          shownValue(pose[joint.coordinate], joint.motion == Motion::Rotary ? "deg" : "m",
                     unit::position.on(joint.motion)));
  }
  offer(contacts_, "checked", bundle.spec.fittings.contacts);
  offer(fixedBase_, "checked", bundle.spec.fittings.fixedBase);
}

Tool RobotDialog::typedTool() const {
  return {frame_->currentText().toStdString(),
          typedVector(tr("Tool point"), offset_->text(), "m").value_or(Vector3()),
          typedValue(tr("Payload"), payload_->text(), "kg", payloadRange).value_or(0),
          typedVector(tr("Payload's centre"), payloadCentre_->text(), "m").value_or(Vector3()),
          robot_.bundle.spec.fittings.tool.value_or(Tool()).payloadInertia};
}

void RobotDialog::followTool() {
  const Tool tool = typedTool();
  const std::optional<Tool>& chosenFor = robot_.bundle.spec.fittings.tool;
  if (import_ && (tool.frame != chosenFor->frame || tool.payload != chosenFor->payload)) {
    robot_ = importRobot(import_->loaded, tool);
    showDefaults();
  }
}

ExperimentBundle RobotDialog::draft() const {
  ExperimentBundle bundle = robot_.bundle;
  const std::vector<JointInfo>& joints = bundle.model->mechanism->joints();
  std::map<std::string, std::string> roles;
  for (std::size_t i = 0; i < joints.size(); ++i) {
    if (roles_[i]->currentIndex() != roles_[i]->property(defaultKey).toInt()) {
      roles[joints[i].name] = roles_[i]->currentData().toString().toStdString();
    }
  }
  assignRoles(bundle, roles);
  for (std::size_t i = 0; i < joints.size(); ++i) {
    if (const QString name = toQt(joints[i].name);
        positions_[i]->text() != positions_[i]->property(defaultKey)) {
      const double position = required(
          name, typedValue(name, positions_[i]->text(), unit::position.on(joints[i].motion), anyNumber()));
      locateErrors(joints[i].name, [&] { setInitialPosition(bundle, joints[i].name, position); });
    }
  }
  bundle.spec.fittings.contacts = contacts_->isChecked();
  bundle.spec.fittings.fixedBase = fixedBase_->isChecked();
  bundle.spec.fittings.addsJointDynamics = addsDynamics_->isChecked();
  bundle.spec.fittings.tool = typedTool();
  return bundle;
}

void RobotDialog::showLoads() {
  std::vector<GravityLoad> loads;
  Warnings findings;
  try {
    followTool();
    loads = reviewRobot(draft(), findings);
    showProblem({});
  } catch (const Error& error) {
    showProblem(error.what());
  }
  QStringList overloads;
  const std::vector<JointInfo>& joints = robot_.bundle.model->mechanism->joints();
  for (int row = 0; row < joints_->rowCount(); ++row) {
    const auto load = std::find_if(loads.begin(), loads.end(),
                                   [&](const GravityLoad& each) { return each.joint == joints[row].name; });
    for (const JointColumn column : {Needed, Available}) {
      auto* cell = new QTableWidgetItem;
      cell->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
      if (load != loads.end()) {
        cell->setText(toQt(formatQuantity(column == Needed ? load->needed : load->available,
                                          unit::torque.on(load->motion), 3)));
        cell->setForeground(palette().color(load->exceedsStallTorque() ? errorRole : QPalette::Text));
      }
      joints_->setItem(row, column, cell);
    }
    if (load != loads.end() && load->exceedsStallTorque()) {
      overloads << toQt(load->warning().text);
    }
  }
  showError(overloads_, overloads.mid(0, 3).join('\n'));
  std::erase_if(findings, [&](const Finding& each) { return overloads.contains(toQt(each.text)); });
  Warnings notes = robot_.findings;
  addUnique(notes, findings);
  notes_->setPlainText(toQt(join(linesOf(notes), "\n")));
  notes_->setVisible(!notes.empty());
}

void RobotDialog::submit(const Done& done) {
  followTool();
  ExperimentBundle bundle = draft();
  if (fitGains_->isChecked()) {
    fitGains(bundle);
  }
  if (!import_) {
    document_.editLater(
        tr("Set up the robot"), [bundle](ExperimentBundle& open) { open = bundle; }, done);
  } else {
    static_cast<void>(resolve(bundle));
    document_.addExperiment(bundle, import_->projectPath);
    done({});
  }
}

}  // namespace twinbench
