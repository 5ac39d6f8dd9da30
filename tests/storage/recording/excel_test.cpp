#include "core/base/text.h"
#include "storage/file/zip_archive.h"
#include "storage/recording/reader.h"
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

  void whatCannotBeReadIsNamed() {
    CHECK_CONTAINS(refusalOf(workbookOf(header)), "no table of numbers");
    CHECK_CONTAINS(refusalOf(workbookOf(header + "<row r='1'><c r='A1'><v>0</v></c></row>")), "out of order");
    CHECK_CONTAINS(refusalOf(workbookOf(header, "<!DOCTYPE a [<!ENTITY b 'c'>]>")), "document type");
    CHECK_CONTAINS(refusalOf(workbookOf(QString("<a>").repeated(100).toStdString())), "64 levels");
    CHECK_CONTAINS(refusalOf(recordingFixture("dated.xlsx").substr(0, 3000)), "cut short");
    CHECK_CONTAINS(refusalOf(zipOf({{"log.txt", "1"}})), "neither an .xlsx workbook nor");
    CHECK_CONTAINS(refusalOf("\xD0\xCF\x11\xE0\xA1\xB1"), "Save it as .xlsx");
  }

  void aSheetThatWouldUnpackPastTheLimitIsRefusedUnread() {
    std::string bytes = recordingFixture("dated.xlsx");
    bytes.replace(bytes.rfind("PK\1\2") + 24, 4, "\xF0\xFF\xFF\xFF");  // The last part's stated size.
    CHECK_CONTAINS(refusalOf(bytes), "unpacks to more than 4000 MB");
  }
};

}  // namespace twinbench::test

QTEST_GUILESS_MAIN(twinbench::test::ExcelTest)
#include "excel_test.moc"
