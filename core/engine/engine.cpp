#include "core/engine/engine.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/engine/lone_joint.h"
#include "core/engine/running.h"
#include "core/engine/vector_engines.h"
#include "core/mechanism/plant/plant.h"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace twinbench {
namespace {

/// A full MuJoCo step at every tick.
class ExactEngine : public Engine {
 public:
  ExactEngine(Plant& plant, std::span<JointDrive> drives) : plant_(plant), drives_(drives) {
    for (std::size_t joint = 0; joint < drives.size(); ++joint) {
      if (hasEffects(drives[joint].actuator())) {
        varying_.push_back(joint);
      }
      if (const double number = partsOf(drives[joint].actuator()).supply.shared; number > 0) {
        supplies_[number].push_back(&drives[joint]);
      }
    }
  }

  std::int64_t advance(std::int64_t tick, std::int64_t count, TickLog log) override {
    for (std::int64_t done = 0; done < count; ++done) {
      if (!stepPhysics()) {
        return done;
      }
      for (std::size_t joint = 0; joint < drives_.size(); ++joint) {
        drives_[joint].control(tick + done, {plant_.position(joint), plant_.velocity(joint)});
      }
      if (log.values != nullptr) {
        logTick(plant_, drives_, log);
        log.nextTick();
      }
    }
    return count;
  }

  bool stepPhysics() final {
    for (std::size_t joint = 0; joint < drives_.size(); ++joint) {
      plant_.setTorque(joint, drives_[joint].torque());
    }
    for (const std::size_t joint : varying_) {
      plant_.setExtraFrictionLimit(joint, drives_[joint].extraFrictionLimit());
    }
    shareSupplies();
    plant_.step();
    if (plant_.hasRunAway()) {
      return false;
    }
    for (std::size_t joint = 0; joint < drives_.size(); ++joint) {
      drives_[joint].advance(plant_.velocity(joint), plant_.dryFriction(joint));
    }
    return true;
  }

 private:
  void shareSupplies() {
    for (const auto& [number, sharers] : supplies_) {
      double total = 0.0;
      for (const JointDrive* drive : sharers) {
        total += drive->busCurrent();
      }
      for (JointDrive* drive : sharers) {
        drive->setOtherCurrent(total - drive->busCurrent());
      }
    }
  }

  Plant& plant_;
  std::span<JointDrive> drives_;
  std::vector<std::size_t> varying_;  ///< The joints whose friction changes.
  std::map<double, std::vector<JointDrive*>> supplies_;
};

/// No MuJoCo call in the loop.
template <class Parameters>
class SingleJointEngine : public Engine {
 public:
  SingleJointEngine(Plant& plant, JointDrive& drive)
      : plant_(plant),
        drive_(drive),
        terms_(LoneJointTerms::of(plant)),
        shaft_(terms_.shaft()),
        load_(terms_.expandAbout(plant.position(0))),
        withinLimits_(terms_.joint.allows(plant.position(0))) {}

  std::int64_t advance(std::int64_t tick, std::int64_t count, TickLog log) override {
    Running<Parameters>& running = drive_.running<Parameters>();
    const auto& kernel = running.kernel;
    // A small state is copied, so that the compiler can keep it in registers.
    using State = decltype(running.state);
    std::conditional_t<HasEffects<Parameters>, State&, State> state = running.state;
    JointState<double> joint{plant_.position(0), plant_.velocity(0)};
    FirmwareTimer firmware(drive_.ticksPerPeriod(), tick);

    std::int64_t done = 0;
    for (; done < count && withinLimits_; ++done) {
      const double friction = shaft_.stepUnder(joint, kernel, state, load_.at(joint.position));
      const bool covered = joint.position >= load_.low && joint.position <= load_.high;  // NaN is not.
      if (!covered) [[unlikely]] {
        if (isRunaway(joint.velocity)) {
          break;
        }
        withinLimits_ = terms_.joint.allows(joint.position);
        load_ = terms_.expandAbout(joint.position);
      }
      finishStep(kernel, state, joint.velocity, friction);
      if (firmware.isDue()) {
        kernel.control(state, drive_.command, joint);
        drive_.watchForChatter(tick + done, kernel.saturatedDemand(state));
      }
      if (log.values != nullptr) {
        log.write(0, kernel, state, joint.position, joint.velocity);
        log.nextTick();
      }
    }
    if constexpr (!HasEffects<Parameters>) {
      running.state = state;
    }
    plant_.setState(0, joint.position, joint.velocity);
    return done;
  }

 private:
  Plant& plant_;
  JointDrive& drive_;
  LoneJointTerms terms_;
  Shaft<double> shaft_;
  LoadExpansion<double> load_;
  bool withinLimits_;
};

}  // namespace

void logTick(const Plant& plant, std::span<const JointDrive> drives, const TickLog& log) {
  for (std::size_t joint = 0; joint < drives.size(); ++joint) {
    drives[joint].write(log, joint, {plant.position(joint), plant.velocity(joint)});
  }
}

EngineKind engineNamed(std::string_view name) {
  const auto* const found = std::find(engineNames.begin(), engineNames.end(), name);
  if (found == engineNames.end()) {
    throw InputError(fmt::format("the engine must be one of {}", fmt::join(engineNames, ", ")));
  }
  return static_cast<EngineKind>(found - engineNames.begin());
}

std::unique_ptr<Engine> makeEngine(EngineKind kind, VectorPath path, Plant& plant,
                                   std::span<JointDrive> drives) {
  if (kind == EngineKind::SingleJoint) {
    return std::visit(
        [&]<class Parameters>(const Parameters& /*kind*/) -> std::unique_ptr<Engine> {
          return std::make_unique<SingleJointEngine<Parameters>>(plant, drives.front());
        },
        drives.front().actuator());
  }
  if (kind == EngineKind::MultiRate) {
    return vectorEngines(path).makeMultiRate(plant, drives);
  }
  return std::make_unique<ExactEngine>(plant, drives);
}

#if defined(__x86_64__)
FlushToZero::FlushToZero() : saved_(_mm_getcsr()) {
  _mm_setcsr(static_cast<unsigned>(saved_) | _MM_FLUSH_ZERO_ON);
}

FlushToZero::~FlushToZero() {
  _mm_setcsr(static_cast<unsigned>(saved_));
}
#else
// Arm's processors are as fast there as anywhere.
FlushToZero::FlushToZero() = default;
FlushToZero::~FlushToZero() = default;
#endif

}  // namespace twinbench
