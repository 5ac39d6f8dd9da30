#pragma once

#include <variant>

#include "core/actuator/kernels.h"
#include "core/engine/joint_drive.h"

namespace twinbench {

/// A kernel with its state, on one joint or on a pack of lanes.
template <class Parameters, class T>
struct Running {
  using Kernel = typename Parameters::template Kernel<T>;

  Kernel kernel;
  typename Kernel::State state;
};

/// Ends a kernel's step, given the joint's mean velocity and the dry friction that acted on it.
template <class Kernel, class T>
void finishStep(const Kernel& kernel, typename Kernel::State& state, T velocity, T dryFriction) {
  if constexpr (requires { kernel.extraFrictionLimit(state); }) {
    kernel.advance(state, velocity, dryFriction);
  } else {
    kernel.advance(state, velocity);
  }
}

struct JointDrive::AnyRunning {
  template <class... Parameters>
  static std::variant<Running<Parameters>...> variantOf(const std::variant<Parameters...>&);

  decltype(variantOf(ActuatorParameters())) kind;
};

template <class Parameters>
Running<Parameters>& JointDrive::running() {
  return *std::get_if<Running<Parameters>>(&running_->kind);
}

}  // namespace twinbench
