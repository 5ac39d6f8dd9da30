#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/mechanism/plant/joint_terms.h"
#include "core/mechanism/plant/table_top.h"

namespace twinbench {

template <class T>
struct SymmetricMatrix {
  Triple<T> diagonal;
  Triple<T> products;  ///< The entries yz, zx and xy.
};

/// What one joint moves, without the links beyond it. Its frame has its origin at the joint's anchor, and the
/// joint's axis as z.
template <class T>
struct Link {
  std::array<Triple<T>, 3> axes;  ///< Of its frame while the joint is at `reference`, in the parent's frame.
  Triple<T> origin;               ///< In the parent's frame; zero on the base.
  T reference;
  T mass;
  Triple<T> centre;            ///< Of mass.
  SymmetricMatrix<T> inertia;  ///< About the centre.
  T armature;
  TableTop<T> table;  ///< Its height is over the anchor of the branch's first joint.
};

/// MuJoCo's soft constraint. At a distance r from being met, its impedance d goes from `minImpedance` to
/// `maxImpedance` within `width`, and its force f and acceleration a obey
///
///     a + (1 − d)/d·inverseWeight·f = −damping·v − stiffness·d·r
template <class T>
struct Softness {
  T stiffness;
  T damping;
  T minImpedance;
  T maxImpedance;
  T width;
  T midpoint;
  T isQuadratic;  ///< 1 if the impedance follows two parabolas that meet at the midpoint, and 0 for a line.
  T inverseWeight;
};

/// A constraint's joints, counted within their limb.
struct ConstraintShape {
  enum Kind { EndStop, Mimic, FrictionLoss };

  Kind kind = EndStop;
  std::size_t joint = 0;
  std::size_t leader = 0;  ///< Of a mimic.

  bool operator==(const ConstraintShape&) const = default;
};

template <class T>
struct ConstraintTerms {
  Softness<T> softness;
  T maxForce;  ///< A friction loss's.
  T leaderRest;
  std::array<T, 5> coefficients;  ///< A mimic's position, in powers of leader − leaderRest.
};

struct LimbJoint {
  std::string name;
  std::optional<std::size_t> parent;  ///< Within the limb, and before this joint.
  std::optional<std::size_t> driven;  ///< Its place among the plant's driven joints.
  std::size_t coordinate = 0;         ///< Its place in the whole mechanism's qpos.
  JointTerms terms;
  Link<double> link{};
  double position = 0.0;
  double velocity = 0.0;
};

/// Joints of a plain tree that feel each other, and no others: a branch of the fixed base, or several that
/// mimics tie together.
struct Limb {
  std::vector<LimbJoint> joints;
  std::vector<std::pair<ConstraintShape, ConstraintTerms<double>>> constraints;
  Triple<double> gravity{};
};

}  // namespace twinbench
