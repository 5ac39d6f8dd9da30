#include <QApplication>
#include <QCommandLineParser>
#include <QIcon>
#include <clocale>

#include "app/workflow/provenance.h"
#include "ui/document/workspace.h"
#include "ui/window/main_window.h"
#include "ui/window/theme.h"

int main(int argc, char** argv) {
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
  parser.addPositionalArgument("FILE", "A project or an experiment. The default is the last project.",
                               "[FILE]");
  parser.process(application);

  twinbench::applyTheme(twinbench::savedTheme());
  twinbench::Workspace workspace;
  twinbench::MainWindow window(workspace);
  window.show();
  window.open(parser.positionalArguments().value(0));
  return QApplication::exec();
}
