#include <fmt/ranges.h>
#include <random>

#include "core/base/text.h"
#include "storage/file/zip_archive.h"
#include "storage/recording/formats/reader.h"
#include "storage/recording/settings.h"
#include "storage/recording/signals/parts.h"
#include "storage/recording/signals/summary.h"
#include "tests/support/checks.h"
#include "tests/support/recordings.h"

namespace twinbench::test {
namespace {

std::string settingsOf(const Recording& recording) {
  std::vector<std::string> pairs;
  pairs.reserve(recording.settings.size());
  for (const Setting& setting : recording.settings) {
    pairs.push_back(setting.name + '=' + textOf(setting));
  }
  return join(pairs, "|");
}

/// Every name, unit and value.
std::string contentOf(const Recording& recording) {
  std::string text;
  for (const RecordedChannel* channel : channelsOf(recording)) {
    text += fmt::format("{} [{}] {}\n", channel->name, channel->unit, channel->values);
  }
  return text + settingsOf(recording);
}

}  // namespace

class LayoutTest : public QObject {
  Q_OBJECT

 private slots:
  void eachKindOfLogGivesTheSameSamples_data() {
    QTest::addColumn<QByteArray>("text");
    QTest::addColumn<QString>("channel");
    const auto row = [](const char* name, const QByteArray& text, const char* channel = "q") {
      QTest::newRow(name) << text << channel;
    };
    row("Arduino's stamps",
        "10:15:00.0 -> q,v\r\n10:15:00.1 -> 1.5,5\r\n10:15:00.6 -> -2.25,5\r\n10:15:01.1 -> 3,5\r\n");
    row("a terminal's stamps",
        "[2025-01-01 10:15:00.1] 1.5 5\n[2025-01-01 10:15:00.6] -2.25 5\n[2025-01-01 10:15:01.1] 3 5\n",
        "column 1");
    row("stamps and a time of its own",
        "10:15:00.1 > t:0,q:1.5\n10:15:00.1 > t:0.5,q:-2.25\n10:15:01.9 > t:1,q:3\n");
    row("labels", "Booting v1.2\nt:0,q:1.5\nq:-2.25,t:0.5\nt:1,q:3\n");
    row("labels and spaces", "t: 0 ms q: 1.5 rad\nt: 500 ms q: -2.25 rad\nt: 1 s q: 3 rad\n");
    row("labels and decimal commas", "t=0;q=1,5\nt=0,5;q=-2,25\nt=1;q=3\n");
    row("a label on each line", ">t:0\n>q:1.5\n>t:0.5\n>q:-2.25\n>t:1\n>q:3\n");
    row("a labelled list", "t:0, q:[9, 1.5]\nt:0.5, q:[9, -2.25]\nt:1, q:[9, 3]\n", "q[1]");
    row("aligned", "Time (s)   Joint angle (mrad)\n0          1500\n0.5        -2250\n1          3000\n",
        "Joint angle");
    row("aligned by one space", "Time (ms) q (rad)\n0 1.5\n500 -2.25\n1000 3\n");
    row("aligned by place",
        "time joint angle v\n   0         1.5 1\n 0.5       -2.25 1\n   1           3 1\n", "joint angle");
    row("settings above", "kp,kd\n12,0.5\ntime,q\n0,1.5\n0.5,-2.25\n1,3\n");
    row("a table of settings above",
        "id,kp,kd\n1,5,1\n2,5,1\n\nt,q,a,b\n0,1.5,0,0\n0.5,-2.25,0,0\n1,3,0,0\n");
    row("a remark of two cells", "t,q\n0,1.5\nMotor on, all well\n0.5,-2.25\n1,3\n");
    row("a glued row", "t,q\n0,1.5\n0.1,0.0.2,7\n0.5,-2.25\n1,3\n");
    row("a row of 2 MB", "t,q\n0,1.5\n" + QByteArray(2'000'000, '7') + "\n0.5,-2.25\n1,3\n");
    row("a row of noise",
        "t,q (\xC2\xB5rad)\n0,1500000\n" + QByteArray("\x81\0\xFE\n", 4) + "0.5,-2250000\n1,3000000\n");
    row("a gap among spaces", "t q v\n0 1.5 5\n0.2     5\n0.5 -2.25 5\n1 3 5\n");
    row("units in cells", "t;q\n0 sec;1,5 rad\n500 ms;-2250 mrad\n1 sec;3\n");
    row("pandas's differences",
        "t,q\n0 days 23:59:59.500000,1.5\n1 days 00:00:00,-2.25\n1 days 00:00:00.500000,3\n");
    row("numbered headings", "time,0,1\n0,9,1.5\n0.5,9,-2.25\n1,9,3\n", "1");
    row("an oscilloscope", "x-axis,3\nsecond,rad\n-5E-01,1.5\n0,-2.25\n+5E-01,3\n", "3");
    row("an oscilloscope that counts",
        "X,q,Start,Increment,\nSequence,rad,-1,5e-01,\n0,1.5,\n1,-2.25,\n2,3,\n");
    row("lists", "kind,t,q\nA,0,\"[9, 1.5]\"\nA,0.5,\"[9, -2.25]\"\nA,1,\"[9, 3]\"\n", "q[1]");
    row("a total under a column of words", "kind,t,q\nA,0,1.5\nA,0.5,-2.25\nA,1,3\nTotal,1.5,2.25\n");
    row("an accountant's negatives", "t,q,v\n(s),(rad),(1)\n0,1.5,0\n0.5,(2.25),2-\n1,3,0\n");
    row("wide brackets", "t,q（mrad）\n0,1500\n0.5,-2250\n1,3000\n");
    row("stamps in quotes",
        "\"10:15:00.1 -> 1.5\",\"5\"\n\"10:15:00.6 -> -2.25\",\"5\"\n\"10:15:01.1 -> 3\",\"5\"\n",
        "column 1");
    row("a remark with a comma above", "Motor ready, starting\nmillis,q\n0,1.5\n500,-2.25\n1000,3\n");
    row("units above", "ms,mrad\ntime,q\n0,1500\n500,-2250\n1000,3000\n");
    row("units in a comment", "# units: ms, mrad\ntime,q\n0,1500\n500,-2250\n1000,3000\n");
    row("pandas's print",
        "   time  joint angle  v\n0   0.0         1.50  1\n1   0.5        -2.25  1\n2   1.0         3.00  "
        "1\n",
        "joint angle");
    row("pandas's split",
        R"({"columns":["time_ms","q [mrad]"],"index":[0,1,2],"data":[[0,1500],[500,-2250],[1000,3000]]})");
    row("units beside lists", R"({"units":{"q":"mrad"},"t":[0,0.5,1],"q":[1500,-2250,3000]})");
    row("Teleplot's stamps", ">q:1000:1.5\n>v:1000:0\n>q:1500:-2.25\n>v:1500:0\n>q:2000:3\n>v:2000:0\n");
    row("joints in another order",
        R"({"t":0,"joints":["a","b"],"q":[1.5,0]})"
        "\n"
        R"({"t":0.5,"joints":["b","a"],"q":[0,-2.25]})"
        "\n"
        R"({"t":1,"joints":["a","b"],"q":[3,0]})",
        "a/q");
    row("labels and a remark", "t:0,q:1.5,start\nt:0.5,q:-2.25\nt:1,q:3\n");
    row("lists with no quotes", "t,q,v\n0,[9, 1.5],1\n0.5,[9, -2.25],1\n1,[9, 3],1\n", "q[1]");
    row("lists from a German spreadsheet", "t;q\n0;[9.0, 1.5]\n0,5;[9.0, -2.25]\n1;[9.0, 3.0]\n", "q[1]");
    row("lists as NumPy prints them",
        "t,q [mrad]\n0,\"[   9.\n 1500.]\"\n0.5,\"array([9, -2250])\"\n1,\"[np.float64(9), "
        "np.float64(3e3)]\"\n",
        "q[1]");
    row("names in a cell",
        "t,name,q\n0,\"['a', 'b']\",\"[1.5, 9]\"\n0.5,\"['b', 'a']\",\"[9, -2.25]\"\n1,\"['a', 'b']\",\"[3, "
        "9]\"\n",
        "a/q");
    row("names that come and go",
        R"([{"t":0,"name":["a"],"q":[1.5]},{"t":0.5,"name":["b","a"],"q":[9,-2.25]},{"t":1,"name":["c","a"],"q":[9,3]}])",
        "a/q");
    row("elements with names",
        R"([{"t":0,"j":[{"name":"a","q":1.5},{"name":"b","q":9}]},{"t":0.5,"j":[{"name":"b","q":9},{"name":"a","q":-2.25}]},{"t":1,"j":[{"name":"a","q":3},{"name":"b","q":9}]}])",
        "j/a/q");
    row("names in the header", R"({"joint_names":["b","a"],"t":[0,0.5,1],"q":[[9,1.5],[9,-2.25],[9,3]]})",
        "a/q");
    row("seconds and nanoseconds",
        "header.stamp.secs,header.stamp.nsecs,q\n1760000000,750000000,1.5\n1760000001,250000000,-2."
        "25\n1760000001,750000000,3\n");
    row("seconds and nanoseconds by their units",
        "time_s,time_ns,q\n7,750000000,1.5\n8,250000000,-2.25\n8,750000000,3\n");
    row("units and types", "time,q\nms,mrad\nuint32,float\n0,1500\n500,-2250\n1000,3000\n");
    row("types and units", "time,q\nuint32,float\nms,mrad\n0,1500\n500,-2250\n1000,3000\n");
    row("Campbell's TOA5",
        "TOA5,rig,CR1000\nTIMESTAMP,RECORD,q\nTS,RN,mrad\n,,Smp\n2025-01-01 10:00:00,0,1500\n"
        "2025-01-01 10:00:00.5,1,-2250\n2025-01-01 10:00:01,2,3000\n");
    row("pandas's named index", ",q,v\n,mrad,rpm\ntime,,\n0,1500,0\n0.5,-2250,0\n1,3000,0\n");
    row("pandas's groups", ",hip,knee\n,q,q\ntime,,\n0,9,1.5\n0.5,9,-2.25\n1,9,3\n", "knee/q");
    const QByteArray merged = ",hip,,knee,\ntime,q,v,q,v\n0,9,9,1.5,9\n0.5,9,9,-2.25,9\n1,9,9,3,9\n";
    row("merged cells, saved as text", merged, "knee/q");
    row("a grouped column by its number", merged, "q (2)");
    row("settings beside", "time,q,,kp,12\n0,1.5,,kd,0.5\n0.5,-2.25,,,\n1,3,,,\n");
    row("Python's logging",
        "2025-03-01 10:15:00,100 - rig - INFO - q=1.5\n2025-03-01 10:15:00,600 - rig - INFO - q=-2.25\n"
        "2025-03-01 10:15:00,700 - rig - WARNING - hot\n2025-03-01 10:15:01,100 - rig - INFO - q=3\n");
    row("ROS's console",
        "[ INFO] [1760000000.25]: q: 1.5\n[INFO] [1760000000.75] [ctl]: q: -2.25\n"
        "[ctl-1] [INFO] [1760000001.25] [ctl]: q: 3\n");
    row("ESP-IDF's console", "I (1000) motor: q=1.5\nI (1500) motor: q=-2.25\nW (2000) motor: q=3\n");
    row("a column of levels",
        "time,level,q\n10:15:00.1,INFO,1.5\n10:15:00.6,INFO,-2.25\n10:15:01.1,INFO,3\n");
    row("a clock before each channel", "time,v,time,q\n0,9,0,1.5\n0.1,9,0.5,-2.25\n0.2,9,1,3\n0.3,9,,\n");
    row("a clock by name", "t_v,t_q,v,q\n0,0,9,1.5\n0.1,0.5,9,-2.25\n0.2,1,9,3\n");
    row("one clock in two units", "time,motor_time,motor_q\n0,0,1.5\n0.5,500,-2.25\n1,1000,3\n", "motor_q");
  }

  void eachKindOfLogGivesTheSameSamples() {
    QFETCH(const QByteArray, text);
    QFETCH(const QString, channel);
    const Recording recording = readRecording(text.toStdString());
    const Series series =
        signalIn(recording, {.channel = channel.toStdString(), .unwrap = false}).withoutMissing();
    QCOMPARE(series.size(), 3);
    for (std::size_t i = 0; i < series.size(); ++i) {
      CHECK_NEAR(series.time[i], 0.5 * static_cast<double>(i), 1e-12);
      CHECK_NEAR(series.value[i], (std::array{1.5, -2.25, 3.0}.at(i)), 1e-12);
    }
    const Recording again = readRecording(text.toStdString(), recording.layouts);
    QCOMPARE(contentOf(again), contentOf(recording));
    QVERIFY(again.layouts == recording.layouts);
  }

  void aGuessedLayoutThatIsStatedReadsAlike() {
    std::mt19937 random(4);
    const std::array lines{"t,q",   "kp,12", "# note 3",     "",        "s,deg", "0,1",  "1,2", "2,3,4", "3",
                           "a b,c", "0;1,5", "4,\"[1, 2]\"", "t:1,q:2", "x y z", "1 2 3"};
    int read = 0;
    for (int trial = 0; trial < 3000; ++trial) {
      std::string text;
      for (auto count = 2 + random() % 8; count > 0; --count) {
        text.append(lines.at(random() % lines.size())).push_back('\n');
      }
      Recording guessed;
      if (messageOf([&] { guessed = readRecording(text); }).empty()) {
        std::string stated;
        const std::string refusal =
            messageOf([&] { stated = contentOf(readRecording(text, guessed.layouts)); });
        QCOMPARE(join({text, refusal, stated}), join({text, "", contentOf(guessed)}));
        ++read;
      }
    }
    QVERIFY(read > 2000);
  }

  void theUserOverrulesEachPart() {
    const auto contentWith = [](const std::string& text, const std::vector<std::string>& parts) {
      TableLayout layout;
      for (const std::string& part : parts) {
        layoutPartNamed(part.substr(0, part.find('='))).setTyped(layout, part.substr(part.find('=') + 1));
      }
      return contentOf(readRecording(text, {{"", layout}}));
    };
    QCOMPARE(contentWith("t:q\n0:1\n", {"delimiter=:"}), "t [] [0]\nq [] [1]\n");
    QCOMPARE(contentWith("t;q\n0;1,234\n", {"decimal=,"}), "t [] [0]\nq [] [1.234]\n");
    QCOMPARE(contentWith("t;q\n0;1,234\n", {"decimal=."}), "t [] [0]\nq [] [1234]\n");
    QCOMPARE(contentWith("10,20\n0,1\n", {"header_line=1"}), "10 [] [0]\n20 [] [1]\n");
    QCOMPARE(contentWith("t,q\nx,y\n0,1\n", {"header_line=1", "units_line=2"}), "t [x] [0]\nq [y] [1]\n");
    QCOMPARE(contentWith("t,q\n9,9\n0,1\n", {"first_line=3"}), "t [] [0]\nq [] [1]\n");
    QCOMPARE(contentWith("0,1\n", {"columns=t [ms], q"}), "t [ms] [0]\nq [] [1]\n");
    QCOMPARE(contentWith("a:1,2\na:3,4\n", {"labelled=false", "header_line=0"}), "column 2 [] [2, 4]\n");
    QCOMPARE(contentWith("sec,nsec\n1,5\n", {"split_seconds=false"}), "sec [] [1]\nnsec [ns] [5]\n");
    QCOMPARE(contentWith("a,b\n1,500\n", {"split_seconds=true", "columns=sec,msec"}), "sec [s] [1.5]\n");
    CHECK_CONTAINS(messageOf([&] { return contentWith("a,b\n1,500\n", {"split_seconds=true"}); }),
                   "`columns`");
    std::string late;
    for (int line = 0; line < 900; ++line) {
      late += "1,2,3\n";
    }
    QCOMPARE(contentWith(late + "t;q\n0;1\n", {"header_line=901"}), "t [] [0]\nq [] [1]\n");
    const std::string twoClocks = "a,x,b,y\n0,1,0,1\n1,2,5,2\n";
    QCOMPARE(signalIn(readRecording(twoClocks, {{"", {.clocks = {"a", "b"}}}}), {"y"}).time.back(), 5.0);
    QCOMPARE(signalIn(readRecording(twoClocks, {{"", {.clocks = {"a"}}}}), {"y"}).time.back(), 1.0);
    CHECK_CONTAINS(messageOf([&] { return contentWith("t,q\n0,1\n", {"header_line=7"}); }),
                   "header_line = 7");
    CHECK_CONTAINS(messageOf([&] { return contentWith("t,q\n0,1\n", {"clocks=s"}); }),
                   "clocks: there is no channel");
    CHECK_CONTAINS(messageOf([&] { return contentWith("", {"header=1"}); }), "header_line");
  }

  void aLogsOwnSettingsAreKept() {
    QCOMPARE(settingsOf(readRecording("# kp: 12, mass = 0.5 kg\n# motor: "
                                      "AK80-9\nlength;0,25;m\nkd;ki\n1;2\n\nt;q;v\n0;1;1\n1;2;1\n2;3;1\n")),
             "kp=12|mass=0.5 kg|motor=AK80-9|length=0.25 m|kd=1|ki=2");
    QCOMPARE(
        settingsOf(readRecording(R"({"kp":16,"rig":{"mass_kg":0.5},"kd":[1,2],"t":[0,1,2,3],"by":"me"})")),
        "kp=16|rig/mass_kg=0.5|by=me|kd[0]=1|kd[1]=2");
    QCOMPARE(settingsOf(readRecording("kp:3\nt:0,q:1\nt:1,q:1\nt:2,q:1\n")), "kp=3");
    QCOMPARE(contentOf(readRecording("t,q,,kp,12\n0,1,,kd,0.5\n1,2,,,\n")),
             "t [] [0, 1]\nq [] [1, 2]\nkp=12|kd=0.5");
  }

  void aFolderIsOneRecordingOnOneClock() {
    const std::string folder =
        zipOf({{"run/control.csv", "timestamp,q\n20000,\"[1, 2]\"\n40000,\"[3, 4]\"\n"},
               {"run/state.CSV", "# kp: 3\ntimestamp;q\n25000;[5, 6]\n45000;[7, 8]\n"},
               {"run/event.csv", "timestamp,event\n0,START\n"},
               {"run/joint_list.txt", "hip\r\nknee\r\n"},
               {"run/config.json", R"({"mass": 2})"},
               {"run/notes.txt", "All went well."},
               {"__MACOSX/run/._state.csv", "x"}});
    const Recording recording = readRecording(folder);
    for (const ChannelChoice& time : {ChannelChoice{.unit = "us"}, {"control/timestamp", "us"}}) {
      const Series knee = signalIn(recording, {"state/knee/q"}, {.time = time});
      QCOMPARE(knee.value, (std::vector{6.0, 8.0}));
      CHECK_NEAR(knee.time.front(), 0.005, 1e-12);
      CHECK_NEAR(knee.time.back(), 0.025, 1e-12);
    }
    QCOMPARE(join(namesOf(summarise(recording, {}).channels)),
             "control/q[0], control/q[1], state/q[0], state/q[1]");
    QCOMPARE(settingsOf(recording), "state/kp=3|config/mass=2|joint_list[0]=hip|joint_list[1]=knee");
    CHECK_CONTAINS(join(recording.warnings), "notes.txt is left out");
    QCOMPARE(contentOf(readRecording(folder, recording.layouts)), contentOf(recording));
    QCOMPARE(recording.layouts.at("state").delimiter, ';');
    CHECK_CONTAINS(messageOf([] {
                     return readRecording(zipOf({{"a.parquet", "PAR1\x15 PAR1"}}));
                   }),
                   "pandas.read_parquet");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::LayoutTest)
#include "layout_test.moc"
