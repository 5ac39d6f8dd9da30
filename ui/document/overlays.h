#pragma once

#include <QObject>
#include <map>
#include <memory>

#include "core/base/quantity.h"
#include "core/base/series.h"

namespace twinbench {

class Document;
class Jobs;

/// The project's recordings that are ticked, to be drawn beside the shown joint's own. Their channels are
/// those last chosen for their logger, or else guessed.
class Overlays : public QObject {
  Q_OBJECT

 public:
  struct Overlay {
    QString name;
    bool synthetic = false;
    PerQuantity<std::string> channels;
    PerQuantity<Series> series;
  };

  Overlays(const Document& document, Jobs& jobs);

  [[nodiscard]] bool isTicked(const std::string& sha256) const { return ticked_.contains(sha256); }
  void setTicked(const std::string& sha256, const QString& name, bool ticked);

  /// The ticked recordings that have loaded.
  [[nodiscard]] std::vector<std::shared_ptr<const Overlay>> shown() const;

 signals:
  void changed();

 private:
  void clear();

  const Document& document_;
  Jobs& jobs_;
  std::map<std::string, std::shared_ptr<const Overlay>> ticked_;  ///< Null while it loads.
};

}  // namespace twinbench
