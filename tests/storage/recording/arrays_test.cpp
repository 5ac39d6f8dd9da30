#include <fmt/core.h>
#include <QDir>
#include <bit>
#include <random>

#include "core/base/text.h"
#include "storage/file/byte_cursor.h"
#include "storage/file/zip_archive.h"
#include "storage/recording/formats/reader.h"
#include "storage/recording/settings.h"
#include "storage/recording/signals/parts.h"
#include "tests/support/checks.h"
#include "tests/support/recordings.h"

namespace twinbench::test {
namespace {

using namespace std::string_literals;

std::string npyOf(const std::string& header, const std::string& data) {
  std::string bytes = "\x93NUMPY\1\0"s;
  appendNumber(bytes, static_cast<std::uint16_t>(header.size()));
  return bytes + header + data;
}

std::string refusalOf(const std::string& bytes) {
  return messageOf([&] { return readRecording(bytes); });
}

}  // namespace

class ArraysTest : public QObject {
  Q_OBJECT

 private slots:
  void eachFormatGivesTheSine_data() {
    QTest::addColumn<QString>("file");
    QTest::addColumn<QString>("channel");
    QTest::addColumn<double>("gain");
    QTest::addColumn<double>("tolerance");
    const auto rows = [](const char* file, const std::vector<std::pair<const char*, double>>& channels,
                         double tolerance = 1e-12) {
      for (const auto& [channel, gain] : channels) {
        QTest::addRow("%s %s", file, channel) << file << channel << gain << tolerance;
      }
    };
    rows("arrays.npz",
         {{"hip/q", 1}, {"knée/q", 2}, {"q[1]", 2}, {"fortran[1]", 2}, {"rows[1]", 2}, {"worlds[2][1]", 6}});
    rows("arrays.npz", {{"half", 1}}, 0x1p-12);  // Half of its last digit.
    rows("records.npy", {{"angle", 1}, {"arm/q[1]", 2}});
    rows("object.npy", {{"log/q[1]", 2}, {"records/angle", 1}});
    rows("rows2.pkl", {{"knee/q", 2}});
    rows("rows5.pkl", {{"hip/q", 1}});
    for (const char* file : {"tensors.pt", "old.pt"}) {
      rows(file, {{"q[1]", 2}, {"turned[1]", 2}, {"listed", 1}, {"plain[1]", 2}});
      rows(file, {{"brain", 1}}, 0x1p-9);
      rows(file, {{"learnt", 1}}, 0x1p-25);
    }
    rows("plain.h5", {{"arm/knee/q", 2}, {"arm/q[0]", 1}});
    rows("version4.mat", {{"q(2)", 2}});
    for (const char* file : {"none.bag", "bz2.bag", "lz4.bag"}) {
      rows(file, {{"/joint_states/knee/position", 2}});
      rows(file, {{"/motor/angle", 1}}, 1e-7);
    }
  }

  void eachFormatGivesTheSine() {
    QFETCH(const QString, file);
    QFETCH(const QString, channel);
    QFETCH(const double, gain);
    QFETCH(const double, tolerance);
    const std::string bytes = recordingFixture(file.toStdString());
    const Recording recording = readRecording(bytes, readRecording(bytes).layouts);
    CHECK_NEAR(distanceFromSine(signalIn(recording, {channel.toStdString()}), gain), 0,
               50 * tolerance);  // A sum over the samples.
  }

  void singleValuesAndShortArraysAreSettings() {
    for (const auto& [file, name, text] : {std::tuple{"arrays.npz", "kd[1]", "0.25"},
                                           {"object.npy", "mass", "0.5"},
                                           {"tensors.pt", "kp", "20"},
                                           {"plain.h5", "motor", "sts3215"},
                                           {"version4.mat", "kp", "20"}}) {
      const Recording recording = readRecording(recordingFixture(file));
      QVERIFY2(lookUpSetting(recording.settings, name) != nullptr, file);
      QCOMPARE(textOf(*lookUpSetting(recording.settings, name)), text);
    }
  }

  void hdf5HasAClockForEachGroupAndNoImages() {
    const Recording recording = readRecording(recordingFixture("plain.h5"));
    CHECK_NEAR(distanceFromSine(signalIn(recording, {"slow/v[1]"}), 2, 0, 0.02), 0, 1e-12);
    CHECK_CONTAINS(join(recording.warnings),
                   "camera is left out: it has more than 2000 values in each sample");
    CHECK_CONTAINS(refusalOf(recordingFixture("plain.h5").substr(0, 3000)), "cut short or damaged");
  }

  void nothingInAPickleIsRun() {
    CHECK_CONTAINS(join(readRecording(recordingFixture("tensors.pt")).warnings),
                   "trap is left out: it is made by posix.mkdir");
    CHECK_CONTAINS(refusalOf("\x80\2cposix\nmkdir\nX\6\0\0\0sprung\x85R."s), "is made by posix.mkdir");
    QVERIFY(!QDir("sprung").exists());
  }

  void anyShapeInEitherOrderKeepsItsValues() {
    std::mt19937 random(6);
    for (int trial = 0; trial < 60; ++trial) {
      const std::size_t rows = 70 + random() % 9;
      const std::size_t first = 2 + random() % 3;
      const std::size_t second = 2 + random() % 3;
      const bool isFortran = trial % 2 == 1;
      const bool isBig = trial % 3 == 0;
      std::string data;
      for (std::size_t at = 0; at < rows * first * second; ++at) {
        const std::size_t value =
            isFortran ? 100 * (at % rows) + 10 * (at / rows % first) + at / rows / first
                      : 100 * (at / second / first) + 10 * (at / second % first) + at % second;
        appendNumber(data, std::rotl(static_cast<std::uint16_t>(value), isBig ? 8 : 0));
      }
      const Recording recording = readRecording(
          npyOf(fmt::format("{{'descr': '{}i2', 'fortran_order': {}, 'shape': ({}, {}, {}), }}",
                            isBig ? '>' : '<', isFortran ? "True" : "False", rows, first, second),
                data));
      const std::size_t i = random() % first;
      const std::size_t k = random() % second;
      const std::size_t row = random() % rows;
      QCOMPARE(findChannel(recording, fmt::format("data[{}][{}]", i, k)).values.at(row),
               static_cast<double>(100 * row + 10 * i + k));
    }
  }

  void aFileThatIsCutGivesOnlyTrueSamples() {
    for (const auto& [file, channel] : {std::pair{"none.bag", "/motor/angle"},
                                        {"lz4.bag", "/motor/angle"},
                                        {"bz2.bag", "/motor/angle"},
                                        {"version4.mat", "t"}}) {
      const std::string bytes = recordingFixture(file);
      const std::vector<double> whole = findChannel(readRecording(bytes), channel).values;
      int read = 0;
      for (std::size_t size = bytes.size() / 2; size < bytes.size(); size += bytes.size() / 23) {
        Recording cut;
        if (messageOf([&] { cut = readRecording(bytes.substr(0, size)); }).empty() &&
            lookUpChannel(cut, channel) != nullptr) {
          const std::vector<double>& values = findChannel(cut, channel).values;
          QVERIFY(std::equal(values.begin(), values.end(), whole.begin()));
          QVERIFY(values.size() == whole.size() || join(cut.warnings).find("cut short") != std::string::npos);
          ++read;
        }
      }
      QVERIFY2(read > 5, file);
    }
  }

  void limitsAreStatedAndQuick() {
    CHECK_CONTAINS(refusalOf(npyOf("{'descr': '<f8', 'fortran_order': False, 'shape': (9000000000,), }", "")),
                   "400 million cells");
    CHECK_CONTAINS(refusalOf(npyOf("{'descr': '<f8', 'fortran_order': False, 'shape': (9,), }", "1234")),
                   "cut short");
    CHECK_CONTAINS(refusalOf(npyOf("{'descr': " + std::string(60'000, '['), "")), "header is damaged");
    CHECK_CONTAINS(refusalOf("\x80\2]q\0h\0a."s), "deeper than 32 levels");  // A list that holds itself.
    std::string doubling = "\x80\2Nq\0"s;
    for (int level = 0; level < 30; ++level) {
      doubling += "h\0\x86q\0"s;
    }
    CHECK_CONTAINS(refusalOf(doubling + '.'), "more than 16 times each");
    std::string nested = zipOf({{"a.csv", "t,q\n0,1\n"}});
    for (int level = 0; level < 3; ++level) {
      nested = zipOf({{"a.npz", nested}});
    }
    CHECK_CONTAINS(refusalOf(nested), "an archive within an archive");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::ArraysTest)
#include "arrays_test.moc"
