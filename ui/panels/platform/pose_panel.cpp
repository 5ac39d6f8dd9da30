#include "ui/panels/platform/pose_panel.h"

#include <QEvent>
#include <QGridLayout>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <numbers>

#include "core/base/text.h"
#include "core/task/task.h"
#include "ui/document/qt_text.h"
#include "ui/panels/platform/platform_scene.h"
#include "ui/widgets/fields.h"
#include "ui/widgets/table_view.h"
#include "ui/widgets/value_slider.h"

namespace twinbench {
namespace {

constexpr double degree = std::numbers::pi / 180;
constexpr Range turn = atLeast(-std::numbers::pi).upTo(std::numbers::pi);

enum Column { LegColumn, LengthColumn, BaseColumn, PlatformColumn, ForceColumn, ColumnCount };

/// The column of the figure that shows the limit.
Column columnOf(PlatformLimit limit) {
  switch (limit) {
    case PlatformLimit::Retracted:
    case PlatformLimit::Extended:
      return LengthColumn;
    case PlatformLimit::BaseAngle:
      return BaseColumn;
    case PlatformLimit::PlatformAngle:
      return PlatformColumn;
    case PlatformLimit::Singularity:
      return ForceColumn;
    default:
      return LegColumn;
  }
}

QString marked(const QString& text) {
  return "✕ " + text;
}

QLabel* namedLabel(const char* name, QWidget* parent) {
  QLabel* label = plainLabel({}, parent);
  label->setObjectName(name);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  return label;
}

QPalette::ColorRole conditioningRole(double conditioning) {
  if (conditioning < singularConditioning) {
    return errorRole;
  }
  return conditioning < poorConditioning ? cautionRole : QPalette::WindowText;
}

void showFigure(QLabel* label, const QString& text, QPalette::ColorRole role) {
  if (role == errorRole) {
    label->setText(marked(text));
  } else {
    label->setText(role == cautionRole ? "! " + text : text);
  }
  label->setForegroundRole(role);
}

}  // namespace

PosePanel::PosePanel(PlatformDraft& draft, QWidget* parent)
    : QWidget(parent),
      draft_(draft),
      legs_(new TableView("legs", this)),
      error_(errorLabel(this)),
      conditioning_(namedLabel("conditioning", this)),
      clearance_(namedLabel("clearance", this)),
      verdict_(namedLabel("violations", this)),
      warnings_(namedLabel("poseWarnings", this)),
      emptiness_(namedLabel("emptyWorkspace", this)) {
  error_->setObjectName("poseError");
  conditioning_->setToolTip(
      plainToolTip(tr("The smallest singular value of the legs' Jacobian divided by the largest. It is 0 at "
                      "a singularity.")));
  clearance_->setToolTip(tr("The minimum gap between two legs' surfaces."));
  Table table{{"Leg", "Length\n[mm]", "Base\njoint [°]", "Platform\njoint [°]", "Static\nforce [N]"}};
  table.rows.assign(legCount, {std::vector<std::string>(ColumnCount)});
  legs_->setTable(table);
  legs_->setSelectionMode(QAbstractItemView::NoSelection);
  legs_->setFocusPolicy(Qt::NoFocus);
  legs_->header()->setSectionResizeMode(QHeaderView::Stretch);
  legs_->header()->setSectionResizeMode(LegColumn, QHeaderView::ResizeToContents);
  legs_->headerItem()->setToolTip(ForceColumn,
                                  tr("The actuator force that holds the pose; positive when it pushes."));
  legs_->setFixedHeight(legs_->header()->sizeHint().height() +
                        static_cast<int>(legCount) * legs_->sizeHintForRow(0) + 2);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(4, 0, 0, 0);
  for (QWidget* part :
       std::initializer_list<QWidget*>{makeSliders(), error_, legs_, conditioning_, clearance_}) {
    layout->addWidget(part);
  }
  layout->addWidget(makeMessages(), 1);
  connect(&draft, &PlatformDraft::poseChanged, this, &PosePanel::showPose);
  connect(&draft, &PlatformDraft::workspaceChanged, this, &PosePanel::showWorkspace);
  showPose();
}

QWidget* PosePanel::makeSliders() {
  constexpr std::array<std::string_view, 6> labels{"x", "y", "z", "Roll", "Pitch", "Yaw"};
  auto* sliders = new QWidget(this);
  auto* grid = new QGridLayout(sliders);
  grid->setContentsMargins(0, 0, 0, 0);
  grid->setVerticalSpacing(3);
  addHeading(tr("Pose"), grid);
  auto* home = new QPushButton(tr("&Home"), sliders);
  home->setObjectName("home");
  home->setAutoDefault(false);
  home->setToolTip(tr("Go to the home pose: level, at half the stroke"));
  grid->addWidget(home, grid->rowCount() - 1, 2);
  connect(home, &QPushButton::clicked, &draft_, &PlatformDraft::goHome);
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    const FieldInfo info = axis < 3
                               ? FieldInfo{toolAxisNames[axis], labels[axis], unit::length, coordinateRange,
                                           "The position of the platform's centre, in the base's frame."}
                               : FieldInfo{toolAxisNames[axis], labels[axis], Unit("rad"), turn,
                                           "The platform is turned by Rz(yaw)·Ry(pitch)·Rx(roll)."};
    axes_[axis] = new ValueSlider(info, grid);
    connect(axes_[axis], &ValueSlider::edited, this, [this, axis](double value) { draft_.jog(axis, value); });
    connect(axes_[axis], &ValueSlider::refused, this,
            [this](const QString& reason) { showError(error_, reason); });
  }
  return sliders;
}

QWidget* PosePanel::makeMessages() {
  auto* messages = new QWidget;
  auto* layout = new QVBoxLayout(messages);
  layout->setContentsMargins(0, 0, 0, 0);
  warnings_->setForegroundRole(cautionRole);
  emptiness_->setForegroundRole(cautionRole);
  for (QLabel* label : {emptiness_, warnings_, verdict_}) {
    layout->addWidget(label);
  }
  layout->addStretch();
  auto* area = new QScrollArea(this);
  area->setFrameShape(QFrame::NoFrame);
  area->setWidgetResizable(true);
  area->setWidget(messages);
  return area;
}

void PosePanel::showPose() {
  // Far enough to leave the workspace of a usual design on every side, and to turn into its singularity.
  const PlatformDesign& design = draft_.platform().design();
  const double sideways = std::min(1.5 * design.stroke, design.legLength + design.stroke);
  const double middle = draft_.platform().geometry().middleHeight;
  const std::array<double, 6> halfSpan{sideways,    sideways,    design.stroke,
                                       60 * degree, 60 * degree, 100 * degree};
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    const double centre = axis == 2 ? middle : 0.0;
    axes_[axis]->setSpan(centre - halfSpan[axis], centre + halfSpan[axis]);
    axes_[axis]->display(draft_.coordinates()[axis]);
  }
  showError(error_, {});
  showLegs();

  const PlatformPose& pose = draft_.pose();
  QStringList messages;
  bool touch = false;
  for (const Violation& violation : pose.violations) {
    messages.insert(violation.limit == PlatformLimit::Singularity ? 0 : messages.size(),
                    marked(toQt(violation.message)));
    touch = touch || violation.limit == PlatformLimit::Clearance;
  }
  showFigure(conditioning_, tr("Conditioning %1, where 0 is singular").arg(pose.conditioning, 0, 'f', 4),
             conditioningRole(pose.conditioning));
  showFigure(clearance_,
             tr("Clearance %1 mm, between legs %2 and %3")
                 .arg(1e3 * pose.clearance, 0, 'f', 1)
                 .arg(pose.closestLegs[0] + 1)
                 .arg(pose.closestLegs[1] + 1),
             touch ? errorRole : QPalette::WindowText);
  verdict_->setText(pose.feasible() ? tr("The pose is within every limit.") : messages.join('\n'));
  verdict_->setForegroundRole(pose.feasible() ? QPalette::WindowText : errorRole);
  showError(warnings_, toQt(join(pose.warnings, "\n")));
  showWorkspace();
}

void PosePanel::showLegs() {
  const PlatformPose& pose = draft_.pose();
  for (std::size_t leg = 0; leg < legCount; ++leg) {
    const auto figure = [](double value) {
      return std::isnan(value) ? QString("–") : QString::number(value, 'f', 1);
    };
    const std::array<QString, ColumnCount> cells{
        QString::number(leg + 1), figure(1e3 * pose.lengths[leg]), figure(pose.baseAngles[leg] / degree),
        figure(pose.platformAngles[leg] / degree), figure(pose.staticForces[leg])};
    const std::vector<PlatformLimit> limits = limitsBrokenBy(leg, pose);
    QTreeWidgetItem* row = legs_->topLevelItem(static_cast<int>(leg));
    for (int column = 0; column < ColumnCount; ++column) {
      const bool broken = std::any_of(limits.begin(), limits.end(),
                                      [&](PlatformLimit limit) { return columnOf(limit) == column; });
      row->setText(column, broken ? marked(cells[column]) : cells[column]);
      row->setForeground(column, inkOf(broken ? Table::Tone::Bad : Table::Tone::Plain, palette()));
    }
  }
}

void PosePanel::showWorkspace() {
  showError(emptiness_, draft_.workspace() && draft_.isWorkspaceCurrent() ? toQt(draft_.workspace()->whyEmpty)
                                                                          : QString());
}

void PosePanel::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) {
    // After the table has given its rows their own colours again.
    QMetaObject::invokeMethod(this, &PosePanel::showLegs, Qt::QueuedConnection);
  }
  QWidget::changeEvent(event);
}

}  // namespace twinbench
