#include "core/engine/engine.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/engine/lone_joint.h"
#include "core/engine/vector_engines.h"
#include "core/mechanism/plant.h"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace twinbench {
namespace {

/// A full MuJoCo step at every tick.
class ExactEngine : public Engine {
 public:
  ExactEngine(Plant& plant, std::span<JointDrive> drives) : plant_(plant), drives_(drives) {}

  std::int64_t advance(std::int64_t tick, std::int64_t count) override {
    for (std::int64_t done = 0; done < count; ++done) {
      for (std::size_t joint = 0; joint < drives_.size(); ++joint) {
        plant_.setTorque(joint, drives_[joint].torque());
      }
      plant_.step();
      if (plant_.hasRunAway()) {
        return done;
      }
      for (std::size_t joint = 0; joint < drives_.size(); ++joint) {
        drives_[joint].advance(plant_.velocity(joint));
        drives_[joint].control(tick + done, {plant_.position(joint), plant_.velocity(joint)});
      }
    }
    return count;
  }

 private:
  Plant& plant_;
  std::span<JointDrive> drives_;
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

  std::int64_t advance(std::int64_t tick, std::int64_t count) override {
    Running<Parameters>& running = drive_.running<Parameters>();
    const auto& kernel = running.kernel;
    auto state = running.state;  // Copies, which the compiler can keep in registers.
    JointState<double> joint{plant_.position(0), plant_.velocity(0)};
    FirmwareTimer firmware(drive_.ticksPerPeriod(), tick);

    std::int64_t done = 0;
    for (; done < count && withinLimits_; ++done) {
      shaft_.step(joint, kernel.torque(state), load_.at(joint.position));
      const bool covered = joint.position >= load_.low && joint.position <= load_.high;  // NaN is not.
      if (!covered) [[unlikely]] {
        if (isRunaway(joint.velocity)) {
          break;
        }
        withinLimits_ = terms_.joint.allows(joint.position);
        load_ = terms_.expandAbout(joint.position);
      }
      kernel.advance(state, joint.velocity);
      if (firmware.isDue()) {
        kernel.control(state, drive_.command, joint);
        drive_.watchForChatter(tick + done, kernel.saturatedDemand(state));
      }
    }
    running.state = state;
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
