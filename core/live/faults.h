#pragma once

#include "core/live/live_event.h"
#include "core/simulation/batch/batch.h"
#include "core/simulation/experiment.h"

namespace twinbench {

/// docs/tasks/live.md says what each kind does.
struct Fault {
  enum class Kind { Dropout, Freeze, Delay, Loss, Supply, Load };

  Kind kind = Kind::Dropout;
  double at = 0.0;  ///< s
  double duration = unlimited;
  std::string subject;  ///< A load's body. Otherwise a joint, or empty for all.
  double value = 0.0;   ///< As `FaultInfo` says.

  bool operator==(const Fault&) const = default;
};

struct FaultInfo {
  std::string_view name;
  std::string_view subjectKey;  ///< Each key is empty if the kind has no such value.
  std::string_view valueKey;
  std::string_view unit;
  Range range;
};

/// In the order of `Fault::Kind`.
inline constexpr std::array<FaultInfo, 6> faultKinds{
    {{"dropout", "joint"},
     {"freeze", "joint"},
     {"delay", "joint", "delay", "s", above(0).upTo(10)},
     {"loss", "", "share", "", above(0).upTo(1)},
     {"supply", "joint", "voltage", "V", above(0)},
     {"load", "body", "mass", "kg", atLeast(-1e6).upTo(1e6)}}};

constexpr const FaultInfo& infoOf(Fault::Kind kind) {
  return faultKinds.at(static_cast<std::size_t>(kind));
}

/// Throws InputError if the experiment has nothing that the fault could act on.
void checkFault(const Fault& fault, const Experiment& experiment);

class FaultSchedule {
 public:
  /// Throws InputError.
  FaultSchedule(std::vector<Fault> faults, const Experiment& experiment, EventSink onEvent);

  /// Begins and ends the faults that are due. Returns the parameters that change with them.
  Variant advanceTo(double time);

  /// The largest value among the faults of this kind that act on the joint now; nothing if none does.
  [[nodiscard]] std::optional<double> acting(Fault::Kind kind, const std::string& joint = {}) const;

 private:
  /// The parameter's value under the faults that act now.
  [[nodiscard]] double valueOf(const Override& nominal) const;

  std::vector<Fault> faults_;
  std::vector<bool> active_;
  Variant nominal_;  ///< The parameters that faults change, as the experiment has them.
  Variant present_;  ///< The parameters that faults change, as they are now.
  EventSink onEvent_;
};

}  // namespace twinbench
