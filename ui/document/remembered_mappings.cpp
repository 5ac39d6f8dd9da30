#include "ui/document/remembered_mappings.h"

#include <QSettings>

#include "app/workflow/experiment/mappings.h"
#include "ui/document/qt_text.h"

namespace twinbench {
namespace {

QStringList keysFor(const Recording& recording, const ExperimentBundle& bundle, std::size_t joint) {
  const JointSpec& spec = bundle.spec.joints.at(joint);
  const std::string logger =
      loggerFingerprintOf(recording) + std::string(unit::position.on(bundle.motionOf(spec)));
  QStringList keys{"mappings/" + toQt(sha256(logger + '/' + spec.name))};
  if (bundle.spec.joints.size() == 1) {
    keys << "mappings/" + toQt(sha256(logger));
  }
  return keys;
}

}  // namespace

void rememberMapping(const Recording& recording, const ExperimentBundle& bundle, std::size_t joint) {
  for (const QString& key : keysFor(recording, bundle, joint)) {
    QSettings().setValue(key, toQt(writeMapping(bundle.spec.joints.at(joint).measured.value())));
  }
}

std::optional<RecordingUse> rememberedMapping(const Recording& recording, const ExperimentBundle& bundle,
                                              std::size_t joint) {
  for (const QString& key : keysFor(recording, bundle, joint)) {
    if (auto use = readMapping(QSettings().value(key).toString().toStdString(),
                               bundle.motionOf(bundle.spec.joints[joint]))) {
      return use;
    }
  }
  return std::nullopt;
}

}  // namespace twinbench
