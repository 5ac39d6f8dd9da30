// The companion that draws reports for the window and the command line. Its arguments are the project, the
// output, the title, the runs and the studies. It prints a line for each warning, or else its error.
#include <QApplication>
#include <clocale>
#include <iostream>

#include "core/base/text.h"
#include "storage/file/files.h"
#include "ui/report/review.h"

int main(int argc, char** argv) {
  using namespace twinbench;
  const std::vector<std::string> words(argv + 1, argv + argc);
  // A display gives OpenGL, for the rig's picture. Nothing is shown on it.
  qputenv("QT_QPA_PLATFORM", qEnvironmentVariableIsEmpty("DISPLAY") ? "offscreen" : "xcb;offscreen");
  qputenv("QT_ENABLE_HIGHDPI_SCALING", "0");
  qunsetenv("QT_SCALE_FACTOR");
  QApplication::setAttribute(Qt::AA_Use96Dpi);
  int count = 1;
  const QApplication application(count, argv);
  static_cast<void>(std::setlocale(LC_NUMERIC, "C"));
  QLocale::setDefault(QLocale::c());
  try {
    if (words.size() < 3) {
      throw InputError("This is a part of Twinbench. Use twinbench-cli report.");
    }
    ReportRequest request{.project = words[0], .out = words[1], .title = words[2]};
    std::for_each(words.begin() + 3, words.end(), [&](const std::string& item) { request.choose(item); });
    Warnings warnings;
    const ReportDocument report = composeReview(request, warnings);
    const QByteArray bytes = lowerCase(request.out).ends_with(".pdf") ? report.pdf() : report.html();
    writeFile(request.out, [&](const WriteText& write) {
      write({bytes.data(), static_cast<std::size_t>(bytes.size())});
    });
    std::cout << join(warnings, "\n");
    return 0;
  } catch (const std::exception& error) {
    std::cout << error.what() << '\n';
    return dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 1;
  }
}
