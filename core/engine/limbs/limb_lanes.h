#pragma once

#include "core/engine/limbs/limb_code.h"
#include "core/engine/limbs/rigid_bodies.h"
#include "core/engine/limbs/soft_constraints.h"

namespace twinbench {

/// One step of a pack of limbs, as MuJoCo's semi-implicit Euler takes it, with implicit damping D:
///
///     ω' = ω + R·(τ + bias + friction + constraints − D·ω − spring),        R = h·(M + h·D)⁻¹
///
/// R and the bias follow their `Trend`s between evaluations. Each lane sets its own intervals, from the
/// trends' error. They are powers of two, counted from the first tick, so that the lanes' evaluations
/// coincide.
///
/// `Size` is the number of joints, or 0 for any.
template <std::size_t Size, class T>
class LimbStep {
 public:
  explicit LimbStep(const LimbPack<T>& limb) : limb_(limb), head_(limb.head()), joints_(limb.joints()) {}

  bool start() {
    if constexpr (Size == 1) {
      limb_.lone().expandAbout(joints_[0].state.position);
      joints_[0].lingering = limb_.lone().shaft.mobility * joints_[0].viscous;
      return true;
    } else {
      std::fill_n(torques_.begin(), size(), T(0.0));
      return evaluate(isOn(head_.isAlive), 0);
    }
  }

  /// Returns false if a lane has run away.
  bool take(std::int64_t tick) {
    if constexpr (Size == 1) {
      return takeAlone();
    } else {
      followTrends();
      const bool constrained = addTorques();
      if (constrained) {
        SoftConstraints<T>::prepare(limb_, response_.data(), torques_.data());
      }
      respond();
      solveFriction();
      if (constrained) {
        SoftConstraints<T>::solve(limb_, response_.data(), velocities_.data());
      }
      const Mask due = move();
      return !inAnyLane(due) || evaluate(due, tick + 1);
    }
  }

 private:
  using Mask = decltype(T() < T());

  static constexpr std::size_t capacity = Size > 0 ? Size : maxLimbJoints;
  static constexpr std::size_t triangle = capacity * (capacity + 1) / 2;

  // Heuristics.
  static constexpr double frictionTolerance = 1e-5;  // A fraction of the friction's limit.
  static constexpr int maxFrictionSweeps = 100;
  static constexpr double maxVelocityError =
      0.1;  // rad/s or m/s from the expected one. More ends an interval.
  static constexpr double briefSaturation = 0.004;  // s at a limit, after which the tolerance has halved.
  static constexpr double maxTimeAtLimit = 1.0;     // s

  [[nodiscard]] std::size_t size() const { return Size > 0 ? Size : limb_.shape.joints; }
  [[nodiscard]] std::size_t entries() const { return size() * (size() + 1) / 2; }
  [[nodiscard]] T port(Ports::Row row, std::size_t joint) const {
    return limb_.shape.ports.template get<T>(row, limb_.slots[joint]);
  }
  [[nodiscard]] T frictionLimitOf(std::size_t joint) const {
    return larger(joints_[joint].coulomb + port(Ports::ExtraFrictionLimit, joint), T(0.0));
  }
  static Mask isPastStop(const JointLanes<T>& joint) {
    return joint.state.position < joint.low || joint.state.position > joint.high;
  }

  void publish(std::size_t joint, JointState<T> state, T friction) {
    const Ports ports = limb_.shape.ports;
    const std::size_t slot = limb_.slots[joint];
    joints_[joint].state = state;
    ports.put(Ports::Position, slot, state.position);
    ports.put(Ports::Velocity, slot, state.velocity);
    ports.put(Ports::DryFriction, slot, friction);
  }

  /// With one joint, R is constant, the bias is a function of the position, and the friction has a closed
  /// form.
  bool takeAlone() {
    LoneLanes<T>& lone = limb_.lone();
    const JointState<T> before = joints_[0].state;
    JointState<T> state = before;
    T load = lone.loadAt(before.position);
    const bool constrained = inAnyLane(isOn(head_.isConstrained) || isPastStop(joints_[0]));
    if (constrained) [[unlikely]] {
      torques_[0] = load;
      SoftConstraints<T>::prepare(limb_, &lone.shaft.mobility, torques_.data());
      load = torques_[0];
    }
    const T friction = lone.shaft.step(state, port(Ports::Torque, 0), load, frictionLimitOf(0));
    if (constrained) [[unlikely]] {
      velocities_[0] = state.velocity;
      SoftConstraints<T>::solve(limb_, &lone.shaft.mobility, velocities_.data());
      state = {before.position + lone.shaft.period * velocities_[0], velocities_[0]};
    }
    publish(0, state, friction);
    if (const Mask covered = magnitude(state.position - lone.centre) < T(LoneLanes<T>::radius);
        inAnyLane(limb_.aliveUnless(covered))) [[unlikely]] {
      lone.expandAbout(select(covered, lone.centre, state.position));
      return !limb_.runsAway(state.velocity);
    }
    return true;
  }

  void followTrends() {
    const T age = head_.age;
    const T square = age * (age + head_.lastInterval);
    const Trend<T>* trends = limb_.trends();
    const auto follow = [&](const Trend<T>& trend) {
      return trend.value + age * trend.slope + square * trend.curvature;
    };
    for (std::size_t entry = 0; entry < entries(); ++entry) {
      response_[entry] = follow(trends[entry]);
    }
    for (std::size_t i = 0; i < size(); ++i) {
      torques_[i] = follow(trends[entries() + i]);
    }
  }

  /// A joint that slid is taken to go on sliding. Returns whether any constraint may act.
  bool addTorques() {
    Mask constrained = isOn(head_.isConstrained);
    for (std::size_t i = 0; i < size(); ++i) {
      JointLanes<T>& joint = joints_[i];
      const T limit = frictionLimitOf(i);
      const T friction = clip(
          select(magnitude(joint.friction) < joint.frictionLimit, joint.friction, T(2.0) * joint.friction),
          limit);
      const T passive = joint.viscous * joint.state.velocity +
                        joint.stiffness * (joint.state.position - joint.springPosition);
      torques_[i] = (torques_[i] - passive) + (friction + port(Ports::Torque, i));
      constrained = constrained || isPastStop(joint);
      joint.friction = friction;
      joint.frictionLimit = limit;
    }
    return inAnyLane(constrained);
  }

  void respond() {
    for (std::size_t i = 0; i < size(); ++i) {
      T velocity = joints_[i].state.velocity + joints_[i].correction;
      for (std::size_t j = 0; j < size(); ++j) {
        velocity = velocity + response_[entryOf(i, j)] * torques_[j];
      }
      velocities_[i] = velocity;
    }
  }

  /// As `FrictionProblem::solve`. A lane that is solved stays as it is, however long the others take.
  void solveFriction() {
    bool changed = true;
    for (int sweep = 0; changed && sweep < maxFrictionSweeps; ++sweep) {
      changed = false;
      for (std::size_t i = 0; i < size(); ++i) {
        JointLanes<T>& joint = joints_[i];
        const T excess = velocities_[i] - joint.lingering * joint.state.velocity;
        const T wanted = clip(joint.friction - excess * joint.stoppingTorque, joint.frictionLimit);
        // A stuck joint may be a little off, but one that breaks away must get its whole friction.
        const T slack = select(magnitude(wanted) < joint.frictionLimit,
                               T(frictionTolerance) * joint.frictionLimit, T(0.0));
        if (const Mask changes = exceeds(wanted - joint.friction, slack); inAnyLane(changes)) {
          const T change = select(changes, wanted - joint.friction, T(0.0));
          joint.friction = select(changes, wanted, joint.friction);
          for (std::size_t j = 0; j < size(); ++j) {
            velocities_[j] = velocities_[j] + response_[entryOf(i, j)] * change;
          }
          changed = true;
        }
      }
    }
  }

  /// Returns the lanes whose trends are due.
  Mask move() {
    const T age = head_.age + T(1.0);
    const Mask isFree = head_.isConstrained < T(0.5);
    Mask holds = age < head_.lifetime;
    for (std::size_t i = 0; i < size(); ++i) {
      JointLanes<T>& joint = joints_[i];
      const T velocity = select(isFree && magnitude(joint.friction) < joint.frictionLimit,
                                joint.lingering * joint.state.velocity, velocities_[i]);
      holds = holds &&
              magnitude(velocity - (joint.startVelocity + age * joint.acceleration)) < T(maxVelocityError);
      publish(i, {joint.state.position + T(limb_.shape.step) * velocity, velocity}, joint.friction);
      joint.correction = T(0.0);
    }
    head_.age = age;
    return limb_.aliveUnless(holds);
  }

  /// Renews the trends of the lanes that are `due`, before the tick with this number.
  [[gnu::noinline, gnu::flatten]] bool evaluate(Mask due, std::int64_t tick) {
    std::array<T, triangle + capacity> terms;  // As the trends.
    const bool survives = findTerms(terms.data());
    const T age = head_.age;
    const T square = age * (age + head_.lastInterval);
    const T perTick = select(isOn(age), T(1.0) / age, T(0.0));
    const T perSpan = select(isOn(head_.lastInterval), T(1.0) / (age + head_.lastInterval), T(0.0));
    std::array<T, triangle + capacity> errors;
    for (std::size_t entry = 0; entry < entries() + size(); ++entry) {
      Trend<T>& trend = limb_.trends()[entry];
      const T slope = (terms[entry] - trend.value) * perTick;
      errors[entry] = terms[entry] - (trend.value + age * trend.slope + square * trend.curvature);
      trend = {select(due, terms[entry], trend.value), select(due, slope, trend.slope),
               select(due, (slope - trend.slope) * perSpan, trend.curvature)};
    }
    // The error has grown as a cubic, as in the Adams-Moulton corrector, so its mean is 3/8 of its last
    // value.
    constexpr double meanOverLast = 3.0 / 8;
    T largest(0.0);
    T limiting(0.0);
    for (std::size_t i = 0; i < size(); ++i) {
      T error(0.0);
      for (std::size_t j = 0; j < size(); ++j) {
        error = error + errors[entryOf(i, j)] * torques_[j] + terms[entryOf(i, j)] * errors[entries() + j];
      }
      JointLanes<T>& joint = joints_[i];
      const T mobility = terms[entryOf(i, i)];
      joint.correction =
          select(due, T(meanOverLast) * larger(age - T(1.0), T(0.0)) * error, joint.correction);
      joint.stoppingTorque = select(due, T(1.0) / mobility, joint.stoppingTorque);
      joint.lingering = select(due, mobility * joint.viscous, joint.lingering);
      joint.acceleration =
          select(due, (joint.state.velocity - joint.startVelocity) * perTick, joint.acceleration);
      joint.startVelocity = select(due, joint.state.velocity, joint.startVelocity);
      largest = larger(largest, magnitude(error));
      limiting = limiting + port(Ports::Limiting, i);
    }
    schedule(due, T(meanOverLast) * age * largest, isOn(limiting), tick);
    return survives;
  }

  /// Returns false if a lane has run away.
  bool findTerms(T* terms) {
    bool survives = true;
    std::array<JointState<T>, capacity> states;
    for (std::size_t i = 0; i < size(); ++i) {
      states[i] = joints_[i].state;
      survives = survives && !limb_.runsAway(states[i].velocity);
    }
    rigidBodyTerms(limb_.shape, limb_.links(), states.data(), terms, terms + entries());
    const T step(limb_.shape.step);
    for (std::size_t i = 0; i < size(); ++i) {
      terms[entryOf(i, i)] = terms[entryOf(i, i)] + step * joints_[i].viscous;
    }
    negateAndInvert<capacity>(terms, size());
    for (std::size_t entry = 0; entry < entries(); ++entry) {
      terms[entry] = -step * terms[entry];
    }
    return survives;
  }

  /// The velocity's `error` goes with the fourth power of the interval. A servo at its limit no longer
  /// corrects errors, and may multiply them; the longer, the more.
  void schedule(Mask due, T error, Mask atLimit, std::int64_t tick) {
    constexpr double growth = 24;  // 2⁴, with a margin.
    const T age = head_.age;
    const T elapsed = age * T(limb_.shape.step);
    const T timeAtLimit =
        smaller(larger(head_.timeAtLimit + select(atLimit, elapsed, -elapsed), T(0.0)), T(maxTimeAtLimit));
    const T spans = timeAtLimit * T(1 / briefSaturation);
    const T excess = error * (T(1.0) + spans * spans) / head_.tolerance;
    const T allowed = age * select(excess < T(1.0), select(excess < T(1 / growth), T(2.0), T(1.0)),
                                   select(excess < T(growth), T(0.5), T(0.25)));
    T lifetime(1.0);
    for (std::int64_t ticks = 2; ticks <= limb_.shape.maxInterval && (tick & (ticks - 1)) == 0; ticks *= 2) {
      lifetime = select(allowed < T(static_cast<double>(ticks)), lifetime, T(static_cast<double>(ticks)));
    }
    head_.timeAtLimit = select(due, timeAtLimit, head_.timeAtLimit);
    head_.lifetime = select(due, lifetime, head_.lifetime);
    head_.lastInterval = select(due, age, head_.lastInterval);
    head_.age = select(due, T(0.0), age);
  }

  const LimbPack<T>& limb_;
  LimbHead<T>& head_;
  JointLanes<T>* joints_;
  std::array<T, triangle> response_;
  std::array<T, capacity> torques_;
  std::array<T, capacity> velocities_;
};

template <std::size_t Size, class T>
struct LimbLanes {
  static bool start(const LimbPacks& packs) {
    return forEachPack(packs, [](LimbStep<Size, T>& limb) { return limb.start(); });
  }

  [[gnu::flatten]] static bool step(const LimbPacks& packs, std::int64_t tick) {
    return forEachPack(packs, [tick](LimbStep<Size, T>& limb) { return limb.take(tick); });
  }

  template <class Work>
  static bool forEachPack(const LimbPacks& packs, const Work& work) {
    bool survives = true;
    for (std::size_t i = 0; i < packs.count; ++i) {
      const LimbPack<T> pack(packs, i);
      LimbStep<Size, T> limb(pack);
      survives = work(limb) && survives;
    }
    return survives;
  }
};

/// The usual sizes of limbs have code of their own, with no loops left.
template <class T>
LimbCode limbCodeOf(std::size_t joints) {
  constexpr std::size_t maxUnrolled = 7;
  return [&]<std::size_t... Size>(std::index_sequence<Size...>) {
    LimbCode code{LimbLanes<0, T>::start, LimbLanes<0, T>::step};
    ((code =
          joints == Size + 1 ? LimbCode{LimbLanes<Size + 1, T>::start, LimbLanes<Size + 1, T>::step} : code),
     ...);
    return code;
  }
  (std::make_index_sequence<maxUnrolled>());
}

}  // namespace twinbench
