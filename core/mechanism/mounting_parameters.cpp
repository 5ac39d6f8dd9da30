#include "core/mechanism/mounting_parameters.h"

#include <fmt/core.h>
#include <mujoco/mujoco.h>

#include <Eigen/Geometry>
#include <array>
#include <bit>
#include <numbers>
#include <span>

namespace twinbench {
namespace {

constexpr Unit tiltUnit{"rad"};
constexpr Range tiltRange = atLeast(-std::numbers::pi).upTo(std::numbers::pi);
constexpr std::string_view stopHelp = "Where the joint meets its end stop.";

constexpr std::array<FieldInfo, 4> stopFields{{
    {"lower", "Lower stop", unit::position, anyNumber(), stopHelp, 1, FixedInRun},
    {"upper", "Upper stop", unit::position, anyNumber(), stopHelp, 1, FixedInRun},
    {"stop_stiffness", "Stop stiffness", unit::stiffness, above(0).orUnlimited(),
     "Makes the end stops springs. If it is inf, they are as the model has them.", 1000, FixedInRun},
    {"stop_damping", "Stop damping", unit::damping, atLeast(0), "The damping of end stops that are springs.",
     1, FixedInRun},
}};

constexpr std::array<FieldInfo, 2> tiltFields{{
    {"roll", "Base roll", tiltUnit, tiltRange, "How far the base is turned about the world's x axis.", 0.1,
     FixedInRun},
    {"pitch", "Base pitch", tiltUnit, tiltRange, "How far the base is turned about the world's y axis.", 0.1,
     FixedInRun},
}};

constexpr std::array<FieldInfo, 3> tableFields{{
    {"height", "Table height", unit::length, anyNumber().orUnlimited(),
     "The world's z at which the tool's point meets a table. If it is -inf, there is none.", 0.1, FixedInRun},
    {"stiffness", "Table stiffness", Unit("N/m"), above(0),
     "How hard the table is, with the give of the arm.", 1000, FixedInRun},
    {"friction", "Table friction", Unit(""), atLeast(0), "The tool's coefficient of friction on the table.",
     0.3, FixedInRun},
}};

bool hasStops(const mjModel& model, int joint) {
  return mj_id2name(&model, mjOBJ_JOINT, joint) != nullptr && model.jnt_limited[joint] &&
         model.jnt_type[joint] != mjJNT_BALL;
}

double valueOr(const ParameterValues& values, const std::string& path, double otherwise) {
  const auto found = values.find(path);
  return found == values.end() ? otherwise : found->second;
}

std::string stopPathOf(const mjModel& model, int joint, std::size_t field) {
  return fmt::format("joint.{}.{}", mj_id2name(&model, mjOBJ_JOINT, joint), stopFields.at(field).name);
}

}  // namespace

TableValues tableIn(const ParameterValues& values) {
  const TableValues own;
  return {valueOr(values, tableHeightPath, own.height), valueOr(values, "table.stiffness", own.stiffness),
          valueOr(values, "table.friction", own.friction)};
}

ParameterValues withoutTable(ParameterValues values) {
  std::erase_if(values, [](const auto& entry) { return entry.first.starts_with("table."); });
  return values;
}

std::vector<ParameterInfo> describeMounting(const mjModel& model) {
  std::vector<ParameterInfo> parameters;
  for (int joint = 0; joint < model.njnt; ++joint) {
    const double* range = model.jnt_range + std::ptrdiff_t{2} * joint;
    const std::array values{range[0], range[1], unlimited, 0.0};
    for (std::size_t i = 0; i < values.size() && hasStops(model, joint); ++i) {
      ParameterInfo& info =
          parameters.emplace_back(ParameterInfo{stopFields.at(i), stopPathOf(model, joint, i), values.at(i)});
      info.unit = Unit(info.unit.on(model.jnt_type[joint] == mjJNT_SLIDE ? Motion::Linear : Motion::Rotary));
    }
  }
  for (std::size_t i = 0; i < tiltFields.size() && mju_norm3(model.opt.gravity) > 0; ++i) {
    parameters.push_back({tiltFields.at(i), "base." + std::string(tiltFields.at(i).name)});
  }
  const auto table = std::bit_cast<std::array<double, tableFields.size()>>(TableValues());
  for (std::size_t i = 0; i < table.size() && model.njnt > 1; ++i) {
    parameters.push_back({tableFields.at(i), "table." + std::string(tableFields.at(i).name), table.at(i)});
  }
  return parameters;
}

std::string_view mountingLabelOf(std::string_view path) {
  for (const std::span<const FieldInfo> fields :
       {std::span<const FieldInfo>(stopFields), {tiltFields}, {tableFields}}) {
    if (const auto found = std::ranges::find(fields, path.substr(path.rfind('.') + 1), &FieldInfo::name);
        found != fields.end()) {
      return found->label;
    }
  }
  return {};
}

void applyMountingValues(mjModel& model, const mjModel& own, const ParameterValues& values) {
  for (int joint = 0; joint < model.njnt && !values.empty(); ++joint) {
    if (!hasStops(model, joint)) {
      continue;
    }
    double* range = model.jnt_range + std::ptrdiff_t{2} * joint;
    range[0] = valueOr(values, stopPathOf(model, joint, 0), range[0]);
    range[1] = valueOr(values, stopPathOf(model, joint, 1), range[1]);
    if (range[0] >= range[1]) {
      throw InputError(
          fmt::format("{} must be below {}", stopPathOf(model, joint, 0), stopPathOf(model, joint, 1)));
    }
  }
  // The world turns with the base, so gravity turns the other way:  g = (Ry(pitch)·Rx(roll))ᵀ·g₀.
  const Eigen::Quaterniond tilt =
      Eigen::AngleAxisd(valueOr(values, "base.pitch", 0), Eigen::Vector3d::UnitY()) *
      Eigen::AngleAxisd(valueOr(values, "base.roll", 0), Eigen::Vector3d::UnitX());
  Eigen::Vector3d::Map(model.opt.gravity) = tilt.conjugate() * Eigen::Vector3d::Map(own.opt.gravity);
}

// With a constant impedance d, solref = (−K, −B) and w the joint's inverse inertia, MuJoCo's constraint
// exerts
//     f = (K·depth + B·speed + d·(the acceleration into the stop)) / ((1 − d)·w)
// so a small d makes it a spring and a damper.
void applyStopSprings(mjModel& model, const ParameterValues& values) {
  constexpr double impedance = 0.01;
  for (int joint = 0; joint < model.njnt && !values.empty(); ++joint) {
    const double stiffness =
        hasStops(model, joint) ? valueOr(values, stopPathOf(model, joint, 2), unlimited) : unlimited;
    if (stiffness < unlimited) {
      const double factor = -(1 - impedance) * model.dof_invweight0[model.jnt_dofadr[joint]];
      double* reference = model.jnt_solref + std::ptrdiff_t{mjNREF} * joint;
      reference[0] = factor * stiffness;
      reference[1] = factor * valueOr(values, stopPathOf(model, joint, 3), 0);
      std::fill_n(model.jnt_solimp + std::ptrdiff_t{mjNIMP} * joint, 2, impedance);
    }
  }
}

}  // namespace twinbench
