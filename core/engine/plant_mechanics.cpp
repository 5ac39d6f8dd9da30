#include "core/engine/mechanics.h"
#include "core/mechanism/plant/sub_stepper.h"

namespace twinbench {
namespace {

/// `Stepper` is a `SubStepper`, or a reference to the plant itself.
template <class Stepper>
class PlantMechanics : public Mechanics {
 public:
  template <class... More>
  PlantMechanics(const Layout& layout, Rig& rig, Ports ports, More... more)
      : slots_(layout.driveSlots.front()), rig_(rig), ports_(ports), stepper_(*rig.plant, more...) {}

  void load() override { publish(); }

  void save(std::size_t /*rig*/) override {
    if constexpr (requires { stepper_.handBack(); }) {
      stepper_.handBack();
    }
  }

  bool step() override {
    for (std::size_t joint = 0; joint < slots_.size(); ++joint) {
      stepper_.setTorque(joint, ports_.get<double>(Ports::Torque, slots_[joint]));
      stepper_.setExtraFrictionLimit(joint, ports_.get<double>(Ports::ExtraFrictionLimit, slots_[joint]));
    }
    stepper_.step();
    publish();
    if (!stepper_.hasRunAway()) {
      return true;
    }
    save(0);
    rig_.runaway = rig_.plant->runawayJoint();
    return false;
  }

  std::span<const double> pose(std::size_t /*rig*/) override { return stepper_.coordinates(); }
  void readLoadCells(std::span<double> readings) override { stepper_.readLoadCells(readings); }

 private:
  void publish() const {
    for (std::size_t joint = 0; joint < slots_.size(); ++joint) {
      ports_.put(Ports::Position, slots_[joint], stepper_.position(joint));
      ports_.put(Ports::Velocity, slots_[joint], stepper_.velocity(joint));
      ports_.put(Ports::DryFriction, slots_[joint], stepper_.dryFriction(joint));
    }
  }

  const std::vector<std::size_t>& slots_;
  Rig& rig_;
  Ports ports_;
  Stepper stepper_;
};

}  // namespace

std::unique_ptr<Mechanics> exactMechanics(const Layout& layout, Rig& rig, Ports ports) {
  return std::make_unique<PlantMechanics<Plant&>>(layout, rig, ports);
}

std::unique_ptr<Mechanics> subStepMechanics(const Layout& layout, Rig& rig, Ports ports) {
  return std::make_unique<PlantMechanics<SubStepper>>(layout, rig, ports, rig.isWellDamped, rig.coarseness);
}

}  // namespace twinbench
