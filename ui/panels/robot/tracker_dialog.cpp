#include "ui/panels/robot/tracker_dialog.h"

#include <QCheckBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>

#include "ui/document/measurement_list.h"
#include "ui/widgets/fields.h"
#include "ui/widgets/typed_values.h"

namespace twinbench {

TrackerDialog::TrackerDialog(MeasurementList& measurements, QStringList paths, QWidget* parent)
    : EditDialog(tr("Tracker data"), parent),
      measurements_(measurements),
      paths_(std::move(paths)),
      registers_(new QCheckBox(tr("&Register the tracker's frame and its reflector"), this)) {
  resize(560, 240);
  QStringList names;
  for (const QString& path : paths_) {
    names << QFileInfo(path).fileName();
  }
  registers_->setObjectName("register");
  form().addRow(tr("Tables"), plainLabel(names.join(", "), this));
  form().addRow(QString(), registers_);
  band_ = addField("band", tr("Limit &band"), {}, tr("The experiment's, or else RP"));
  speed_ = addField("pathSpeed", tr("Commanded &speed"), {}, tr("The tables', or else the experiment's"));
  form().addRow(quietLabel(
      tr("Poses and paths that have no commanded values take those of the open experiment, by name. "
         "Register unless the tracker's software has put the data into the robot's frames."),
      this));
}

void TrackerDialog::submit(const Done& done) {
  TrackerData wanted{.registers = registers_->isChecked(),
                     .band = typedValue(tr("Limit band"), band_->text(), "m", extentRange),
                     .speed = typedValue(tr("Commanded speed"), speed_->text(), "m/s", toolSpeedRange)};
  for (const QString& path : paths_) {
    wanted.tables.push_back(path.toStdString());
  }
  measurements_.add(wanted, done);
}

}  // namespace twinbench
