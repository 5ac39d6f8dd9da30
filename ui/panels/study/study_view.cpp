#include "ui/panels/study/study_view.h"

#include <QFontDatabase>
#include <QLabel>
#include <QPlainTextEdit>
#include <QSplitter>
#include <QTabWidget>
#include <QVBoxLayout>

#include "core/base/text.h"
#include "ui/document/qt_text.h"
#include "ui/figures/chart_view.h"
#include "ui/widgets/fields.h"
#include "ui/widgets/table_view.h"

namespace twinbench {
namespace {

constexpr int maxWarningLines = 4;

QString tabTitle(const std::string& title) {
  return toQt(title).replace('&', "&&");
}

QPlainTextEdit* textView(const char* name, const std::string& text) {
  auto* view = new QPlainTextEdit(toQt(text));
  view->setObjectName(name);
  view->setReadOnly(true);
  view->setFrameShape(QFrame::NoFrame);
  return view;
}

QWidget* warningsOf(const StudyResult& result) {
  QPlainTextEdit* view = textView("study.warnings", "⚠ " + join(result.warnings, "\n⚠ "));
  const int lines = std::min(static_cast<int>(result.warnings.size()) + 1, maxWarningLines);
  view->setAccessibleName(StudyView::tr("Warnings"));
  view->setFixedHeight(lines * view->fontMetrics().lineSpacing() + 10);
  return view;
}

QTabWidget* tablesOf(const StoredStudy& study) {
  auto* tabs = new QTabWidget;
  tabs->setObjectName("study.tables");
  for (const auto& [title, table] : study.result.tables) {
    auto* view = new TableView(QString("table%1").arg(tabs->count() + 1), tabs);
    tabs->addTab(view, tabTitle(title));
    view->resize(1000, 200);  // It limits its columns by its width.
    view->setTable(table);
  }
  if (study.record.id > 0) {
    QPlainTextEdit* provenance = textView("study.provenance", describeProvenance(study));
    provenance->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    tabs->addTab(provenance, StudyView::tr("Provenance"));
  }
  return tabs;
}

/// In per cent of the height: short tables leave more for the charts.
int tablePercentOf(const StudyResult& result) {
  std::size_t rows = 0;
  for (const StudyResult::Section& section : result.tables) {
    rows = std::max(rows, section.table.rows.size());
  }
  return 12 + 4 * static_cast<int>(std::clamp<std::size_t>(rows, 3, 8));
}

QTabWidget* chartsOf(const StudyResult& result) {
  auto* tabs = new QTabWidget;
  tabs->setObjectName("study.charts");
  for (const Chart& chart : result.charts) {
    tabs->addTab(new ChartView(chart, tabs), tabTitle(chart.title));
  }
  return tabs;
}

}  // namespace

StudyView::StudyView(const StoredStudy& study, QWidget* parent) : QWidget(parent) {
  const StudyResult& result = study.result;
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  const auto addLabel = [&](const char* name, const QString& text, QPalette::ColorRole role) {
    QLabel* label = plainLabel(text, this);
    label->setObjectName(name);
    label->setForegroundRole(role);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    layout->addWidget(label);
    return label;
  };
  scaleFont(
      addLabel("study.summary", toQt(result.summary), result.succeeded ? QPalette::WindowText : errorRole),
      1.1);
  addLabel("study.stale", tr("Stale: the experiment has changed since."), cautionRole)
      ->setVisible(study.isStale);
  if (!result.warnings.empty()) {
    layout->addWidget(warningsOf(result));
  }
  auto* splitter = new QSplitter(Qt::Vertical, this);
  splitter->setChildrenCollapsible(false);
  splitter->setHandleWidth(8);
  splitter->addWidget(tablesOf(study));
  if (!result.charts.empty()) {
    splitter->addWidget(chartsOf(result));
    const int percent = tablePercentOf(result);
    splitter->setSizes({100 * percent, 100 * (100 - percent)});
  }
  layout->addWidget(splitter, 1);
}

}  // namespace twinbench
