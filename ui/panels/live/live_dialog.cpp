#include "ui/panels/live/live_dialog.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>

#include "storage/file/files.h"
#include "storage/wire/seal.h"
#include "ui/document/qt_text.h"
#include "ui/document/workspace.h"
#include "ui/panels/live/connection_form.h"
#include "ui/panels/live/live_panel.h"
#include "ui/widgets/fields.h"
#include "ui/widgets/typed_values.h"

namespace twinbench {
namespace {

constexpr const char* shadowPort = "9870";  // PlotJuggler's.
constexpr const char* plantPort = "9871";

QString connectionFilter() {
  return LiveDialog::tr("Connections (*.toml)");
}

}  // namespace

LiveDialog::LiveDialog(Workspace& workspace, LiveSetup::Role role, QWidget* parent)
    : EditDialog(role == LiveSetup::Role::Plant ? tr("Serve as Plant") : tr("Shadow a Rig"), parent),
      workspace_(workspace),
      role_(role),
      experiment_(workspace.document.experiment()),
      pace_(new QComboBox(this)),
      connection_(new ConnectionForm(experiment_, role, this)) {
  const bool isPlant = role == LiveSetup::Role::Plant;
  group_ = QString(isPlant ? "serve/" : "shadow/") +
           toQt(sha256(workspace.document.project()->path() + '\n' + experiment_->bundle.spec.name));
  form().addRow(plainLabel(isPlant ? tr("A controller sends commands as JSON over UDP, and the twin answers "
                                        "with its sensors' readings.")
                                   : tr("A rig sends telemetry as JSON over UDP. The twin gets its commands, "
                                        "and is compared with it."),
                           this));
  addEndpoint();
  pace_->setObjectName("live.pace");
  pace_->addItems({tr("Wall clock: the twin keeps real time"), tr("Lockstep: one period for each command")});
  if (isPlant) {
    form().addRow(tr("Pace"), pace_);  // It lines up with the rows below.
    form().labelForField(pace_)->setMinimumWidth(fontMetrics().horizontalAdvance(tr("Safe state")));
  } else {
    pace_->hide();
  }
  form().addRow(connection_);
  form().addRow(safetyLabel(this));
  connect(connection_, &ConnectionForm::problemFound, this, &LiveDialog::showProblem);

  buttons().button(QDialogButtonBox::Ok)->setText(tr("&Start"));
  addButton(tr("&Load…"), [this] {
    chooseFileToRead(this, tr("Load a connection"), connectionFilter(),
                     [this](const QString& path) { load(path); });
  })->setObjectName("live.load");
  addButton(tr("Sa&ve…"), [this] { save(); })->setObjectName("live.save");
  recall();
  port_->setFocus();
  resize((isPlant ? 82 : 96) * fontMetrics().horizontalAdvance('0'), isPlant ? 480 : 530);
}

void LiveDialog::addEndpoint() {
  auto* row = new QHBoxLayout;
  const auto add = [&](const char* name, const QString& label, const QString& ifBlank, int stretch) {
    auto* field = new QLineEdit(this);
    field->setObjectName(name);
    field->setAccessibleName(label);
    field->setPlaceholderText(ifBlank);
    if (row->count() > 0) {
      row->addWidget(new QLabel(label, this));
    }
    row->addWidget(field, stretch);
    return field;
  };
  port_ = add("live.port", tr("Port"), tr("any"), 1);
  address_ = add("live.address", tr("Address"), toQt(Endpoint().host), 2);
  keyFile_ = add("live.keyFile", tr("Key file"), tr("none"), 3);
  port_->setToolTip(tr("The UDP port to listen on. A blank, or 0, takes any that is free."));
  address_->setToolTip(tr("The address to listen on. Any but loopback needs a key file."));
  keyFile_->setToolTip(tr("A secret that both ends have. Every message must then be signed with it."));
  auto* browse = new QPushButton(tr("Browse…"), this);
  browse->setAutoDefault(false);
  connect(browse, &QPushButton::clicked, this, [this] {
    chooseFileToRead(this, tr("Choose the key file"), {},
                     [this](const QString& path) { keyFile_->setText(path); });
  });
  row->addWidget(browse);
  form().addRow(tr("Port"), row);
}

void LiveDialog::attempt(const std::function<void()>& action) {
  try {
    showProblem({});
    action();
  } catch (const Error& error) {
    showProblem(error.what());
  }
}

void LiveDialog::recall() {
  QSettings settings;
  settings.beginGroup(group_);
  port_->setText(settings.value("port", role_ == LiveSetup::Role::Plant ? plantPort : shadowPort).toString());
  address_->setText(settings.value("address").toString());
  keyFile_->setText(settings.value("keyFile").toString());
  pace_->setCurrentIndex(settings.value("lockstep").toBool() ? 1 : 0);
  connection_->display({});
  if (const std::string last = settings.value("connection").toString().toStdString(); !last.empty()) {
    attempt([&] { connection_->display(readConnection(last, "the last setup", experiment_->bundle)); });
  }
}

void LiveDialog::load(const QString& path) {
  attempt([&] { connection_->display(loadConnection(path.toStdString(), experiment_->bundle)); });
}

void LiveDialog::save() {
  attempt([this] {
    const auto write = [this, text = writeConnection(checkedConnection())](const QString& path) {
      attempt([&] { writeFile(path.toStdString(), [&](const WriteText& put) { put(text); }); });
    };
    chooseFileToWrite(this, tr("Save the connection"), "connection", connectionFilter(), write);
  });
}

Connection LiveDialog::checkedConnection() const {
  return readConnection(writeConnection(connection_->connection()), "connection", experiment_->bundle);
}

void LiveDialog::submit(const Done& done) {
  const std::string host = address_->text().trimmed().toStdString();
  const double port = typedValue(tr("Port"), port_->text(), "", atLeast(0).upTo(65'535).whole()).value_or(0);
  const LiveSetup setup{
      .role = role_,
      .endpoint = {host.empty() ? Endpoint().host : host, static_cast<std::uint16_t>(port)},
      .key = keyFile_->text().trimmed().isEmpty() ? "" : readKey(keyFile_->text().toStdString()),
      .lockstep = pace_->currentIndex() == 1,
      .connection = checkedConnection()};
  requireKeyBeyondLoopback(setup.endpoint, setup.key);
  workspace_.live.start(setup, done);
  QSettings settings;
  settings.beginGroup(group_);
  settings.setValue("port", port_->text());
  settings.setValue("address", address_->text());
  settings.setValue("keyFile", keyFile_->text());
  settings.setValue("lockstep", setup.lockstep);
  settings.setValue("connection", toQt(writeConnection(setup.connection)));
}

}  // namespace twinbench
