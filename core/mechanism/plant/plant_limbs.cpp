// A Plant that is a plain tree, as plain numbers.

#include <mujoco/mujoco.h>

#include <Eigen/Geometry>
#include <algorithm>

#include "core/mechanism/plain_tree.h"
#include "core/mechanism/plant/plant.h"

namespace twinbench {
namespace {

using RowMajor3 = Eigen::Matrix<double, 3, 3, Eigen::RowMajor>;

Triple<double> tripleOf(const Eigen::Vector3d& vector) {
  return {vector.x(), vector.y(), vector.z()};
}

Eigen::Isometry3d frameOfJoint(const mjData& data, std::ptrdiff_t joint) {
  const Eigen::Vector3d axis = Eigen::Vector3d::Map(data.xaxis + 3 * joint);
  const Eigen::Vector3d across = axis.unitOrthogonal();
  Eigen::Isometry3d frame(Eigen::Translation3d(Eigen::Vector3d::Map(data.xanchor + 3 * joint)));
  frame.linear() << across, axis.cross(across), axis;
  return frame;
}

/// The inertia of a unit mass at `place`, about the origin.
Eigen::Matrix3d pointInertia(const Eigen::Vector3d& place) {
  return place.squaredNorm() * Eigen::Matrix3d::Identity() - place * place.transpose();
}

/// In a plain tree a joint's index is that of its degree of freedom.
bool isOnLink(const mjModel& model, std::ptrdiff_t body, int joint) {
  const int weld = model.body_weldid[body];
  return model.body_dofnum[weld] > 0 && model.body_dofadr[weld] + model.body_dofnum[weld] - 1 == joint;
}

TableTop<double> tableUnder(const mjModel& model, const mjData& data, int joint,
                            const std::optional<TableContact>& contact) {
  if (!contact || !isOnLink(model, contact->body, joint)) {
    return {.height = -unlimited};
  }
  std::ptrdiff_t first = joint;
  while (model.dof_parentid[first] >= 0) {
    first = model.dof_parentid[first];
  }
  TableTop<double> top = contact->top;
  top.point = tripleOf(frameOfJoint(data, joint).inverse() * Eigen::Vector3d(contact->placeIn(data).data()));
  top.height -= data.xanchor[3 * first + 2];
  return top;
}

/// `data` has the kinematics of qpos0.
Link<double> linkOf(const mjModel& model, const mjData& data, int joint,
                    const std::optional<TableContact>& contact) {
  const Eigen::Isometry3d frame = frameOfJoint(data, joint);
  const Eigen::Isometry3d fromWorld = frame.inverse();
  const int parent = model.dof_parentid[joint];
  const Eigen::Isometry3d inParent =
      parent < 0 ? Eigen::Isometry3d(frame.linear()) : frameOfJoint(data, parent).inverse() * frame;

  double mass = 0;
  Eigen::Vector3d moment = Eigen::Vector3d::Zero();
  Eigen::Matrix3d inertia = Eigen::Matrix3d::Zero();
  for (std::ptrdiff_t body = 1; body < model.nbody; ++body) {
    if (isOnLink(model, body, joint)) {
      const Eigen::Vector3d centre = fromWorld * Eigen::Vector3d(Eigen::Vector3d::Map(data.xipos + 3 * body));
      const Eigen::Matrix3d axes = fromWorld.linear() * RowMajor3::Map(data.ximat + 9 * body);
      mass += model.body_mass[body];
      moment += model.body_mass[body] * centre;
      inertia += axes * Eigen::Vector3d::Map(model.body_inertia + 3 * body).asDiagonal() * axes.transpose() +
                 model.body_mass[body] * pointInertia(centre);
    }
  }
  const Eigen::Vector3d centre = mass > 0 ? Eigen::Vector3d(moment / mass) : moment;
  inertia -= mass * pointInertia(centre);
  const Eigen::Matrix3d axes = inParent.linear();
  return {{tripleOf(axes.col(0)), tripleOf(axes.col(1)), tripleOf(axes.col(2))},
          tripleOf(inParent.translation()),
          model.qpos0[joint],
          mass,
          tripleOf(centre),
          {tripleOf(inertia.diagonal()), {inertia(1, 2), inertia(2, 0), inertia(0, 1)}},
          model.dof_armature[joint],
          tableUnder(model, data, joint, contact)};
}

/// From a solref and a solimp, as MuJoCo reads them.
Softness<double> softnessOf(const mjModel& model, const double* reference, const double* impedance,
                            double inverseWeight) {
  const auto allowed = [](double value) { return std::clamp(value, mjMINIMP, mjMAXIMP); };
  const double top = allowed(impedance[1]);
  const double timeConstant = (model.opt.disableflags & mjDSBL_REFSAFE) == 0
                                  ? std::max(reference[0], 2 * model.opt.timestep)
                                  : reference[0];
  const bool isDirect = reference[0] <= 0;
  Softness<double> softness{
      .stiffness = (isDirect ? -reference[0] : std::pow(timeConstant * reference[1], -2)) / (top * top),
      .damping = (isDirect ? -reference[1] : 2 / timeConstant) / top,
      .minImpedance = allowed(impedance[0]),
      .maxImpedance = top,
      .width = impedance[2],
      .midpoint = allowed(impedance[3]),
      .isQuadratic = impedance[4] > 1 ? 1.0 : 0.0,
      .inverseWeight = inverseWeight};
  if (softness.width <= mjMINVAL) {
    softness.minImpedance = softness.maxImpedance = (softness.minImpedance + top) / 2;
    softness.width = 1;
  }
  return softness;
}

void addJointConstraints(const mjModel& model, std::ptrdiff_t joint, std::size_t place, Limb& limb) {
  const double weight = model.dof_invweight0[joint];
  if (limb.joints[place].terms.low > -unlimited) {
    limb.constraints.push_back(
        {{ConstraintShape::EndStop, place},
         {softnessOf(model, model.jnt_solref + mjNREF * joint, model.jnt_solimp + mjNIMP * joint, weight)}});
  }
  if (model.dof_frictionloss[joint] > 0 &&
      (model.opt.disableflags & (mjDSBL_FRICTIONLOSS | mjDSBL_CONSTRAINT)) == 0) {
    limb.constraints.push_back(
        {{ConstraintShape::FrictionLoss, place},
         {softnessOf(model, model.dof_solref + mjNREF * joint, model.dof_solimp + mjNIMP * joint, weight),
          model.dof_frictionloss[joint]}});
  }
}

/// An equality with no second joint holds its first at the constant term.
void addMimic(const mjModel& model, std::ptrdiff_t equality, const std::vector<std::size_t>& places,
              Limb& limb) {
  const int follower = model.eq_obj1id[equality];
  const bool hasLeader = model.eq_obj2id[equality] >= 0;
  const int leader = hasLeader ? model.eq_obj2id[equality] : follower;
  ConstraintTerms<double> terms{
      .softness =
          softnessOf(model, model.eq_solref + mjNREF * equality, model.eq_solimp + mjNIMP * equality,
                     model.dof_invweight0[follower] + (hasLeader ? model.dof_invweight0[leader] : 0.0)),
      .leaderRest = model.qpos0[leader]};
  std::copy_n(model.eq_data + mjNEQDATA * equality, hasLeader ? terms.coefficients.size() : 1,
              terms.coefficients.begin());
  terms.coefficients[0] += model.qpos0[follower];
  limb.constraints.push_back({{ConstraintShape::Mimic, places[follower], places[leader]}, terms});
}

}  // namespace

std::vector<Limb> Plant::limbs() {
  const mjModel& model = *model_;
  const std::vector<double> pose(data_->qpos, data_->qpos + model.nq);
  std::copy_n(model.qpos0, model.nq, data_->qpos);
  mj_kinematics(&model, data_.get());
  std::ranges::copy(pose, data_->qpos);

  const std::vector<std::size_t> numbers = limbNumbersOf(model);
  std::vector<Limb> limbs;
  std::vector<std::size_t> places;
  for (int joint = 0; joint < model.njnt; ++joint) {
    limbs.resize(std::max(limbs.size(), numbers[joint] + 1));
    Limb& limb = limbs[numbers[joint]];
    const auto driven =
        static_cast<std::size_t>(std::ranges::find(joints_, joint, &Joint::dof) - joints_.begin());
    const int parent = model.dof_parentid[joint];
    places.push_back(limb.joints.size());
    limb.joints.push_back(
        {.name = nameOrNumber(model, mjOBJ_JOINT, joint),
         .parent = parent < 0 ? std::nullopt : std::optional(places[parent]),
         .driven = driven < joints_.size() ? std::optional(driven) : std::nullopt,
         .coordinate = static_cast<std::size_t>(places_.empty() ? joint : places_[joint]),
         .terms = termsOfModelJoint(joint, driven < joints_.size() ? friction_.limit(driven) : 0.0),
         .link = linkOf(model, *data_, joint, table_),
         .position = pose[joint],
         .velocity = data_->qvel[joint]});
    addJointConstraints(model, joint, places.back(), limb);
    if ((model.opt.disableflags & mjDSBL_GRAVITY) == 0) {
      limb.gravity = tripleOf(Eigen::Vector3d::Map(model.opt.gravity));
    }
  }
  for (int equality = 0; equality < model.neq; ++equality) {
    if (isActiveMimic(model, equality)) {
      addMimic(model, equality, places, limbs[numbers[model.eq_obj1id[equality]]]);
    }
  }
  return limbs;
}

}  // namespace twinbench
