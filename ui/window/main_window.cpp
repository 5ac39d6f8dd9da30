#include "ui/window/main_window.h"

#include <QActionGroup>
#include <QCloseEvent>
#include <QDockWidget>
#include <QDragEnterEvent>
#include <QFileInfo>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include <QTabWidget>
#include <QToolBar>

#include "app/workflow/provenance.h"
#include "storage/file/output_guard.h"
#include "ui/document/qt_text.h"
#include "ui/document/workspace.h"
#include "ui/panels/experiment/gain_panel.h"
#include "ui/panels/live/live_panel.h"
#include "ui/panels/live/live_plot.h"
#include "ui/panels/plots/signal_tree.h"
#include "ui/panels/project/project_tree.h"
#include "ui/panels/results/results_panel.h"
#include "ui/panels/results/timeline_bar.h"
#include "ui/panels/results/viewport_panel.h"
#include "ui/widgets/fields.h"
#include "ui/widgets/running_work.h"
#include "ui/window/centre.h"
#include "ui/window/command_palette.h"
#include "ui/window/file_actions.h"
#include "ui/window/live_actions.h"
#include "ui/window/manual_dialog.h"
#include "ui/window/project_actions.h"
#include "ui/window/robot_actions.h"
#include "ui/window/run_actions.h"
#include "ui/window/study_actions.h"
#include "ui/window/theme.h"

namespace twinbench {

MainWindow::MainWindow(Workspace& workspace)
    : workspace_(workspace),
      files_(new FileActions(workspace, this)),
      projectTree_(new ProjectTree(workspace)),
      signalTree_(new SignalTree(workspace, this)),
      centre_(new Centre(workspace, *files_, *signalTree_, this)),
      projectDock_(addDock("projectDock", tr("Project"), makeTrees(), Qt::LeftDockWidgetArea)),
      gainDock_(
          addDock("gainDock", tr("Gains and parameters"), new GainPanel(workspace), Qt::RightDockWidgetArea)),
      resultsDock_(
          addDock("resultsDock", tr("Results"), new ResultsPanel(workspace), Qt::RightDockWidgetArea)) {
  protectInputs(Inputs::Data);
  setAcceptDrops(true);
  setCentralWidget(centre_);
  setHelpTopic(projectDock_, "window.md#the-project");
  setHelpTopic(signalTree_, "tasks/plots.md");
  setHelpTopic(gainDock_, "window.md#gains-and-parameters");
  setHelpTopic(resultsDock_, "window.md#results");
  const auto* runs = new RunActions(workspace, this);
  runs->fill(addBar("runBar", Qt::TopToolBarArea));
  addBar("timelineBar", Qt::BottomToolBarArea)->addWidget(new TimelineBar(workspace));

  ProjectTree* tree = projectTree_;
  connect(tree, &ProjectTree::recordingActivated, files_, &FileActions::openStoredRecording);

  QMenu* fileMenu = menuBar()->addMenu(tr("&File"));
  files_->fill(fileMenu);
  fileMenu->addSeparator();
  fileMenu->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
  addEditMenu();
  auto* project = new ProjectActions(workspace, this);
  project->fill(menuBar()->addMenu(tr("&Project")));
  connect(tree, &ProjectTree::itemMenuWanted, this,
          [this, project](FileRole role, const QString& name, const QPoint& at) {
            auto* menu = new QMenu(this);
            menu->setAttribute(Qt::WA_DeleteOnClose);
            project->addItemActions(menu, role, name);
            menu->popup(at);
          });
  connect(tree, &ProjectTree::remarkMenuWanted, this,
          [this, project, runs](Remark::Kind kind, const QString& subject, const QPoint& at) {
            auto* menu = new QMenu(this);
            menu->setAttribute(Qt::WA_DeleteOnClose);
            menu->addActions(kind == Remark::Kind::Run ? runs->onSelectedRun() : QList<QAction*>());
            project->addRemarkActions(menu, kind, subject);
            menu->popup(at);
          });
  runs->fill(menuBar()->addMenu(tr("E&xperiment")));
  connect(
      static_cast<ResultsPanel*>(resultsDock_->widget()), &ResultsPanel::runActivated, this,
      [&workspace, runs](qlonglong id) {
        workspace.runs.select(id);
        runs->onSelectedRun().front()->trigger();
      },
      Qt::QueuedConnection);
  auto* robots = new RobotActions(workspace, this);
  robots->fill(menuBar()->addMenu(tr("&Robot")));
  connect(tree, &ProjectTree::measurementActivated, robots, &RobotActions::showProvenance);
  connect(robots, &RobotActions::designerWanted, files_, &FileActions::openExperimentsDesign);
  connect(tree, &ProjectTree::designActivated, files_, &FileActions::openStoredDesign);
  auto* studies = new StudyActions(workspace, this);
  studies->fill(menuBar()->addMenu(tr("&Study")));
  connect(tree, &ProjectTree::studyActivated, studies, &StudyActions::openStored);
  new LiveActions(workspace, this, menuBar()->addMenu(tr("&Live")));
  connect(&workspace.live, &LiveSession::began, this, &MainWindow::showLive);
  connect(&workspace.live, &LiveSession::finished, this, [this, studies](qlonglong study, bool failed) {
    hideLive();
    isLeaving_ = isLeaving_ && !failed;
    if (isLeaving_) {
      close();
    } else if (study != 0) {
      studies->openStored(study);
    }
  });
  connect(&workspace.document, &Document::storingFailed, this, [this] { isLeaving_ = false; });
  connect(&workspace.jobs, &Jobs::changed, this, [this] {
    if (isLeaving_ && isVisible() && !workspace_.jobs.isStoring() && !workspace_.live.isActive() &&
        liveDock_ == nullptr) {
      close();
    }
  });
  addViewMenu();
  addHelpMenu();

  connect(&workspace.document, &Document::experimentOpened, this, &MainWindow::showTitle);
  connect(&workspace.measurements, &MeasurementList::recordsChanged, this, [this] {
    restDocks(!workspace_.document.experiment() && workspace_.measurements.records().empty());
  });
  showTitle();
  const QSize wanted(1500, 920);
  resize(wanted.boundedTo(screen()->availableSize()));
  resetLayout();
  const QSettings settings;
  if (!restoreGeometry(settings.value("geometry").toByteArray()) && size() != wanted) {
    setWindowState(Qt::WindowMaximized);  // Only the window manager knows how much room its title bar takes.
  }
  restoreState(settings.value("docks").toByteArray());
  centre_->splitter().restoreState(settings.value("splitter").toByteArray());
}

void MainWindow::open(const QStringList& files) {
  if (files.size() > 1) {
    files_->fitRobot(files);
  } else if (files.value(0).isEmpty()) {
    centre_->showStartPage(!files_->openLastOrExample());
  } else {
    files_->open(files.front());
  }
}

QWidget* MainWindow::makeTrees() {
  auto* trees = new QSplitter(Qt::Vertical);
  const bool isShown = !signalTree_->isHidden();
  trees->addWidget(projectTree_);
  trees->addWidget(signalTree_);
  trees->setSizes({4700, 5300});
  signalTree_->setVisible(isShown);
  return trees;
}

QDockWidget* MainWindow::addDock(const char* name, const QString& title, QWidget* panel,
                                 Qt::DockWidgetArea area) {
  auto* dock = new QDockWidget(title, this);
  dock->setObjectName(name);
  dock->setWidget(panel);
  addDockWidget(area, dock);
  return dock;
}

QToolBar* MainWindow::addBar(const char* name, Qt::ToolBarArea area) {
  auto* bar = new QToolBar(this);
  bar->setObjectName(name);
  bar->setMovable(false);
  bar->setIconSize({16, 16});
  bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  bar->toggleViewAction()->setVisible(false);
  addToolBar(area, bar);
  return bar;
}

void MainWindow::addEditMenu() {
  QAction* undo = workspace_.document.undoStack().createUndoAction(this);
  QAction* redo = workspace_.document.undoStack().createRedoAction(this);
  undo->setObjectName("undo");
  redo->setObjectName("redo");
  undo->setShortcuts(QKeySequence::Undo);
  redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
  menuBar()->addMenu(tr("&Edit"))->addActions({undo, redo});
}

void MainWindow::addViewMenu() {
  QMenu* menu = menuBar()->addMenu(tr("&View"));
  ViewportPanel* viewport = &centre_->viewport();
  QAction* start = menu->addAction(tr("&Start Page"), centre_, &Centre::showStartPage);
  start->setObjectName("showStartPage");
  start->setCheckable(true);
  connect(menu, &QMenu::aboutToShow, this, [this, start] { start->setChecked(centre_->showsStartPage()); });
  menu->addAction(tr("My &Plots"), centre_, &Centre::showOwnPlots);
  menu->addActions(
      {projectDock_->toggleViewAction(), gainDock_->toggleViewAction(), resultsDock_->toggleViewAction()});
  menu->addAction(tr("Reset &Layout"), this, &MainWindow::resetLayout);
  menu->addSeparator();
  menu->addAction(tr("Reset &Camera"), viewport, &ViewportPanel::resetCamera);
  menu->addAction(tr("The &Model's Own Colours"), Qt::Key_F9, viewport, &ViewportPanel::showOwnColours)
      ->setCheckable(true);
  QMenu* tints = menu->addMenu(tr("&Tint the Links By"));
  auto* group = new QActionGroup(tints);
  for (const auto& [tint, name, text] : {std::tuple{Tint::Run, "tintRun", tr("&Run")},
                                         {Tint::Error, "tintError", tr("&Error")},
                                         {Tint::Load, "tintLoad", tr("&Load")},
                                         {Tint::Heat, "tintHeat", tr("&Heat")}}) {
    QAction* action =
        group->addAction(tints->addAction(text, this, [viewport, tint = tint] { viewport->setTint(tint); }));
    action->setObjectName(name);
    action->setCheckable(true);
    action->setChecked(tint == Tint::Run);
  }
  for (const auto& [name, text, show] :
       {std::tuple{"torqueArrows", tr("Tor&que Arrows"), &ViewportPanel::showTorques},
        {"contactArrows", tr("Contact &Arrows"), &ViewportPanel::showContacts}}) {
    QAction* action = menu->addAction(text, viewport, show);
    action->setObjectName(name);
    action->setCheckable(true);
  }
  menu->addAction(tr("&Export the Viewport's Picture…"), viewport, &ViewportPanel::exportPicture)
      ->setObjectName("exportViewport");
  menu->addAction(tr("Export a &Video…"), viewport, &ViewportPanel::exportVideo)
      ->setObjectName("exportVideo");
  menu->addAction(tr("Debug &Overlay"), Qt::Key_F12, viewport, &ViewportPanel::setOverlayVisible)
      ->setCheckable(true);
  menu->addSeparator();
  menu->addAction(tr("Show the &Whole Run"), Qt::CTRL | Qt::Key_0, centre_, &Centre::showWholeRun);
  addUnitMenu(menu);
  QAction* dark =
      menu->addAction(tr("&Dark Theme"), this, [](bool on) { applyTheme(on ? Theme::Dark : Theme::Light); });
  dark->setObjectName("darkTheme");
  dark->setCheckable(true);
  dark->setChecked(savedTheme() == Theme::Dark);
}

void MainWindow::addUnitMenu(QMenu* view) {
  QMenu* menu = view->addMenu(tr("&Units of the Axes"));
  PlotBook* plots = &workspace_.plots;
  for (const auto& [member, units] : {std::pair{&AxisUnits::angle, QStringList{"rad", "mrad", "deg", "rev"}},
                                      {&AxisUnits::speed, QStringList{"rad/s", "deg/s", "rpm"}}}) {
    for (const QString& unit : units) {
      QAction* action = menu->addAction(unit, this, [plots, member = member, unit] {
        plots->edit(tr("Change the axes' units"),
                    [&](PlotLayout& layout) { layout.units.*member = unit.toStdString(); });
      });
      action->setObjectName("unit." + unit);
      action->setCheckable(true);
      connect(menu, &QMenu::aboutToShow, action,
              [=, member = member] { action->setChecked(toQt(plots->layout().units.*member) == unit); });
    }
    menu->addSeparator();
  }
}

/// At the panel that has the keyboard, or else at the tab that is shown.
void MainWindow::showHelp() {
  const QString focused = helpTopicOf(focusWidget());
  const QWidget* shown =
      centre_->tabs().isVisible() ? centre_->tabs().currentWidget() : findChild<QWidget*>("startPage");
  manual_ = manual_ != nullptr ? manual_ : new ManualDialog(this);
  manual_->showTopic(focused.isEmpty() ? helpTopicOf(shown) : focused);
}

void MainWindow::addHelpMenu() {
  QMenu* menu = menuBar()->addMenu(tr("&Help"));
  menu->addAction(tr("The &Manual on This Panel"), Qt::Key_F1, this, &MainWindow::showHelp);
  menu->addAction(tr("&Find a Command…"), Qt::CTRL | Qt::SHIFT | Qt::Key_P, this,
                  [this] { openDialog(new CommandPalette(*menuBar(), this)); });
  menu->addAction(tr("&About Twinbench"), this, [this] {
    QMessageBox::about(
        this, tr("About Twinbench"),
        tr("Twinbench %1\nDigital twins of robot actuators.\n\nBuilt on MuJoCo %2, Qt %3, QCustomPlot and "
           "Dear ImGui.\nFree software under the GNU General Public License, version 3 or later.")
            .arg(toQt(programVersion()), toQt(mujocoVersion()), qVersion()));
  });
}

void MainWindow::resetLayout() {
  for (QDockWidget* dock : {projectDock_, gainDock_, resultsDock_}) {
    dock->setFloating(false);
    addDockWidget(dock == projectDock_ ? Qt::LeftDockWidgetArea : Qt::RightDockWidgetArea, dock);
    dock->show();
  }
  const int letter = fontMetrics().horizontalAdvance('0');
  resizeDocks({projectDock_, gainDock_}, {28 * letter, 52 * letter}, Qt::Horizontal);
  resizeDocks({gainDock_, resultsDock_}, {11 * height() / 20, 9 * height() / 20}, Qt::Vertical);
  centre_->splitter().setSizes({31 * height(), 69 * height()});
}

void MainWindow::restDocks(bool rest) {
  for (QDockWidget* dock : {gainDock_, resultsDock_}) {
    if (rest && !dock->isHidden()) {
      resting_ << dock;
      dock->hide();
    } else if (!rest && resting_.removeAll(dock) > 0) {
      dock->show();
    }
  }
}

void MainWindow::showTitle() {
  const Document& document = workspace_.document;
  QStringList parts{document.experiment() ? toQt(document.experiment()->bundle.spec.name) : QString(),
                    QFileInfo(document.projectPath()).fileName(), "Twinbench"};
  parts.removeAll({});
  setWindowTitle(parts.join(" – "));
}

/// The live panel takes the place of the gains and the results, which have no part in a session.
void MainWindow::showLive() {
  layoutBeforeLive_ = saveState();
  gainDock_->hide();
  resultsDock_->hide();
  liveDock_ = addDock("liveDock", tr("Live"), new LivePanel(workspace_.live), Qt::RightDockWidgetArea);
  liveDock_->setFeatures(QDockWidget::DockWidgetMovable);  // An alarm must not be closed away.
  liveDock_->toggleViewAction()->setVisible(false);
  resizeDocks({liveDock_}, {62 * fontMetrics().horizontalAdvance('0')}, Qt::Horizontal);
  livePlot_ = new LivePlot(workspace_.live, workspace_.document.joint());
  for (QWidget* panel : std::initializer_list<QWidget*>{liveDock_, livePlot_}) {
    setHelpTopic(panel, "tasks/live-window.md");
  }
  centre_->tabs().setCurrentIndex(centre_->tabs().insertTab(0, livePlot_, tr("Live")));
}

void MainWindow::hideLive() {
  if (liveDock_ != nullptr) {
    delete std::exchange(livePlot_, nullptr);
    delete std::exchange(liveDock_, nullptr);
    restoreState(layoutBeforeLive_);
  }
}

/// A live session and the last edits are stored first. If that fails, the window stays to say so.
void MainWindow::closeEvent(QCloseEvent* event) {
  if (!isLeaving_ && wouldStopWork(workspace_, Leaving::Window)) {
    event->ignore();
    askBeforeLeaving(workspace_, Leaving::Window, this, [this] {
      isLeaving_ = true;
      close();
    });
    return;
  }
  if (workspace_.live.isActive()) {
    isLeaving_ = true;
    workspace_.live.end();
    event->ignore();
    return;
  }
  restDocks(false);
  QSettings settings;
  settings.setValue("geometry", saveGeometry());
  settings.setValue("docks", saveState());
  settings.setValue("splitter", centre_->splitter().saveState());
  if (workspace_.jobs.isStoring()) {
    event->ignore();
    isLeaving_ = true;
    return;
  }
  QMainWindow::closeEvent(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!localFilesIn(*event->mimeData()).isEmpty()) {
    event->acceptProposedAction();
  }
}

void MainWindow::dropEvent(QDropEvent* event) {
  open(localFilesIn(*event->mimeData()));
  event->acceptProposedAction();
}

}  // namespace twinbench
