#include "ui/panels/plot_panel.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QEvent>
#include <QLabel>
#include <QSettings>
#include <QVBoxLayout>

#include "core/actuator/signals.h"
#include "ui/document/workspace.h"
#include "ui/panels/fields.h"
#include "ui/panels/plot_lanes.h"
#include "viz/plot/colours.h"

namespace twinbench {

PlotPanel::PlotPanel(Workspace& workspace, QWidget* parent)
    : QWidget(parent),
      workspace_(workspace),
      upper_(makeChannelChooser("upperChannel", "Position")),
      lower_(makeChannelChooser("lowerChannel", "Torque")),
      legend_(new QLabel(this)),
      plot_(new SignalPlot(this)) {
  setAutoFillBackground(true);
  setBackgroundRole(QPalette::Base);
  legend_->setObjectName("legend");
  legend_->setTextFormat(Qt::RichText);
  legend_->setWordWrap(true);
  legend_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  scaleFont(legend_, 0.9);
  plot_->setMinimumHeight(200);

  auto* top = new QHBoxLayout;
  top->setContentsMargins(10, 4, 6, 0);
  top->setSpacing(4);
  top->addWidget(legend_, 1);
  top->addWidget(upper_);
  top->addWidget(lower_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(0);
  layout->addLayout(top);
  layout->addWidget(plot_, 1);

  refreshTimer_.setSingleShot(true);
  connect(&refreshTimer_, &QTimer::timeout, this, &PlotPanel::refresh);
  connect(&workspace.document, &Document::experimentChanged, this, [this] {
    if (workspace_.document.drag() < 0) {  // A dragged parameter changes no curve until its preview comes.
      scheduleRefresh();
    }
  });
  connect(&workspace.document, &Document::jointChanged, this, &PlotPanel::scheduleRefresh);
  connect(&workspace.runs, &RunList::shownChanged, this, &PlotPanel::scheduleRefresh);

  const Playhead* playhead = &workspace.playhead;
  connect(playhead, &Playhead::spanChanged, this,
          [this, playhead] { plot_->setSpan(playhead->from(), playhead->to()); });
  connect(playhead, &Playhead::timeChanged, this,
          [this, playhead] { plot_->setCursorTime(playhead->time()); });
  connect(plot_, &SignalPlot::timePicked, &workspace.playhead, &Playhead::setTime);
  refresh();
}

QComboBox* PlotPanel::makeChannelChooser(const QString& name, const QString& initial) {
  auto* chooser = new QComboBox(this);
  chooser->setObjectName(name);
  chooser->setToolTip(tr("The channel to plot"));
  chooser->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  chooser->setMinimumContentsLength(8);
  chooser->setMaxVisibleItems(static_cast<int>(jointChannels.size()));
  for (const ChannelInfo& channel : jointChannels) {
    chooser->addItem(axisLabel(channel.name, ""));
  }
  chooser->view()->setMinimumWidth(chooser->view()->sizeHintForColumn(0) + 24);
  chooser->setCurrentText(QSettings().value(name, initial).toString());
  connect(chooser, &QComboBox::currentTextChanged, this, [this, name](const QString& text) {
    QSettings().setValue(name, text);
    scheduleRefresh();
  });
  return chooser;
}

void PlotPanel::showWholeRun() {
  plot_->showWholeSpan();
}

void PlotPanel::scheduleRefresh() {
  if (!refreshTimer_.isActive()) {
    refreshTimer_.start(workspace_.runner.isRunning() ? 60 : 0);
  }
}

void PlotPanel::refresh() {
  const ExperimentPtr& experiment = workspace_.document.experiment();
  std::vector<Lane> lanes;
  QStringList notes;
  if (experiment) {
    const std::size_t joint = workspace_.document.joint();
    const std::vector<ShownRun> runs = workspace_.runs.shown();
    const ChannelInfo& upper = jointChannels.at(upper_->currentIndex());
    lanes.push_back(signalLane(experiment, joint, upper, runs));
    if (Lane residual = residualLane(experiment, joint, upper, runs); !residual.curves.empty()) {
      lanes.push_back(std::move(residual));
    }
    lanes.push_back(signalLane(experiment, joint, jointChannels.at(lower_->currentIndex()), runs));
    for (const ShownRun& run : runs) {
      for (const QComboBox* chooser : {upper_, lower_}) {
        if (run.trace->find(channelName(experiment->resolved.joints[joint].name,
                                        jointChannels.at(chooser->currentIndex()).name)) == nullptr) {
          notes << legendEntry("○", runColour(run.record.id),
                               tr("%1 has no %2").arg(run.name(), chooser->currentText().toLower()));
        }
      }
    }
    if (!runs.empty()) {
      lanes.back().bands = limitBands(experiment->resolved.joints[joint].name, runs.back());
    }
  }
  showLegend(lanes, notes);
  plot_->setLanes(std::move(lanes));
}

void PlotPanel::showLegend(const std::vector<Lane>& lanes, const QStringList& notes) {
  QStringList entries;
  for (const Lane& lane : lanes) {
    for (const Curve& curve : lane.curves) {
      if (curve.style == Curve::Style::Reference) {
        entries << legendEntry("╍╍", referenceColour(palette()), curve.name);
      } else {
        const bool recorded = curve.style == Curve::Style::Recorded;
        entries << legendEntry("━━", recorded ? recordedColour(palette()) : curve.colour, curve.name);
      }
    }
    for (const Curve& band : lane.bands) {
      entries << legendEntry("█", blend(palette().color(QPalette::Base), band.colour, 0.25F), band.name);
    }
  }
  entries << notes;
  entries.removeDuplicates();
  legend_->setText(lanes.empty() ? tr("Open an experiment or an example from the File menu.")
                                 : entries.join("&nbsp;&nbsp; "));
}

void PlotPanel::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) {
    scheduleRefresh();
  }
  QWidget::changeEvent(event);
}

}  // namespace twinbench
