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
#include <QTabBar>
#include <QTabWidget>
#include <QToolBar>
#include <QVBoxLayout>

#include "app/workflow/provenance.h"
#include "storage/file/output_guard.h"
#include "ui/document/qt_text.h"
#include "ui/document/workspace.h"
#include "ui/panels/experiment/gain_panel.h"
#include "ui/panels/experiment/trajectory_panel.h"
#include "ui/panels/live/live_panel.h"
#include "ui/panels/live/live_plot.h"
#include "ui/panels/project/project_tree.h"
#include "ui/panels/results/accuracy_panel.h"
#include "ui/panels/results/analysis_panel.h"
#include "ui/panels/results/joint_grid.h"
#include "ui/panels/results/joint_table.h"
#include "ui/panels/results/plot_panel.h"
#include "ui/panels/results/results_panel.h"
#include "ui/panels/results/timeline_bar.h"
#include "ui/panels/results/viewport_panel.h"
#include "ui/widgets/fields.h"
#include "ui/widgets/notice_bar.h"
#include "ui/widgets/running_work.h"
#include "ui/window/command_palette.h"
#include "ui/window/file_actions.h"
#include "ui/window/live_actions.h"
#include "ui/window/project_actions.h"
#include "ui/window/robot_actions.h"
#include "ui/window/run_actions.h"
#include "ui/window/study_actions.h"
#include "ui/window/theme.h"

namespace twinbench {

MainWindow::MainWindow(Workspace& workspace)
    : workspace_(workspace),
      files_(new FileActions(workspace, this)),
      splitter_(new QSplitter(Qt::Vertical, this)),
      viewport_(new ViewportPanel(workspace, new QSplitter(splitter_))),
      tabs_(new QTabWidget(splitter_)),
      plots_(new PlotPanel(workspace)),
      projectDock_(addDock("projectDock", tr("Project"), new ProjectTree(workspace), Qt::LeftDockWidgetArea)),
      gainDock_(
          addDock("gainDock", tr("Gains and parameters"), new GainPanel(workspace), Qt::RightDockWidgetArea)),
      resultsDock_(
          addDock("resultsDock", tr("Results"), new ResultsPanel(workspace), Qt::RightDockWidgetArea)) {
  protectInputs(Inputs::Data);
  setAcceptDrops(true);
  addCentre();
  addTabs();
  const auto* runs = new RunActions(workspace, this);
  runs->fill(addBar("runBar", Qt::TopToolBarArea));
  addBar("timelineBar", Qt::BottomToolBarArea)->addWidget(new TimelineBar(workspace));

  auto* tree = static_cast<ProjectTree*>(projectDock_->widget());
  tree->addActions(runs->onSelectedRun());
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
  addViewMenu();
  addHelpMenu();

  connect(&workspace.document, &Document::experimentOpened, this, &MainWindow::showTitle);
  showTitle();
  const QSize wanted(1500, 920);
  resize(wanted.boundedTo(screen()->availableSize()));
  resetLayout();
  const QSettings settings;
  if (!restoreGeometry(settings.value("geometry").toByteArray()) && size() != wanted) {
    setWindowState(Qt::WindowMaximized);  // Only the window manager knows how much room its title bar takes.
  }
  restoreState(settings.value("docks").toByteArray());
  splitter_->restoreState(settings.value("splitter").toByteArray());
}

void MainWindow::open(const QString& path) {
  if (path.isEmpty()) {
    files_->openLastOrExample();
  } else {
    files_->open(path);
  }
}

void MainWindow::addCentre() {
  auto* centre = new QWidget(this);
  auto* layout = new QVBoxLayout(centre);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(0);
  layout->addWidget(new NoticeBar(workspace_.notices, centre));
  layout->addWidget(splitter_, 1);
  setCentralWidget(centre);
  auto* top = static_cast<QSplitter*>(viewport_->parentWidget());
  new JointTable(workspace_, top);
  top->setSizes({2 * width(), 3 * width()});
}

void MainWindow::addTabs() {
  auto* accuracy = new AccuracyPanel(workspace_);
  auto* trajectory = new TrajectoryPanel(workspace_);
  tabs_->setObjectName("tabs");
  tabs_->setDocumentMode(true);
  tabs_->addTab(plots_, tr("Signals"));
  auto* grid = new JointGrid(workspace_);
  tabs_->setTabVisible(tabs_->addTab(grid, tr("All Joints")), false);
  connect(&workspace_.document, &Document::experimentChanged, this, [=, this] {
    const ExperimentPtr& open = workspace_.document.experiment();
    const bool isWanted = open && open->resolved.joints.size() >= minListedJoints;
    if (!isWanted && tabs_->currentWidget() == grid) {
      tabs_->setCurrentWidget(plots_);
    }
    if (const int tab = tabs_->indexOf(grid); tabs_->isTabVisible(tab) != isWanted) {
      tabs_->setTabVisible(tab, isWanted);
    }
  });
  tabs_->setTabVisible(tabs_->addTab(accuracy, tr("Accuracy")), false);
  tabs_->addTab(trajectory, tr("Trajectory"));
  tabs_->addTab(new AnalysisPanel(workspace_, AnalysisKind::Steps, "steps"), tr("Steps"));
  tabs_->addTab(new AnalysisPanel(workspace_, AnalysisKind::Frequency, "frequency"), tr("Frequency"));
  tabs_->addTab(new AnalysisPanel(workspace_, AnalysisKind::Envelope, "envelope"), tr("Envelope"));
  connect(files_, &FileActions::experimentStarted, this, [=, this] { tabs_->setCurrentWidget(trajectory); });
  connect(accuracy, &AccuracyPanel::relevanceChanged, this, [=, this](bool relevant) {
    const bool wasShown = tabs_->currentWidget() == accuracy;
    tabs_->setTabVisible(tabs_->indexOf(accuracy), relevant);
    if (relevant) {
      tabs_->setCurrentWidget(accuracy);
    } else if (wasShown) {
      tabs_->setCurrentWidget(plots_);
    }
  });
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
  menu->addActions(
      {projectDock_->toggleViewAction(), gainDock_->toggleViewAction(), resultsDock_->toggleViewAction()});
  menu->addAction(tr("Reset &Layout"), this, &MainWindow::resetLayout);
  menu->addSeparator();
  menu->addAction(tr("Reset &Camera"), viewport_, &ViewportPanel::resetCamera);
  menu->addAction(tr("The &Model's Own Colours"), Qt::Key_F9, viewport_, &ViewportPanel::showOwnColours)
      ->setCheckable(true);
  QMenu* tints = menu->addMenu(tr("&Tint the Links By"));
  auto* group = new QActionGroup(tints);
  for (const auto& [tint, name, text] : {std::tuple{Tint::Run, "tintRun", tr("&Run")},
                                         {Tint::Error, "tintError", tr("&Error")},
                                         {Tint::Load, "tintLoad", tr("&Load")},
                                         {Tint::Heat, "tintHeat", tr("&Heat")}}) {
    QAction* action =
        group->addAction(tints->addAction(text, this, [this, tint = tint] { viewport_->setTint(tint); }));
    action->setObjectName(name);
    action->setCheckable(true);
    action->setChecked(tint == Tint::Run);
  }
  menu->addAction(tr("&Export the Viewport's Picture…"), viewport_, &ViewportPanel::exportPicture)
      ->setObjectName("exportViewport");
  menu->addAction(tr("Show the &Whole Run"), Qt::CTRL | Qt::Key_0, plots_, &PlotPanel::showWholeRun);
  menu->addAction(tr("Debug &Overlay"), Qt::Key_F12, viewport_, &ViewportPanel::setOverlayVisible)
      ->setCheckable(true);
  menu->addSeparator();
  QAction* dark =
      menu->addAction(tr("&Dark Theme"), this, [](bool on) { applyTheme(on ? Theme::Dark : Theme::Light); });
  dark->setObjectName("darkTheme");
  dark->setCheckable(true);
  dark->setChecked(savedTheme() == Theme::Dark);
}

void MainWindow::addHelpMenu() {
  QMenu* menu = menuBar()->addMenu(tr("&Help"));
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
  splitter_->setSizes({31 * height(), 69 * height()});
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
  tabs_->setCurrentIndex(tabs_->insertTab(0, livePlot_, tr("Live")));
}

void MainWindow::hideLive() {
  if (liveDock_ != nullptr) {
    delete std::exchange(livePlot_, nullptr);
    delete std::exchange(liveDock_, nullptr);
    restoreState(layoutBeforeLive_);
  }
}

/// A live session is stored first. If that fails, the window stays to say so.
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
  QSettings settings;
  settings.setValue("geometry", saveGeometry());
  settings.setValue("docks", saveState());
  settings.setValue("splitter", splitter_->saveState());
  QMainWindow::closeEvent(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!localFilesIn(*event->mimeData()).isEmpty()) {
    event->acceptProposedAction();
  }
}

void MainWindow::dropEvent(QDropEvent* event) {
  if (const QStringList files = localFilesIn(*event->mimeData()); files.size() == 1) {
    files_->open(files.front());
  } else {
    files_->fitRobot(files);
  }
  event->acceptProposedAction();
}

}  // namespace twinbench
