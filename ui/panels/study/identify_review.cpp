#include "ui/panels/study/identify_review.h"

#include <QComboBox>
#include <QLabel>
#include <QPlainTextEdit>
#include <QSplitter>
#include <QVBoxLayout>
#include <algorithm>

#include <QTabBar>
#include <QTabWidget>
#include "app/workflow/identify/identification_result.h"
#include "app/workflow/identify/study_setup.h"
#include "core/base/text.h"
#include "ui/document/qt_text.h"
#include "ui/figures/plot_lanes.h"
#include "ui/widgets/fields.h"
#include "ui/widgets/table_view.h"
#include "viz/plot/colours.h"
#include "viz/plot/xy_plot.h"

namespace twinbench {
namespace {

/// `body` under a bold title, which may have a widget beside it.
QWidget* titled(const QString& title, QWidget* body, QWidget* beside = nullptr) {
  auto* section = new QWidget;
  auto* label = new QLabel(title);
  QFont font = label->font();
  font.setBold(true);
  label->setFont(font);
  body->setAccessibleName(title);
  auto* top = new QHBoxLayout;
  top->setSpacing(10);
  top->addWidget(label);
  if (beside != nullptr) {
    top->addWidget(beside, 1);
  }
  top->addStretch(1);
  auto* layout = new QVBoxLayout(section);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(3);
  layout->addLayout(top);
  layout->addWidget(body, 1);
  return section;
}

/// Each part comes with its initial size, in pixels.
QSplitter* splitterOf(Qt::Orientation orientation, const std::vector<std::pair<QWidget*, int>>& parts) {
  auto* splitter = new QSplitter(orientation);
  splitter->setChildrenCollapsible(false);
  splitter->setHandleWidth(8);
  QList<int> sizes;
  for (const auto& [widget, size] : parts) {
    splitter->addWidget(widget);
    sizes << size;
  }
  splitter->setSizes(sizes);
  return splitter;
}

Motion motionOf(const Residuals& residuals) {
  const bool isLinear = std::any_of(quantities.begin(), quantities.end(), [&](Quantity quantity) {
    return unitOf(quantity).on(Motion::Linear) == residuals.unit;
  });
  return isLinear ? Motion::Linear : Motion::Rotary;
}

}  // namespace

IdentifyReview::IdentifyReview(QWidget* parent)
    : QWidget(parent),
      summary_(plainLabel({}, this)),
      tabs_(new QTabWidget(this)),
      joints_(new TableView("joints", this)),
      account_(new QPlainTextEdit(this)),
      estimates_(new TableView("estimates", this)),
      warnings_(new QPlainTextEdit(this)),
      trials_(new TableView("trials", this)),
      structures_(new TableView("structures", this)),
      entry_(new QComboBox(this)),
      plot_(new XyPlot(this)) {
  summary_->setObjectName("identify.summary");
  warnings_->setObjectName("identify.warnings");
  account_->setObjectName("identify.account");
  for (QPlainTextEdit* text : {warnings_, account_}) {
    text->setReadOnly(true);
    text->setFrameShape(QFrame::NoFrame);
  }
  warnings_->setPlaceholderText(tr("None."));
  entry_->setObjectName("identify.entry");
  entry_->setAccessibleName(tr("Recording and channel"));
  entry_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  plot_->setObjectName("residuals");
  plot_->setMinimumHeight(150);
  offerPlotExport(plot_, [this] { return plot_->picture(plot_->size()); });

  auto* found = splitterOf(Qt::Horizontal, {{titled(tr("Fitted values"), estimates_), 960},
                                            {titled(tr("Findings"), warnings_), 280}});
  auto* tested = splitterOf(Qt::Horizontal, {{titled(tr("Error on each recording"), trials_), 600},
                                             {titled(tr("Model comparison"), structures_), 600}});
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(summary_);
  tabs_->setDocumentMode(true);
  tabs_->addTab(
      splitterOf(Qt::Horizontal, {{titled(tr("Position RMSE on the validation data"), joints_), 520},
                                  {titled(tr("What the fit found"), account_), 700}}),
      tr("Answer"));
  tabs_->addTab(splitterOf(Qt::Vertical, {{found, 170}, {tested, 170}}), tr("Values and Recordings"));
  layout->addWidget(
      splitterOf(Qt::Vertical, {{tabs_, 360}, {titled(tr("Simulated minus recorded"), plot_, entry_), 230}}),
      1);
  connect(entry_, &QComboBox::currentIndexChanged, this, &IdentifyReview::plotResiduals);
}

void IdentifyReview::showResult(const Identification& result) {
  const bool hasFailed = firstError(result.warnings) != nullptr;
  summary_->setText((result.stoppedEarly ? tr("Stopped early. ") : QString()) + toQt(summaryOf(result)) +
                    (hasFailed ? QString() : tr(" Nothing changes until you accept.")));
  summary_->setForegroundRole(hasFailed ? errorRole : QPalette::WindowText);
  tabs_->tabBar()->setVisible(result.robot.has_value());
  tabs_->setCurrentIndex(result.robot ? 0 : 1);
  if (result.robot) {
    std::vector<std::string> lines = result.robot->account;
    addUnique(lines, linesOf(result.warnings));
    joints_->setTable(jointTable(*result.robot));
    account_->setPlainText("• " + toQt(join(lines, "\n• ")));
  }
  estimates_->setTable(estimateTable(result));
  trials_->setTable(trialTable(result));
  const Table structures = structureTable(result);
  structures_->setTable(structures);
  structures_->parentWidget()->setVisible(!structures.rows.empty());
  warnings_->setPlainText(result.warnings.empty() ? QString()
                                                  : "• " + toQt(join(linesOf(result.warnings), "\n• ")));

  entry_->clear();
  residuals_ = result.residuals;
  for (const Residuals& each : residuals_) {
    entry_->addItem((each.validates ? tr("Validation: %1, %2") : tr("Fit: %1, %2"))
                        .arg(toQt(each.experiment), toQt(each.channel)));
  }
  // A missing effect shows best in data that the search never saw.
  const auto unseen = std::find_if(residuals_.begin(), residuals_.end(),
                                   [](const Residuals& each) { return each.validates; });
  entry_->setCurrentIndex(unseen != residuals_.end() ? static_cast<int>(unseen - residuals_.begin()) : 0);
}

void IdentifyReview::plotResiduals() {
  if (entry_->currentIndex() < 0) {
    plot_->setPanels({});
    return;
  }
  const Residuals& shown = residuals_.at(entry_->currentIndex());
  const auto against = [&](const QString& label, const std::vector<double>& x, XySeries::Style style) {
    QColor colour = runColour(1);
    colour.setAlpha(
        style == XySeries::Style::Points ? 90 : 255);  // Translucent, so that dense points show their shape.
    const XySeries series{style, colour, QList<double>(x.begin(), x.end()),
                          QList<double>(shown.error.begin(), shown.error.end())};
    return XyPanel{.xLabel = label,
                   .yLabel = axisLabel("residual", shown.unit),
                   .series = {series},
                   .sideMargin = 0.03,
                   .minRange = {0.0}};
  };
  const Motion motion = motionOf(shown);
  plot_->setPanels(
      {against(axisLabel("time", "s"), shown.time, XySeries::Style::Line),
       against(axisLabel("speed", unit::velocity.on(motion)), shown.speed, XySeries::Style::Points),
       against(axisLabel("torque", unit::torque.on(motion)), shown.torque, XySeries::Style::Points)});
}

}  // namespace twinbench
