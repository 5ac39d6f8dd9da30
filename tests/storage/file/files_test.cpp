
#include <filesystem>

#include "storage/file/files.h"
#include "storage/file/output_guard.h"
#include "storage/file/snapshot.h"
#include "storage/file/text_encoding.h"
#include "storage/project/project.h"
#include "tests/support/checks.h"
#include "tests/support/scratch.h"

namespace twinbench::test {
namespace {

using namespace std::string_literals;

}  // namespace

class FilesTest : public QObject {
  Q_OBJECT

 private slots:
  void textArrivesAsUtf8WithPlainLineEnds() {
    for (const std::string& bytes : {"a°\nb"s,
                                     "\xEF\xBB\xBF"
                                     "a°\r\nb"s,
                                     "a\xB0\rb"s, "a°\r\r\nb\x1A"s, "a°\nb\0\0\0"s,
                                     "\xFF\xFE"
                                     "a\0\xB0\0\n\0b\0"s,
                                     "\xFE\xFF\0a\0\xB0\0\n\0b"s}) {
      QCOMPARE(decodeText(bytes), "a°\nb");
    }
    for (const std::string& bytes : {"PK\3\4\0\0x"s, "a\0,\0b\0\n\0"s, "\x81\x8D\x8F\x90\x9D"s}) {
      CHECK_CONTAINS(messageOf([&] { return decodeText(bytes); }), "is not a text file");
    }
    for (const std::string& bytes : {""s, "a"s, "é"s, "ab"s, "𝜃"s}) {
      QCOMPARE(decodeText(bytes), bytes);
    }
    QCOMPARE(decodeText("caf\xE9"), "café");
    QCOMPARE(decodeText("\xEF\xBB\xBF"), "");
    QCOMPARE(decodeText("\xB5s \x80"), "µs €");
    QCOMPARE(decodeText("\xFF\xFE\0\0a\0\0\0"s), "a");
  }

  void aLongTextIsDecodedWholeWhereverItsLettersLie() {
    const auto repeated = [](const std::string& line) {
      std::string text;
      for (int i = 0; i < 30'000; ++i) {
        text += i % 7 == 0 || i > 29'000 ? line : "1,2\r\n";
      }
      return text;
    };
    std::string wanted = repeated("3 °C\r\n");
    QCOMPARE(textInPlace(wanted).value().size(), wanted.size());
    std::erase(wanted, '\r');
    QVERIFY(decodeText(repeated("3 °C\r\n")) == wanted && decodeText(repeated("3 \260C\r\n")) == wanted);
    QVERIFY(!textInPlace(repeated("3 \260C\r\n")));
  }

  void hashesAreSha256() {  // The example in FIPS 180-2.
    QCOMPARE(sha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  }

  void aFailedWriteLeavesTheOldFile() {
    Scratch scratch;
    const std::string path = scratch.write("out.csv", "old");
    const auto failing = [](const WriteText& write) {
      write("half");
      throw WorkError("stopped");
    };
    QCOMPARE(messageOf<WorkError>([&] { writeFile(path, failing); }), "stopped");
    QCOMPARE(scratch.read("out.csv"), "old");
    QCOMPARE(scratch.names(), std::vector{"out.csv"s});
  }

  void saysWhyAFileCannotBeRead() {
    Scratch scratch;
    CHECK_CONTAINS(messageOf([&] { return readFile(scratch.path("none"), 9); }), "No such file");
    CHECK_CONTAINS(messageOf([&] { return readFile(scratch.path(), 9); }), "it is a folder");
    std::filesystem::resize_file(scratch.write("huge", ""), 2'000'000'000);
    CHECK_CONTAINS(messageOf([&] { return readFile(scratch.path("huge"), maxBytesOf(FileRole::Recording)); }),
                   "is 2000 MB, and the maximum");
  }

  void everyWriterSparesProjectsAndInputs() {
    Scratch scratch;
    const auto overwrite = [&](const std::string& name) {
      return messageOf([&] { writeFile(scratch.path(name), [](const WriteText& write) { write("new"); }); });
    };
    const Project project(scratch.path("any name"), Project::Open::OrCreate);
    CHECK_CONTAINS(overwrite("any name"), "is a Twinbench project");
    protectInputs(Inputs::Data);
    for (const char* name : {"log.csv", "design.toml"}) {
      readFile(scratch.write(name, "old"), 9);
    }
    writeFile(scratch.path("own.csv"), [](const WriteText& write) { write("old"); });
    readFile(scratch.path("own.csv"), 9);
    CHECK_CONTAINS(overwrite("log.csv"), "was opened as an input");
    for (const char* name : {"design.toml", "own.csv"}) {
      writeFile(scratch.path(name), [](const WriteText& write) { write("new"); });
    }
    QCOMPARE(scratch.read("log.csv") + scratch.read("design.toml") + scratch.read("own.csv"), "oldnewnew");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::FilesTest)
#include "files_test.moc"
