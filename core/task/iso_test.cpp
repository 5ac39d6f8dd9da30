#include "core/task/iso_test.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

namespace twinbench {
namespace {

constexpr int driftVisits = 30;
constexpr double approachFraction = 0.25;  // The length of an approach over the cube's side.
constexpr double circleFraction = 0.4;     // The circle's radius over the cube's side.
constexpr double poseFraction = 0.4;       // From the centre to P2 to P5 on each axis, over the cube's side.

class Programmer {
 public:
  Programmer(const IsoTest& test, const Cube& cube, const Rotation& rotation)
      : test_(test), cube_(cube), rotation_(rotation), poses_(testPoses(cube)), at_(cube.centre) {}

  std::vector<PlannedStroke> program() {
    using Cycle = void (Programmer::*)();
    for (const auto& [kind, cycle] :
         std::initializer_list<std::pair<TestKind, Cycle>>{{TestKind::Drift, &Programmer::drift},
                                                           {TestKind::Pose, &Programmer::poses},
                                                           {TestKind::Direction, &Programmer::directions},
                                                           {TestKind::Distance, &Programmer::distances},
                                                           {TestKind::Settling, &Programmer::settling},
                                                           {TestKind::Path, &Programmer::line},
                                                           {TestKind::Path, &Programmer::circle},
                                                           {TestKind::Corner, &Programmer::rectangle}}) {
      kind_ = kind;
      const bool wanted = std::count(test_.tests.begin(), test_.tests.end(), kind) > 0;
      const int cycles = kind == TestKind::Drift ? std::max(driftVisits, test_.cycles.value_or(0))
                                                 : std::min(infoOf(kind).cycles, test_.cycles.value_or(30));
      for (int done = 0; wanted && done < cycles; ++done) {
        (this->*cycle)();
      }
    }
    return std::move(strokes_);
  }

 private:
  Stroke& add(const std::string& name, std::vector<Vector3> through, std::optional<Purpose> purpose) {
    // A stop that is not measured need only let the last move die away.
    strokes_.push_back({{.name = name,
                         .from = at_,
                         .through = std::move(through),
                         .fromRotation = rotation_,
                         .toRotation = rotation_,
                         .pace = {.speed = test_.speed, .acceleration = test_.acceleration},
                         .hold = purpose ? test_.hold : test_.hold / 2},
                        std::move(purpose)});
    Stroke& stroke = strokes_.back().stroke;
    if (!stroke.through.empty()) {
      at_ = stroke.through.back();
    }
    return stroke;
  }

  void goTo(const std::string& name, Vector3 point) {
    if (point != at_) {
      add(name, {point}, std::nullopt);
    }
  }

  void goTo(int pose) { goTo(fmt::format("P{}", pose), poses_.at(pose - 1)); }

  void measure(int pose, const std::string& approach = "") {
    const std::string name = fmt::format("P{}", pose);
    add(name, {poses_.at(pose - 1)}, Purpose{kind_, name, approach});
  }

  void drift() {
    goTo(2);
    measure(1);
  }

  void settling() { drift(); }

  void poses() {
    goTo(1);
    for (const int pose : {5, 4, 3, 2, 1}) {
      measure(pose);
    }
  }

  void directions() {
    for (int axis = 0; axis < 3; ++axis) {
      Vector3 away = cube_.centre;
      away[axis] += approachFraction * cube_.side;
      const std::string approach = std::string("-") + "xyz"[axis];
      goTo("the start of the approach along " + approach, away);
      measure(1, approach);
    }
  }

  void distances() {
    goTo(4);
    measure(2);
    measure(4);
  }

  /// A path is reached from the same side in every cycle, so that friction has the same history.
  void line() {
    goTo(4);
    goTo(2);
    add("P4", {poses_[3]}, Purpose{kind_, "line"});
  }

  void circle() {
    goTo(1);
    goTo("the circle's start", cube_.centre + Vector3{0, circleFraction * cube_.side, 0});
    Stroke& stroke = add("the circle's end", {}, Purpose{kind_, "circle"});
    stroke.centre = cube_.centre;
    stroke.turn = 2 * std::numbers::pi * Vector3{-1, 0, 1}.normalized();
  }

  void rectangle() {
    const Vector3 start = between(poses_[1], poses_[4], 0.5);
    goTo(1);
    goTo("the rectangle's start", start);
    add("the rectangle's end", {poses_[1], poses_[2], poses_[3], poses_[4], start},
        Purpose{kind_, "rectangle"});
  }

  const IsoTest& test_;
  Cube cube_;
  Rotation rotation_;
  std::array<Vector3, 5> poses_;
  Vector3 at_;
  TestKind kind_ = TestKind::Pose;
  std::vector<PlannedStroke> strokes_;
};

}  // namespace

std::array<Vector3, 5> testPoses(const Cube& cube) {
  const auto towards = [&](Vector3 corner) { return cube.centre + poseFraction * cube.side * corner; };
  return {cube.centre, towards({1, 1, 1}), towards({1, -1, 1}), towards({-1, -1, -1}), towards({-1, 1, -1})};
}

std::vector<PlannedStroke> isoStrokes(const IsoTest& test, const Cube& cube, const Rotation& rotation) {
  return Programmer(test, cube, rotation).program();
}

}  // namespace twinbench
