#include "storage/experiment/catalogue.h"

#include "core/actuator/capability.h"
#include "storage/experiment/parameter_file.h"
#include "tests/support/checks.h"

namespace twinbench::test {
namespace {

ParameterSet entry(const std::string& name) {
  return readParameterSet(catalogueFile(name).value_or(""), name);
}

}  // namespace

class CatalogueTest : public QObject {
  Q_OBJECT

 private slots:
  /// DFKI's description gives a rated 1.092 N·m before the 6:1 gear.
  void theAk80HasItsSourcesRating() {
    const ParameterSet set = entry("ak80-6");
    CHECK_NEAR(continuousTorqueOf(makeActuator(set.kind, set.values)), 6 * 1.092, 0.01);
  }

  void theXl330SaysThatItIsAboveItsMakersVoltage() {
    const ParameterSet set = entry("xl330");
    QCOMPARE(set.values.at("drive.bus_voltage"), 7.4);
    CHECK_CONTAINS(set.name, "rated for 6 V");
    CHECK_CONTAINS(set.notes, "above the 3.7 to 6 V");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::CatalogueTest)
#include "catalogue_test.moc"
