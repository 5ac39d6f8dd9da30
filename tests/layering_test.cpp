#include <QDirIterator>
#include <QRegularExpression>

#include "tests/support/checks.h"
#include "tests/support/scratch.h"

namespace twinbench::test {
namespace {

struct Layer {
  QString folder;
  QString mayInclude;  ///< A pattern for the other folders of ours.
  QString libraries;   ///< Those of "Qt", "MuJoCo" and "SQLite" that it may use.
};

const std::vector<Layer>& layers() {
  static const std::vector<Layer> all{
      {"core/base", "", ""},
      {"core/actuator", "core/base", ""},
      {"core/analysis", "core/base", ""},
      {"core/trajectory", "core/base", ""},
      {"core/mechanism", "core/base", "MuJoCo"},
      {"core/robot", "core/(base|mechanism)", "MuJoCo"},
      {"core/platform", "core/base", ""},
      {"core/accuracy", "core/base", ""},
      {"core/task", "core/(base|accuracy|mechanism|trajectory)", ""},
      {"core/engine", "core/(base|actuator|mechanism)", ""},
      {"core/hosted", "core/(base|actuator|engine)", ""},
      {"core/simulation", "core/(?!study|live|export).*", ""},
      {"core/study", "core/(?!live|export).*", ""},
      {"core/live", "core/(?!export).*", ""},
      {"core/export", "core/(?!live).*", "MuJoCo"},
      {"app/plugin", "core/(base|actuator|hosted)", "MuJoCo"},
      {"app/fmu", "core/(base|actuator|engine|hosted)", ""},
      {"storage/file", "core/base", ""},
      {"storage/recording", "core/(base|accuracy)|storage/file", "SQLite"},
      {"storage/experiment", "core/.*|storage/(file|recording)", ""},
      {"storage/project", "core/.*|storage/file", "SQLite"},
      {"storage/wire", "core/(base|live)|storage/file", ""},
      {"app/workflow", "(core|storage)/.*", ""},
      {"app/live", "(core|storage)/.*|app/workflow", ""},
      {"app/cli", "(core|storage)/.*|app/(workflow|live)", ""},
      {"viz/plot", "core/base", "Qt"},
      {"viz/report", "core/base|viz/plot", "Qt"},
      {"ui/report", "(core|storage|viz)/.*|app/workflow|ui/(document|panels)", "Qt"},
      {"app/report", "core/base|storage/file|ui/report", "Qt"},
      {"viz/scene", "core/(base|mechanism)", "Qt MuJoCo"},
      {"ui/document", "(core|storage)/.*|app/(workflow|live)", "Qt"},
      {"ui/panels", "(core|storage|viz)/.*|app/(workflow|live)|ui/document", "Qt"},
      {"ui/window", "(core|storage|viz|ui)/.*|app/(workflow|live)", "Qt"},
      {"app/desktop", "ui/.*|app/workflow", "Qt"}};
  return all;
}

/// The includes of `text` that a file in `folder` must not have.
QStringList wrongIncludes(const QString& folder, const QString& text) {
  const auto layer = std::find_if(layers().begin(), layers().end(),
                                  [&](const Layer& each) { return each.folder == folder; });
  if (layer == layers().end()) {
    return {"a folder that has no layer"};
  }
  const QRegularExpression allowed(QRegularExpression::anchoredPattern(folder + '|' + layer->mayInclude));
  QStringList wrong;
  for (const auto& match : QRegularExpression("#include (.)(.*).").globalMatch(text)) {
    const QString name = match.captured(2);
    const auto isBarred = [&](const char* library, const char* prefix) {
      return name.startsWith(prefix, Qt::CaseInsensitive) && !layer->libraries.contains(library);
    };
    const bool ours = match.captured(1) != "<" && name.contains('/');
    if (ours ? !allowed.match(name.section('/', 0, 1)).hasMatch()
             : (name != "queue" && isBarred("Qt", "Q")) || isBarred("MuJoCo", "mujoco") ||
                   isBarred("SQLite", "sqlite")) {
      wrong << name;
    }
  }
  return wrong;
}

}  // namespace

class LayeringTest : public QObject {
  Q_OBJECT

 private slots:
  void theCheckFindsAWrongInclude() {
    QCOMPARE(wrongIncludes("core/actuator",
                           "#include <cmath>\n#include <mujoco/mujoco.h>\n#include <QString>\n#include "
                           "\"core/base/units.h\"\n#include \"core/mechanism/plant.h\"\n"),
             (QStringList{"mujoco/mujoco.h", "QString", "core/mechanism/plant.h"}));
  }

  void includesPointTowardsTheBase() {
    const QDir root(sourcePath("").c_str());
    QStringList faults;
    for (const char* top : {"core", "storage", "viz", "ui", "app"}) {
      QDirIterator files(root.filePath(top), {"*.h", "*.cpp"}, QDir::Files, QDirIterator::Subdirectories);
      QVERIFY(files.hasNext());
      while (files.hasNext()) {
        const QString file = root.relativeFilePath(files.next());
        for (const QString& name :
             wrongIncludes(file.section('/', 0, 1), contentsOf(files.filePath().toStdString()).c_str())) {
          faults << file + ": " + name;
        }
      }
    }
    QVERIFY2(faults.isEmpty(), qPrintable(faults.join('\n')));
  }
};

}  // namespace twinbench::test

QTEST_GUILESS_MAIN(twinbench::test::LayeringTest)
#include "layering_test.moc"
