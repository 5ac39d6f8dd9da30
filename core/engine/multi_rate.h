#pragma once

#include <vector>

#include "core/engine/engine.h"
#include "core/engine/pack.h"
#include "core/engine/running.h"
#include "core/engine/tree_forecast.h"
#include "core/mechanism/plant/plant.h"

namespace twinbench {

/// Steps a plain tree at every tick, with its joints across the lanes, and asks MuJoCo for the inertia and
/// the bias forces only as often as a `TreeForecast` needs. All drives are of one kind and one rate.
template <class Parameters, class Pack>
class MultiRateEngine : public Engine {
 public:
  MultiRateEngine(Plant& plant, std::span<JointDrive> drives)
      : plant_(plant),
        drives_(drives),
        stride_((drives.size() + width - 1) / width * width),
        period_(plant.timeStep()),
        packs_(stride_ / width, {{{std::get<Parameters>(drives[0].actuator()), plant.timeStep()}}}),
        torques_(packs_.size(), Pack(0.0)),
        friction_(torques_),
        coulomb_(torques_),
        velocities_(torques_),
        forecast_(plant, drives.size(), stride_),
        response_(drives.size() * stride_) {
    for (std::size_t joint = 0; joint < drives.size(); ++joint) {
      const JointTerms terms = plant.termsOf(joint);
      Packed& pack = packs_[joint / width];
      putLane(pack.running, joint % width, drives[joint].running<Parameters>());
      putLane(pack.joint, joint % width, JointState<double>{plant.position(joint), plant.velocity(joint)});
      putLane(pack.own, joint % width,
              Own<double>{terms.viscous, terms.stiffness, terms.springPosition, terms.low, terms.high});
      numbers(coulomb_)[joint] = terms.coulomb;
      withinLimits_ = withinLimits_ && terms.allows(plant.position(joint));
    }
    refresh();
  }

  [[gnu::flatten]] std::int64_t advance(std::int64_t tick, std::int64_t count, TickLog log) override {
    for (std::size_t joint = 0; joint < drives_.size(); ++joint) {
      putLane(packs_[joint / width].command, joint % width, drives_[joint].command);
    }
    FirmwareTimer firmware(drives_[0].ticksPerPeriod(), tick);
    std::int64_t done = 0;
    for (; done < count && withinLimits_; ++done) {
      accelerate();
      const bool needsRefresh = move();
      if ((++age_ == lifetime_ || needsRefresh) && !refresh()) {
        break;
      }
      runKernels(tick + done, firmware.isDue());
      if (log.values != nullptr) {
        for (std::size_t i = 0; i < packs_.size(); ++i) {
          const Packed& pack = packs_[i];
          log.write(i * width, pack.running.kernel, pack.running.state, pack.joint.position,
                    pack.joint.velocity);
        }
        log.nextTick();
      }
    }
    writeStateToPlant();
    for (std::size_t joint = 0; joint < drives_.size(); ++joint) {
      getLane(packs_[joint / width].running.state, joint % width, drives_[joint].running<Parameters>().state);
    }
    return done;
  }

 private:
  static constexpr std::size_t width = Pack::size;
  static constexpr double frictionTolerance = 1e-5;  // A fraction of the friction's limit.
  static constexpr int maxFrictionSweeps = 100;
  static constexpr double maxVelocityError = 0.02;  // rad/s or m/s. A larger error ends a forecast early.

  template <class T>
  struct Own {
    T viscous;
    T stiffness;
    T springPosition;
    T low;
    T high;
  };

  struct Packed {
    Running<Parameters, Pack> running;
    Command<Pack> command{};
    JointState<Pack> joint{};
    Own<Pack> own{};
    Pack velocityChange{};  ///< In the last tick.
    Pack expected{};  ///< The velocity, if `velocityChange` had stayed at `expectedChange` since the forecast
                      ///< was made.
    Pack expectedChange{};
    Pack velocityCorrection{};  ///< Makes up for the last forecast's error.
    Pack stoppingTorque{};      ///< Per unit of velocity: 1/R's diagonal.
  };

  std::span<double> numbers(std::vector<Pack>& packs) const {
    return {reinterpret_cast<double*>(packs.data()), drives_.size()};
  }

  /// Finds the velocities at the end of the step.
  void accelerate() {
    const auto age = static_cast<double>(age_);
    const Pack first(age);
    const Pack second(age * (age + forecast_.previousInterval));
    const auto forecast = [&](std::size_t row, std::size_t pack) {
      const std::size_t at = row * stride_ + pack * width;
      return Pack::load_unaligned(&forecast_.value[at]) + first * Pack::load_unaligned(&forecast_.slope[at]) +
             second * Pack::load_unaligned(&forecast_.curvature[at]);
    };

    for (std::size_t i = 0; i < packs_.size(); ++i) {
      const Packed& pack = packs_[i];
      torques_[i] =
          (forecast(drives_.size(), i) + friction_[i] + pack.running.kernel.torque(pack.running.state)) -
          (pack.own.viscous * pack.joint.velocity +
           pack.own.stiffness * (pack.joint.position - pack.own.springPosition));
    }
    bool frictionHolds = true;  // The last tick's friction nearly always does.
    for (std::size_t i = 0; i < packs_.size(); ++i) {
      Pack velocity = packs_[i].joint.velocity + packs_[i].velocityCorrection;
      packs_[i].velocityCorrection = Pack(0.0);
      for (std::size_t joint = 0; joint < drives_.size(); ++joint) {
        velocity = velocity + forecast(joint, i) * Pack(numbers(torques_)[joint]);
      }
      velocities_[i] = velocity;
      const Pack wanted = clip(friction_[i] - velocity * packs_[i].stoppingTorque, coulomb_[i]);
      // A stuck joint may be a little off, but one that breaks away must get its whole friction.
      const Pack slack = select(abs(wanted) < coulomb_[i], Pack(frictionTolerance) * coulomb_[i], Pack(0.0));
      frictionHolds = frictionHolds && !any(abs(wanted - friction_[i]) > slack);
    }
    if (!frictionHolds) {
      for (std::size_t joint = 0; joint < drives_.size(); ++joint) {
        for (std::size_t i = 0; i < packs_.size(); ++i) {
          forecast(joint, i).store_unaligned(&response_[joint * stride_ + i * width]);
        }
      }
      FrictionProblem{response_, stride_, numbers(coulomb_), numbers(friction_), numbers(velocities_)}.solve(
          frictionTolerance, maxFrictionSweeps);
    }
  }

  /// Returns whether a joint is beyond a limit, or its velocity is `maxVelocityError` from the expected one.
  bool move() {
    bool needsRefresh = false;
    for (std::size_t i = 0; i < packs_.size(); ++i) {
      Packed& pack = packs_[i];
      const Pack velocity = select(abs(friction_[i]) < coulomb_[i], Pack(0.0), velocities_[i]);
      pack.velocityChange = velocity - pack.joint.velocity;
      pack.joint = {pack.joint.position + period_ * velocity, velocity};
      pack.expected = pack.expected + pack.expectedChange;
      needsRefresh =
          needsRefresh || !all(pack.joint.position >= pack.own.low && pack.joint.position <= pack.own.high &&
                               abs(velocity - pack.expected) < Pack(maxVelocityError));
    }
    return needsRefresh;
  }

  void runKernels(std::int64_t tick, bool firmwareIsDue) {
    for (std::size_t i = 0; i < packs_.size(); ++i) {
      auto& [kernel, state] = packs_[i].running;
      kernel.advance(state, packs_[i].joint.velocity);
      if (!firmwareIsDue) {
        continue;
      }
      kernel.control(state, packs_[i].command, packs_[i].joint);
      if (const Pack demand = kernel.saturatedDemand(state); any(demand != Pack(0.0))) {
        for (std::size_t joint = i * width; joint < (i + 1) * width && joint < drives_.size(); ++joint) {
          drives_[joint].watchForChatter(tick, laneOf(demand, joint % width));
        }
      }
    }
  }

  void writeStateToPlant() {
    for (std::size_t joint = 0; joint < drives_.size(); ++joint) {
      const JointState<Pack>& state = packs_[joint / width].joint;
      plant_.setState(joint, laneOf(state.position, joint % width), laneOf(state.velocity, joint % width));
    }
  }

  /// False if a joint has run away.
  [[gnu::noinline]] bool refresh() {
    writeStateToPlant();
    if (plant_.hasRunAway()) {
      return false;
    }
    bool saturated = false;
    for (Packed& pack : packs_) {
      Telemetry<Pack> sample;
      pack.running.kernel.report(pack.running.state, sample);
      saturated = saturated || any(sample.limit > Pack(0.0));
      pack.expected = pack.joint.velocity;
      pack.expectedChange = pack.velocityChange;
      withinLimits_ =
          withinLimits_ && all(pack.joint.position >= pack.own.low && pack.joint.position <= pack.own.high);
    }
    lifetime_ = forecast_.refresh(age_, numbers(torques_), saturated);
    age_ = 0;
    for (std::size_t joint = 0; joint < drives_.size(); ++joint) {
      putLane(packs_[joint / width].velocityCorrection, joint % width, forecast_.velocityCorrection[joint]);
      putLane(packs_[joint / width].stoppingTorque, joint % width,
              1 / forecast_.value[joint * stride_ + joint]);
    }
    return true;
  }

  Plant& plant_;
  std::span<JointDrive> drives_;
  std::size_t stride_;
  Pack period_;
  std::vector<Packed> packs_;
  // `numbers` also reads each vector of packs as one number for each joint.
  std::vector<Pack> torques_;
  std::vector<Pack> friction_;
  std::vector<Pack> coulomb_;
  std::vector<Pack> velocities_;
  TreeForecast forecast_;
  std::vector<double> response_;  ///< R at this tick, when the friction needs it.
  std::int64_t age_ = 0;          ///< The forecast's age, in ticks.
  std::int64_t lifetime_ = 0;
  bool withinLimits_ = true;
};

}  // namespace twinbench
