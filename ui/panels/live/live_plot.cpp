#include "ui/panels/live/live_plot.h"

#include <QAbstractItemView>
#include <QCheckBox>
#include <QComboBox>
#include <QEvent>
#include <QLabel>
#include <QVBoxLayout>

#include "ui/document/qt_text.h"
#include "ui/figures/live_lanes.h"
#include "ui/figures/plot_lanes.h"
#include "ui/widgets/fields.h"
#include "ui/widgets/table_view.h"

namespace twinbench {
namespace {

QComboBox* makeChooser(const char* name, const QString& purpose, QWidget* parent) {
  auto* chooser = new QComboBox(parent);
  chooser->setObjectName(name);
  chooser->setToolTip(purpose);
  chooser->setAccessibleName(purpose);
  chooser->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  chooser->setMinimumContentsLength(7);
  chooser->setMaxVisibleItems(30);
  return chooser;
}

/// What can raise an alarm comes first, since it gets the residual's lane.
Signal firstShown(const JointTelemetry& joint) {
  const auto* watched =
      std::ranges::find_if(measuredSignals, [&](Signal each) { return joint.bands[each] > 0; });
  return watched == measuredSignals.end() ? Signal::Position : *watched;
}

}  // namespace

LivePlot::LivePlot(const LiveSession& session, std::size_t joint)
    : session_(session),
      joint_(makeChooser("live.shownJoint", tr("The joint to plot"), this)),
      upper_(makeChooser("live.upper", tr("The upper channel"), this)),
      lower_(makeChooser("live.lower", tr("The lower channel"), this)),
      hold_(new QCheckBox(tr("Hold"), this)),
      legend_(legendLabel(this)),
      plot_(new SignalPlot(this)) {
  setAutoFillBackground(true);
  setBackgroundRole(QPalette::Base);
  for (const JointTelemetry& each : session.telemetry()) {
    joint_->addItem(toQt(each.name));
  }
  joint_->setCurrentIndex(std::min(static_cast<int>(joint), joint_->count() - 1));
  joint_->setVisible(joint_->count() > 1);
  hold_->setObjectName("live.hold");
  hold_->setToolTip(tr("Keeps the plots as they are, to zoom into them. The session goes on."));
  legend_->setObjectName("live.legend");
  plot_->setObjectName("live.signals");
  offerPlotExport(plot_, [this] { return plot_->picture(plot_->size()); });

  auto* choices = new QHBoxLayout;
  choices->setContentsMargins(10, 4, 6, 0);
  choices->setSpacing(4);
  choices->addWidget(legend_, 1);
  for (QWidget* choice : std::initializer_list<QWidget*>{hold_, joint_, upper_, lower_}) {
    choices->addWidget(choice);
  }
  auto* page = new QVBoxLayout(this);
  page->setSpacing(0);
  page->setContentsMargins({});
  page->addLayout(choices);
  page->addWidget(plot_, 1);

  connect(&session, &LiveSession::advanced, this, &LivePlot::refresh);
  connect(joint_, &QComboBox::activated, this, &LivePlot::offerChannels);
  for (QComboBox* chooser : {joint_, upper_, lower_}) {
    connect(chooser, &QComboBox::activated, this, &LivePlot::refresh);
    connect(hold_, &QCheckBox::toggled, chooser, &QWidget::setDisabled);
  }
  connect(hold_, &QCheckBox::toggled, this, &LivePlot::refresh);
}

void LivePlot::offerChannels() {
  const JointTelemetry& joint = session_.telemetry().at(joint_->currentIndex());
  const Signal first = firstShown(joint);
  const std::string prefix = joint.name + '.';
  for (const auto& [chooser, usual] :
       {std::pair{upper_, first}, {lower_, first == Signal::Position ? Signal::Torque : Signal::Position}}) {
    const QVariant wanted = chooser->count() > 0 ? chooser->currentData() : toQt(nameOf(usual));
    chooser->clear();
    for (const Channel& channel : session_.feed().twin.channels) {
      if (channel.name.starts_with(prefix)) {
        const std::string name = channel.name.substr(prefix.size());
        chooser->addItem(channelLabel(name, channel.unit), toQt(name));
      }
    }
    chooser->setCurrentIndex(std::max(chooser->findData(wanted), 0));
    chooser->view()->setMinimumWidth(chooser->view()->sizeHintForColumn(0) + 24);
  }
}

void LivePlot::refresh() {
  if (hold_->isChecked() || !isVisible()) {
    return;
  }
  if (upper_->count() == 0) {
    offerChannels();
  }
  const auto lanesOf = [this](const QComboBox* chooser) {
    return liveLanes(session_, joint_->currentIndex(), chooser->currentData().toString().toStdString());
  };
  std::vector<Lane> lanes = lanesOf(upper_);
  lanes.push_back(lanesOf(lower_).front());
  const QStringList entries = legendEntries(lanes, palette());
  legend_->setText(entries.isEmpty() ? tr("Nothing to plot yet.") : entries.join("&nbsp;&nbsp; "));
  const double end = std::max(session_.feed().time, LiveFeed::span);
  plot_->setLanes(std::move(lanes), end - LiveFeed::span, end);
}

void LivePlot::changeEvent(QEvent* event) {
  QWidget::changeEvent(event);
  if (event->type() == QEvent::PaletteChange) {
    refresh();
  }
}

void LivePlot::showEvent(QShowEvent* /*event*/) {
  refresh();
}

}  // namespace twinbench
