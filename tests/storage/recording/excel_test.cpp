#include <cmath>

#include "core/base/text.h"
#include "storage/file/zip_archive.h"
#include "storage/recording/formats/reader.h"
#include "tests/support/checks.h"
#include "tests/support/recordings.h"

namespace twinbench::test {
namespace {

/// The least that is a workbook, around these rows.
std::string workbookOf(const std::string& rows, const std::string& prolog = "") {
  const auto link = [](const std::string& kind, const std::string& target) {
    return "<Relationships><Relationship Id='a' Type='x/" + kind + "' Target='" + target +
           "'/></Relationships>";
  };
  return zipOf({{"_rels/.rels", link("officeDocument", "xl/book.xml")},
                {"xl/book.xml", "<x:workbook><x:sheet name='Log' r:id='a'/></x:workbook>"},
                {"xl/_rels/book.xml.rels", link("worksheet", "/xl/Sheet.xml")},
                {"xl/sheet.xml", prolog + "<worksheet>" + rows + "</worksheet>"}});
}

const std::string header =
    "<row><c t='str'><v>t</v></c><c "
    "t='inlineStr'><is><r><t>an</t></r><r><t>gle</t></r><rPh><t>x</t></rPh></is></c></row>";

/// Each row has a bar between its cells.
Recording tableOf(const QStringList& rows, const QStringList& merges) {
  QString xml = "<sheetData>";
  for (const QString& row : rows) {
    xml += "<row><c t='str'><v>" + QString(row).replace("|", "</v></c><c t='str'><v>") + "</v></c></row>";
  }
  xml += "</sheetData><mergeCells><mergeCell ref='" + merges.join("'/><mergeCell ref='") + "'/></mergeCells>";
  return readRecording(workbookOf(xml.toStdString()));
}

/// As in "t [s], angle []".
std::string channelsIn(const Recording& recording) {
  std::vector<std::string> names;
  names.reserve(recording.channels.size());
  for (const RecordedChannel& channel : recording.channels) {
    names.push_back(channel.name);
    names.back().append(" [").append(channel.unit).append("]");
  }
  return join(names);
}

std::string refusalOf(const std::string& bytes) {
  return messageOf([&] { return readRecording(bytes); });
}

}  // namespace

class ExcelTest : public QObject {
  Q_OBJECT

 private slots:
  void aSheetAsPeopleLayItOutReadsLikeACleanTable() {
    const Recording recording = readRecording(recordingFixture("dated.xlsx"));
    CHECK_NEAR(distanceFromSine(signalIn(recording, {"angle"})), 0, 1e-12);
    QVERIFY(recording.synthetic);
    std::string warnings;
    const Series torque = signalIn(recording, {"Torque"}, {}, &warnings, "N*m");
    QCOMPARE(torque.withoutMissing().size(), 48);
    QCOMPARE(torque.value[0], 1.234);
    QCOMPARE(torque.value[3], 2.5);
    CHECK_CONTAINS(warnings, "line 7: \"#DIV/0!\"");
    CHECK_CONTAINS(warnings, "line 55: not a row of samples");
  }

  void eachSheetKeepsItsClockAndFormulasGiveTheirSavedValues() {
    const Recording recording = readRecording(recordingFixture("sheets.xlsx"));
    CHECK_NEAR(distanceFromSine(signalIn(recording, {"angle"})), 0, 1e-12);
    CHECK_NEAR(distanceFromSine(signalIn(recording, {"goal"}), 1, 0.1, 0.05), 0, 1e-12);
    QCOMPARE(findChannel(recording, "Plan/on").values.back(), 1.0);
  }

  void cellsNeedNoAddressesAndAFormulaWithNoValueIsNoZero() {
    std::string warnings;
    const std::string rows =
        "<row><c><v>0</v></c><c><v>1.5</v></c></row><row><c><v>1</v></c><c><f>A1</f></c></row>";
    const Series angle = signalIn(readRecording(workbookOf(header + rows)), {"angle"}, {}, &warnings);
    QCOMPARE(angle.withoutMissing().value, std::vector{1.5});
    CHECK_CONTAINS(warnings, "line 3: \"=formula with no saved value\"");
  }

  void mergedHeadersReadLikeCleanOnes() {
    const Recording recording = readRecording(recordingFixture("merged.xlsx"));
    QCOMPARE(channelsIn(recording.parts.at(0)),
             "Time [s], Hip/angle [deg], torque [N·m], Knee/angle [rad], speed [rpm]");
    QCOMPARE(channelsIn(recording.parts.at(1)), "t [s], shaft [deg], rotor [rad], load []");
    QCOMPARE(channelsIn(recording.parts.at(2)), "Units/time [], lift [deg], swing [deg], tilt [rev]");
    QCOMPARE(channelsIn(recording.parts.at(3)),
             "Numbers/time [], Joint/1 [deg], Joint/2 [deg], A [A], B [A], C [A]");
    QCOMPARE(join(recording.warnings), "");
    QVERIFY(recording.synthetic);
    QCOMPARE(recording.parts.at(0).lines.front(), 5);
    for (const auto& [name, gain] : {std::pair{"Hip/angle", 1},
                                     {"Knee/angle", 3},
                                     {"angle (2)", 3},
                                     {"shaft", 1},
                                     {"Angle/shaft", 1},
                                     {"rotor", 2},
                                     {"load", 3},
                                     {"Arm/Joints/swing", 2},
                                     {"Arm/Tool/tilt", 3},
                                     {"Joint/2", 2}}) {
      CHECK_NEAR(distanceFromSine(signalIn(recording, {name}), gain), 0, 1e-12);
    }
    CHECK_CONTAINS(messageOf([&] { return findChannel(recording, "angle"); }), "Hip/angle");
  }

  void mergedCellsAreToldApart_data() {
    QTest::addColumn<QStringList>("rows");
    QTest::addColumn<QString>("merges");
    QTest::addColumn<QString>("channels");
    const auto add = [](const char* name, const QStringList& rows, const QString& merges,
                        const QString& channels) { QTest::newRow(name) << rows << merges << channels; };
    add("a name over its unit", {"t|q", "|deg", "0|1"}, "A1:A2", "t [], q [deg]");
    add("units under a group", {"t|Motor", "|rpm|A", "0|1|2"}, "A1:A2 B1:C1", "t [], Motor [rpm], Motor [A]");
    add("an unmerged name", {"t|Angle", "ms|a|b", "0|1|2"}, "B1:C1", "t [ms], a [], b []");
    add("every name tall", {"t|q", "", "s|deg", "0|1"}, "A1:A2 B1:B2", "t [s], q [deg]");
    add("wide columns", {"t|q||r", "s|counts||deg", "0|1||2"}, "B1:C1 B2:C2 B3:C3",
        "t [s], q [counts], r [deg]");
    add("a title", {"Run [deg]", "t|q|q", "0|1|2"}, "A1:C1", "t [], q [], q []");
    add("a title apart", {"|Run [deg]", "", "t|q|r", "0|1|2"}, "B1:C1", "t [], q [], r []");
    add("the time in a group", {"Hip [deg]||Load", "t|q|r", "0|1|2"}, "A1:B1", "t [], q [deg], r []");
    add("no unit", {"t|Hip [left]", "|q|r", "0|1|2"}, "A1:A2 B1:C1", "t [], q [], r []");
    add("away from A1", {"", "||t|Q [deg]", "|||a|b", "||0|1|2"}, "C2:C3 D2:E2", "t [], a [deg], b [deg]");
    add("odd ranges", {"t|Q [deg]", "|a|b", "0|1|2"}, "$A$2:$A$1 B1:XFD1 B1:C2 B7 :: A0:Z99999999999 Y1:Z1",
        "t [], a [deg], b [deg]");
  }

  void mergedCellsAreToldApart() {
    QFETCH(const QStringList, rows);
    QFETCH(const QString, merges);
    QFETCH(const QString, channels);
    const Recording recording = tableOf(rows, merges.split(' '));
    QCOMPARE(QString::fromStdString(channelsIn(recording)), channels);
    QCOMPARE(recording.lines, std::vector{static_cast<std::uint32_t>(rows.size())});
  }

  void aMergedHeaderMayBeRepeatedAndAMergedValueIsOneSample() {
    const Recording recording = tableOf({"t|Q [deg]", "|a|b", "0|1|2", "t|Q [deg]", "|a|b", "1|3|4", "2||5"},
                                        {"B6:B7", "A4:A5", "B4:C4", "A1:A2", "B1:C1"});
    QCOMPARE(channelsIn(recording), "t [], a [deg], b [deg]");
    QCOMPARE(findChannel(recording, "b").values, (std::vector{2.0, 4.0, 5.0}));
    QVERIFY(std::isnan(findChannel(recording, "a").values.back()));
  }

  void whatCannotBeReadIsNamed() {
    CHECK_CONTAINS(refusalOf(workbookOf(header)), "no table of numbers");
    CHECK_CONTAINS(refusalOf(workbookOf(header + "<row r='1'><c r='A1'><v>0</v></c></row>")), "out of order");
    CHECK_CONTAINS(refusalOf(workbookOf(header, "<!DOCTYPE a [<!ENTITY b 'c'>]>")), "document type");
    CHECK_CONTAINS(refusalOf(workbookOf(QString("<a>").repeated(100).toStdString())), "64 levels");
    CHECK_CONTAINS(refusalOf(recordingFixture("dated.xlsx").substr(0, 3000)), "cut short");
    CHECK_CONTAINS(refusalOf(zipOf({{"log.bin", "1"}})), "neither an .xlsx workbook nor");
    CHECK_CONTAINS(refusalOf("\xD0\xCF\x11\xE0\xA1\xB1"), "Save it as .xlsx");
  }

  void aSheetThatWouldUnpackPastTheLimitIsRefusedUnread() {
    std::string bytes = recordingFixture("dated.xlsx");
    bytes.replace(bytes.rfind("PK\1\2") + 24, 4, "\xF0\xFF\xFF\xFF");  // The last part's stated size.
    CHECK_CONTAINS(refusalOf(bytes), "unpacks to more than 4000 MB");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::ExcelTest)
#include "excel_test.moc"
