#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include "tests/support/checks.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

namespace twinbench::test {
namespace {

const std::string markup = "<script>alert('x')</script> & co";

/// A folder with an experiment that has a tolerance, where the program is run with no display.
struct Office : Scratch {
  explicit Office(const std::string& mostError = "1 rad") {
    write("model.xml", linkModel());
    write("log.csv", "t,q\n0,0\n0.5,0.1\n1,0.1\n");
    write("test.toml",
          "name = \"" + markup + "\"\ndescription = '<b>bold</b>'\n" +
              Rig{.reference = steps("0.1"),
                  .joint = "measured = { file = 'log.csv', position = 'q', synthetic = true }",
                  .simulation =
                      "[[tolerance]]\nmetric = 'rmse'\nof = 'hinge.position'\nmax = '" + mostError + "'"}
                  .text());
  }

  [[nodiscard]] Finished cli(std::vector<std::string> words) const {
    words.insert(words.begin(), TWINBENCH_CLI);
    words.insert(words.end(), {"--project", "p.twinbench"});
    return runProgram(words, path(), {"DISPLAY="});
  }

  [[nodiscard]] QJsonValue json(std::vector<std::string> words) const {
    words.emplace_back("--json");
    return QJsonDocument::fromJson(cli(words).output.c_str()).object();
  }
};

}  // namespace

class ReviewTest : public QObject {
  Q_OBJECT

 private slots:
  void aMissedToleranceSetsTheExitStatus() {
    QCOMPARE(Office().cli({"run", "test.toml"}).status, 0);
    const Office strict("1 urad");
    const Finished run = strict.cli({"run", "test.toml"});
    QCOMPARE(run.status, 1);
    CHECK_CONTAINS(run.output, "RMSE of hinge.position");
    QCOMPARE(strict.json({"show", "1"})["passed"], false);
    QCOMPARE(strict.json({"report", "--out", "r.html"})["passed"], false);
    CHECK_CONTAINS(strict.read("r.html"), "Fail. Tolerances missed: 1 of 1.");
  }

  void anHtmlReportStandsAloneAndKeepsNamesAsText() {
    const Office office;
    QCOMPARE(office.cli({"run", "test.toml"}).status, 0);
    const Finished report = office.cli({"report", "--out", "r.html", "--title", markup});
    QCOMPARE(report.status, 0);
    CHECK_CONTAINS(report.errors, "no picture of the rig");
    const std::string html = office.read("r.html");
    for (const char* part :
         {"Pass. Tolerances met: 1 of 1.", "&lt;script&gt;", "&lt;b&gt;bold", "synthetic", "image/svg+xml",
          "assumed", "Limits of validity", "twinbench-cli rerun 1 --project p.twinbench"}) {
      CHECK_CONTAINS(html, part);
    }
    QVERIFY(!QString(html.c_str()).contains(QRegularExpression("<script|<b>|<link|(src|href)=\"(?!data:)")));
  }

  void aPdfReportHasNumberedPagesOfText() {
    const Office office;
    QCOMPARE(office.cli({"run", "test.toml"}).status, 0);
    QCOMPARE(office.cli({"report", "--out", "r.pdf"}).status, 0);
    const QString text = runProgram({"pdftotext", "-layout", "r.pdf", "-"}, office.path()).output.c_str();
    const QStringList pages = text.split('\f', Qt::SkipEmptyParts);
    QVERIFY(pages.size() > 1);
    CHECK_CONTAINS(pages.front().toStdString(), "Pass.");
    CHECK_CONTAINS(pages.front().toStdString(), markup);
    CHECK_CONTAINS(pages.back().toStdString(), QString("%1 of %1").arg(pages.size()).toStdString());
    CHECK_CONTAINS(text.toStdString(), "Position [rad]");  // So the plots are not pictures.
  }

  void aReportThatCannotBeMadeSaysWhy() {
    const Office office;
    QCOMPARE(office.cli({"new", "blank"}).status, 0);
    CHECK_CONTAINS(office.cli({"report", "--out", "r.pdf"}).errors, "there are 0");
    CHECK_CONTAINS(office.cli({"report", "--out", "r.doc"}).errors, ".pdf or .html");
    CHECK_CONTAINS(office.cli({"report", "--out", "r.pdf", "--run", "7"}).errors, "7");
  }

  void aDaysWorkNeedsNoTextFile() {
    const Office office;
    for (const std::vector<std::string>& words :
         std::vector<std::vector<std::string>>{{"new", "steps", "A"},
                                               {"copy", "A", "B"},
                                               {"rename", "B", "C"},
                                               {"annotate", "C", "A note"},
                                               {"delete", "A"},
                                               {"restore", "A"},
                                               {"export", "C", "--out", "c.toml"},
                                               {"add", "c.toml"},
                                               {"trajectory", "A", "--csv", "a.csv"},
                                               {"run", "A"},
                                               {"history", "C"}}) {
      const Finished finished = office.cli(words);
      QVERIFY2(finished.status == 0, finished.errors.c_str());
    }
    CHECK_CONTAINS(office.read("a.csv"), "\n0.5,0.1745");
    CHECK_CONTAINS(office.cli({"export", "C", "--out", "c.toml"}).errors, "there already");
    QCOMPARE(office.json({"analyse", "1"})["joints"]["hinge"]["simulated"]["steps"].toArray().size(), 2);
    QCOMPARE(office.json(
                 {"matrix", "A", "--with", "control.position_kp=5"})["experiments"]["A"]["cells"][0]["run"],
             2);
    CHECK_CONTAINS(office.cli({"diff", "1", "2"}).output, "hinge:control.position_kp");
    QCOMPARE(office.json({"show", "2"})["stale"], false);
  }
};

}  // namespace twinbench::test

QTEST_GUILESS_MAIN(twinbench::test::ReviewTest)
#include "review_test.moc"
