#include <QApplication>
#include <QCommandLineParser>
#include <QIcon>
#include <algorithm>
#include <clocale>
#include <iostream>

#include "app/workflow/provenance.h"
#include "ui/document/workspace.h"
#include "ui/window/main_window.h"
#include "ui/window/theme.h"

int main(int argc, char** argv) {
  // Qt would abort, even for --help.
  const bool hasNoDisplay = std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                                                qEnvironmentVariableIsEmpty) &&
                            std::none_of(argv, argv + argc, [](std::string_view word) {
                              return word.ends_with("-platform") || word.ends_with("-display");
                            });
  if (hasNoDisplay) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
  }
  const QApplication application(argc, argv);
  // Qt takes on the user's locale for the C library too, but files always have decimal points.
  static_cast<void>(std::setlocale(LC_NUMERIC, "C"));
  QApplication::setOrganizationName("twinbench");
  QApplication::setApplicationName("twinbench");
  QApplication::setApplicationVersion(QString::fromStdString(twinbench::programVersion()));
  QApplication::setWindowIcon(QIcon(":/icons/twinbench.svg"));

  QCommandLineParser parser;
  parser.setApplicationDescription("A workbench for digital twins of robot actuators.");
  parser.addHelpOption();
  parser.addVersionOption();
  parser.addPositionalArgument(
      "FILE", "A project, an experiment, a log, or a robot and its logs. The default is the last project.",
      "[FILE...]");
  parser.process(application);
  if (hasNoDisplay) {
    std::cerr << "error: there is no display for the window. Set DISPLAY, or use twinbench-cli.\n";
    return 2;
  }

  twinbench::applyTheme(twinbench::savedTheme());
  twinbench::Workspace workspace;
  twinbench::MainWindow window(workspace);
  window.show();
  window.open(parser.positionalArguments());
  return QApplication::exec();
}
