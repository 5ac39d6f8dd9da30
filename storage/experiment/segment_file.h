#pragma once

// A reference of segments, in an experiment's file.

#include "storage/experiment/experiment_spec.h"
#include "storage/experiment/toml_node.h"

namespace twinbench {

/// Reads the values of a generated reference, and learns from their units what they are.
class ValueReader {
 public:
  explicit ValueReader(Motion motion) : motion_(motion) {}

  /// Throws InputError.
  double read(const TomlNode& node, const Range& range = anyNumber());

  [[nodiscard]] std::optional<Quantity> quantity() const { return quantity_; }

 private:
  Motion motion_;
  std::optional<Quantity> quantity_;
};

/// Throws InputError.
GeneratedReference readSegments(const TomlNode& table, Motion motion);

/// As an inline table, whose list has a line for each segment.
std::string writeSegments(const GeneratedReference& reference, Motion motion);

}  // namespace twinbench
