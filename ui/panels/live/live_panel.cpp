#include "ui/panels/live/live_panel.h"

#include <QCheckBox>
#include <QEvent>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QScrollArea>
#include <QSplitter>
#include <QVBoxLayout>

#include "core/simulation/setup.h"
#include "ui/document/live_session.h"
#include "ui/document/qt_text.h"
#include "ui/widgets/fields.h"
#include "ui/widgets/table_view.h"
#include "viz/plot/colours.h"

namespace twinbench {
namespace {

using Tone = Table::Tone;

constexpr int tableMilliseconds = 400;  // Figures that change faster cannot be read.
constexpr double silenceTimeout = 1;    // s without a sample, after which data counts as missing.

QString tr(const char* text) {
  return LivePanel::tr(text);
}

/// Each status has its own mark and words, so that none is told by its colour alone.
struct LiveStatus {
  QString headline;
  Tone tone = Tone::Plain;
};

/// The channels that have a band, by whether the rig is sending them.
struct BandedChannels {
  QStringList watched;
  QStringList missing;

  explicit BandedChannels(const LiveSession& session) {
    const LiveFeed& feed = session.feed();
    for (const JointTelemetry& joint : session.telemetry()) {
      for (const Signal signal : measuredSignals) {
        if (const std::string channel = channelName(joint.name, nameOf(signal)); joint.bands[signal] > 0) {
          if (latestOf(feed.rig, channel, feed.time - silenceTimeout)) {
            watched << toQt(channel);
          } else {
            missing << toQt(channel);
          }
        }
      }
    }
  }
};

std::optional<QString> alarmHeadlineOf(const LiveFeed& feed) {
  if (feed.stop) {
    const QString headline =
        feed.isAlarmed || feed.isBlind ? tr("▲ ALARM, and ■ STOP SENT at %1 s") : tr("■ STOP SENT at %1 s");
    return headline.arg(feed.stop->time, 0, 'f', 2);
  }
  if (feed.isBlind) {
    return tr("▲ ALARM: unable to watch");
  }
  if (feed.isAlarmed) {
    return tr("▲ ALARM: beyond a band");
  }
  return feed.prediction ? std::optional(tr("▲ PREDICTED: a limit will be passed")) : std::nullopt;
}

LiveStatus statusOf(const LiveSession& session) {
  const LiveFeed& feed = session.feed();
  const bool isShadow = session.isShadow();
  if (session.state() == LiveSession::State::Ending) {
    return {tr("Ending, and storing the session…")};
  }
  if (const std::optional<QString> alarm = alarmHeadlineOf(feed)) {
    return {*alarm, Tone::Bad};
  }
  if (feed.isDone) {
    return feed.alarm ? LiveStatus{tr("△ The rig is done, after an alarm"), Tone::Caution}
                      : LiveStatus{tr("○ The rig is done")};
  }
  if (feed.twin.size() == 0) {
    return {isShadow ? tr("○ Waiting for telemetry") : tr("○ Waiting for a controller")};
  }
  if (session.silence() > silenceTimeout) {
    return {tr("○ No data for %1 s").arg(static_cast<int>(session.silence())), Tone::Caution};
  }
  if (!isShadow) {
    return feed.watchdog ? LiveStatus{tr("△ Serving, after a watchdog trip"), Tone::Caution}
                         : LiveStatus{tr("● Serving, at %1 s").arg(feed.time, 0, 'f', 1), Tone::Good};
  }
  const BandedChannels banded(session);
  if (!banded.missing.isEmpty()) {
    return {tr("△ No values to watch for %1")
                .arg(banded.missing.front() + (banded.missing.size() > 1 ? tr(" and others") : "")),
            Tone::Caution};
  }
  if (banded.watched.isEmpty()) {
    return {tr("○ Following, with no band to watch"), Tone::Caution};
  }
  return feed.alarm ? LiveStatus{tr("△ Within the bands, after an alarm"), Tone::Caution}
                    : LiveStatus{tr("✓ Within the bands"), Tone::Good};
}

QString lineOf(const LiveEvent& event) {
  return tr("%1 s, %2: %3").arg(QString::number(event.time, 'f', 3), toQt(event.name()), toQt(event.text));
}

QLabel* headingLabel(const QString& text, QWidget* parent) {
  QLabel* label = plainLabel(text, parent);
  QFont bold = label->font();
  bold.setBold(true);
  label->setFont(bold);
  return label;
}

}  // namespace

QLabel* safetyLabel(QWidget* parent) {
  QLabel* label = quietLabel(tr("This is soft real time, not a safety system."), parent);
  label->setObjectName("live.safety");
  return label;
}

LivePanel::LivePanel(LiveSession& session)
    : session_(session),
      state_(headingLabel({}, this)),
      detail_(plainLabel({}, this)),
      arm_(new QCheckBox(tr("&Arm the stop"), this)),
      standIn_(new QPushButton(tr("Start a Stand-in Rig"), this)),
      end_(new QPushButton(tr("End"), this)),
      tables_(new QVBoxLayout),
      events_(new QListWidget(this)) {
  const LiveSetup& setup = session.setup();
  const QString pace =
      setup.lockstep ? tr("Serving \"%1\" in lockstep") : tr("Serving \"%1\" by the wall clock");
  QLabel* address = plainLabel((session.isShadow() ? tr("Shadowing with \"%1\"") : pace)
                                       .arg(toQt(session.experiment()->bundle.spec.name)) +
                                   (setup.key.empty() ? tr(", on UDP %1.") : tr(", on UDP %1, with a key."))
                                       .arg(toQt(setup.endpoint.text())),
                               this);
  address->setObjectName("live.listening");
  address->setTextInteractionFlags(Qt::TextSelectableByMouse);
  state_->setObjectName("live.state");
  state_->setAutoFillBackground(true);
  state_->setMargin(7);
  scaleFont(state_, 1.2);
  detail_->setObjectName("live.danger");
  detail_->setForegroundRole(errorRole);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(6, 2, 6, 4);
  layout->addWidget(state_);
  layout->addLayout(makeSwitches());
  layout->addWidget(address);
  layout->addWidget(detail_);
  layout->addWidget(makeLists(), 1);
  layout->addWidget(safetyLabel(this));

  connect(&session, &LiveSession::stateChanged, this, &LivePanel::showState);
  connect(&session, &LiveSession::updated, this, [this] {
    const QString alerts = detail_->text();
    showState();
    if (!sinceTables_.isValid() || detail_->text() != alerts || sinceTables_.hasExpired(tableMilliseconds)) {
      sinceTables_.start();
      showTables();
      showEvents();
    }
  });
  showState();
}

QLayout* LivePanel::makeSwitches() {
  arm_->setObjectName("live.arm");
  arm_->setToolTip(tr("While the stop is armed, an alarm or a prediction sends the rig a stop message."));
  arm_->setVisible(session_.isShadow());
  standIn_->setObjectName("live.standIn");
  standIn_->setToolTip(tr("Plays the experiment as a simulated rig, with the faults that were set up."));
  end_->setObjectName("live.end");
  end_->setToolTip(tr("Ends the session, and keeps it (Shift+F5)"));
  connect(arm_, &QCheckBox::clicked, &session_, &LiveSession::setArmed);
  connect(standIn_, &QPushButton::clicked, &session_, &LiveSession::startStandIn);
  connect(end_, &QPushButton::clicked, &session_, &LiveSession::end);
  auto* row = new QHBoxLayout;
  row->addWidget(arm_);
  row->addStretch();
  row->addWidget(standIn_);
  row->addWidget(end_);
  return row;
}

QWidget* LivePanel::makeLists() {
  auto* page = new QWidget;
  page->setLayout(tables_);
  tables_->setContentsMargins({});
  tables_->setSpacing(3);
  tables_->addStretch();
  auto* scroll = new QScrollArea;
  scroll->setFrameShape(QFrame::NoFrame);
  scroll->setWidgetResizable(true);
  scroll->setWidget(page);
  events_->setObjectName("live.events");
  events_->setAccessibleName(tr("Events"));
  events_->setWordWrap(true);
  events_->setAlternatingRowColors(true);
  events_->setSelectionMode(QAbstractItemView::NoSelection);
  events_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  auto* below = new QWidget;
  auto* layout = new QVBoxLayout(below);
  layout->setContentsMargins({});
  layout->setSpacing(3);
  layout->addWidget(headingLabel(tr("Events, newest first"), below));
  layout->addWidget(events_);
  auto* splitter = new QSplitter(Qt::Vertical, this);
  splitter->addWidget(scroll);
  splitter->addWidget(below);
  splitter->setSizes({6500, 3500});
  return splitter;
}

void LivePanel::showState() {
  const auto [headline, tone] = statusOf(session_);
  const QColor ink = inkOf(tone, palette());
  const QColor base = palette().color(QPalette::Base);
  QPalette colours = state_->palette();
  colours.setColor(QPalette::Window, tone == Tone::Bad ? ink : blend(base, ink, 0.12F));
  colours.setColor(QPalette::WindowText, tone == Tone::Bad ? base : ink);
  state_->setPalette(colours);
  state_->setText(headline);
  QStringList alerts;
  const LiveFeed& feed = session_.feed();
  for (const std::optional<LiveEvent>& event : {feed.alarm, feed.prediction, feed.watchdog, feed.storage}) {
    if (event) {
      alerts << lineOf(*event);
    }
  }
  showError(detail_, alerts.join('\n'));
  const bool isRunning = session_.state() == LiveSession::State::Running;
  arm_->setChecked(session_.isArmed());
  arm_->setEnabled(isRunning);
  end_->setEnabled(isRunning);
  if (standIn_->hasFocus() && !session_.canStartStandIn()) {
    setFocus();  // End would get it, and then a second press of the space bar.
  }
  standIn_->setVisible(session_.canStartStandIn());
}

void LivePanel::showTables() {
  const std::vector<StudyResult::Section>& status = session_.feed().status;
  while (sections_.size() < status.size()) {
    const auto [title, view] = sections_.emplace_back(
        headingLabel({}, this), new TableView(QString("live.table%1").arg(sections_.size() + 1), this));
    scaleFont(view, 0.95);
    view->setSelectionMode(QAbstractItemView::NoSelection);
    view->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    tables_->insertWidget(tables_->count() - 1, title);
    tables_->insertWidget(tables_->count() - 1, view);
  }
  for (std::size_t i = 0; i < sections_.size(); ++i) {
    const auto [title, view] = sections_[i];
    title->setVisible(i < status.size());
    view->setVisible(i < status.size());
    if (i < status.size()) {
      title->setText(toQt(status[i].title));
      view->setTable(status[i].table);
      view->fitToRows();
    }
  }
}

void LivePanel::showEvents() {
  const LiveFeed& feed = session_.feed();
  if (std::exchange(eventsShown_, feed.eventCount) == feed.eventCount) {
    return;
  }
  int row = 0;
  for (auto entry = feed.events.rbegin(); entry != feed.events.rend(); ++entry, ++row) {
    QListWidgetItem* item = row < events_->count() ? events_->item(row) : new QListWidgetItem(events_);
    const QString line = lineOf(entry->latest);
    item->setText(entry->count > 1 ? tr("%1 (the last of %2)").arg(line, QString::number(entry->count))
                                   : line);
  }
}

void LivePanel::changeEvent(QEvent* event) {
  QWidget::changeEvent(event);
  if (event->type() == QEvent::PaletteChange) {
    showState();
  }
}

}  // namespace twinbench
