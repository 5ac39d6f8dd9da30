#include "ui/panels/robot/task_dialog.h"

#include <QComboBox>
#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QTableWidget>

#include "app/workflow/experiment/robots.h"
#include "core/base/text.h"
#include "ui/document/document.h"
#include "ui/document/qt_text.h"
#include "ui/widgets/fields.h"
#include "ui/widgets/typed_values.h"

namespace twinbench {
namespace {

enum MoveColumn { Kind, Name, Points, Axis, Turns, Angles, TimeOrSpeed, Acceleration, Hold };

constexpr int withoutStops = 3;  // In the list of kinds, after those of Move::Kind.

Vector3 rounded(Vector3 point) {
  return 1e-3 * Vector3{std::round(1e3 * point.x), std::round(1e3 * point.y), std::round(1e3 * point.z)};
}

bool isSpeed(const QString& text) {
  const std::string typed = typedNumber(text.trimmed());
  std::string_view unit = typed;
  return takeNumber(unit) && isUnitOfKind(unit, "m/s");
}

}  // namespace

TaskDialog::TaskDialog(Document& document, QWidget* parent)
    : EditDialog(tr("Tool motion"), parent),
      document_(document),
      orientation_(new QComboBox(this)),
      moves_(new QTableWidget(0, Hold + 1, this)) {
  resize(1100, 500);
  const ToolProgram& program = document.experiment()->bundle.spec.program;
  const Vector3 here = rounded(initialToolPlacement(document.experiment()->bundle).position);
  const Move back{.points = {here}, .pace = {.duration = 1}, .hold = 2};
  const Task task = program.task.value_or(
      Task{.moves = {{.points = {here - Vector3{0, 0, 0.05}}, .pace = back.pace, .hold = 2}, back}});
  start_ = addField("start", tr("&Start"), shownVector(task.start, "m", "m"),
                    tr("Where the joints put the tool: %1").arg(shownVector(here, "m", "m")));
  angles_ = addField("angles", tr("&Roll, pitch, yaw"), shownVector(task.startAngles, "deg", "rad"),
                     tr("As the joints put the tool"));
  orientation_->setObjectName("orientation");
  orientation_->addItems(
      {tr("Kept if angles are given, or six joints move the tool"), tr("Kept"), tr("Left free")});
  if (program.orients) {
    orientation_->setCurrentIndex(*program.orients ? 1 : 2);
  }
  form().addRow(tr("&Orientation"), orientation_);
  hold_ = addField("hold", tr("First &hold"), shownValue(task.hold, "s", "s"));
  cycles_ = addField("cycles", tr("&Cycles"), QString::number(task.cycles));
  moves_->setObjectName("moves");
  moves_->setHorizontalHeaderLabels({tr("Move"), tr("Name"), tr("End, centre or waypoints"), tr("Axis"),
                                     tr("Turns"), tr("Roll, pitch, yaw"), tr("Time or speed"),
                                     tr("Acceleration"), tr("Hold")});
  moves_->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
  moves_->horizontalHeader()->setSectionResizeMode(Points, QHeaderView::Stretch);
  form().addRow(moves_);
  form().addRow(quietLabel(
      task.isDrawn()
          ? tr("The tool follows segments, from the Trajectory tab. OK replaces them by the moves here, or "
               "by nothing.")
          : tr("Points are in the world frame, with | between waypoints. A circle starts where the tool is."),
      this));
  for (const Move& move : task.moves) {
    addRow(move);
  }
  addButton(tr("&Add a Move"), [this, back] { addRow(back); });
  addButton(tr("R&emove the Move"), [this] {
    moves_->removeRow(moves_->currentRow() >= 0 ? moves_->currentRow() : moves_->rowCount() - 1);
  });
  connect(moves_, &QTableWidget::itemChanged, this, &TaskDialog::enableCells);
  connect(this, &QDialog::rejected, &document, &Document::cancelLaterEdit);
}

void TaskDialog::addRow(const Move& move) {
  const QSignalBlocker blocker(moves_);
  const int row = moves_->rowCount();
  moves_->insertRow(row);
  auto* kind = new QComboBox(moves_);
  kind->addItems({tr("Line"), tr("Circle"), tr("Waypoints"), tr("No stops")});
  kind->setItemData(withoutStops, tr("Waypoints that are passed at speed"), Qt::ToolTipRole);
  kind->setCurrentIndex(move.stops ? static_cast<int>(move.kind) : withoutStops);
  connect(kind, &QComboBox::currentIndexChanged, this, &TaskDialog::enableCells);
  moves_->setCellWidget(row, Kind, kind);
  QStringList points;
  for (const Vector3& point : move.points) {
    points << shownVector(point, "m", "m");
  }
  const Pace& pace = move.pace;
  const QStringList cells{
      toQt(move.name),
      points.join(" | "),
      shownVector(move.axis, "", ""),
      QString::number(move.turns),
      shownVector(move.angles, "deg", "rad"),
      pace.duration ? shownValue(pace.duration, "s", "s") : shownValue(pace.speed, "m/s", "m/s"),
      shownValue(pace.acceleration, "m/s^2", "m/s^2"),
      shownValue(move.hold, "s", "s")};
  for (int column = Name; column <= Hold; ++column) {
    moves_->setItem(row, column, new QTableWidgetItem(cells[column - Name]));
  }
  enableCells();
}

void TaskDialog::enableCells() {
  const QSignalBlocker blocker(moves_);
  for (int row = 0; row < moves_->rowCount(); ++row) {
    const bool circle = static_cast<QComboBox*>(moves_->cellWidget(row, Kind))->currentIndex() ==
                        static_cast<int>(Move::Kind::Circle);
    for (const auto& [column, used] : {std::pair{Axis, circle},
                                       {Turns, circle},
                                       {Acceleration, isSpeed(moves_->item(row, TimeOrSpeed)->text())}}) {
      QTableWidgetItem* cell = moves_->item(row, column);
      cell->setFlags(cell->flags().setFlag(Qt::ItemIsEnabled, used));
    }
  }
}

Move TaskDialog::moveIn(int row) const {
  const auto label = [&](MoveColumn column) {
    return tr("Move %1, %2").arg(row + 1).arg(moves_->horizontalHeaderItem(column)->text().toLower());
  };
  const auto text = [&](MoveColumn column) { return moves_->item(row, column)->text(); };
  const auto value = [&](MoveColumn column, std::string_view unit, const Range& range) {
    return required(label(column), typedValue(label(column), text(column), unit, range));
  };
  const int kind = static_cast<QComboBox*>(moves_->cellWidget(row, Kind))->currentIndex();
  Move move{.kind = kind == withoutStops ? Move::Kind::Waypoints : static_cast<Move::Kind>(kind),
            .name = text(Name).trimmed().toStdString(),
            .stops = kind != withoutStops,
            .angles = typedVector(label(Angles), text(Angles), "rad"),
            .hold = typedValue(label(Hold), text(Hold), "s", holdRange).value_or(0)};
  for (const QString& point : text(Points).split('|')) {
    move.points.push_back(required(label(Points), typedVector(label(Points), point, "m")));
  }
  if (move.points.size() > 1 && move.kind != Move::Kind::Waypoints) {
    throw InputError(label(Points).toStdString() + ": must be one point");
  }
  if (move.kind == Move::Kind::Circle) {
    move.axis = required(label(Axis), typedVector(label(Axis), text(Axis), ""));
    move.turns = value(Turns, "", turnsRange);
  }
  if (isSpeed(text(TimeOrSpeed))) {
    move.pace = {
        {}, value(TimeOrSpeed, "m/s", toolSpeedRange), value(Acceleration, "m/s^2", toolAccelerationRange)};
  } else {
    move.pace.duration = value(TimeOrSpeed, "s", moveDurationRange);
  }
  return move;
}

void TaskDialog::submit(const Done& done) {
  Task task{typedVector(tr("Start"), start_->text(), "m"),
            typedVector(tr("Roll, pitch, yaw"), angles_->text(), "rad"),
            typedValue(tr("First hold"), hold_->text(), "s", holdRange).value_or(0),
            static_cast<int>(typedValue(tr("Cycles"), cycles_->text(), "", cycleRange).value_or(1))};
  for (int row = 0; row < moves_->rowCount(); ++row) {
    task.moves.push_back(moveIn(row));
  }
  ToolProgram program{.suppliesVelocity = document_.experiment()->bundle.spec.program.suppliesVelocity};
  if (!task.moves.empty()) {
    program.task = task;
    program.orients =
        orientation_->currentIndex() == 0 ? std::nullopt : std::optional(orientation_->currentIndex() == 1);
  }
  document_.editLater(
      tr("Change the tool's motion"), [program](ExperimentBundle& bundle) { setProgram(bundle, program); },
      done);
}

}  // namespace twinbench
