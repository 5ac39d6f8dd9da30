#pragma once

// What a robot's fit may move, and which of it is moved.

#include <array>

#include "core/study/robot/robot_fit.h"

namespace twinbench {

/// How finely an effect's values are told apart. Each level splits the groups of the one before.
enum class Sharing { Off, Shared, ByKind, Each };

/// One value of the twin, as a function of x, which counts its prior's standard deviations from `start`.
struct Adjustable {
  VariedParameter parameter;  ///< Its range is what is physically possible.
  double start = 0.0;
  double spread = 1.0;  ///< Of the value, or of its logarithm.
  bool isLogarithmic = false;
  std::size_t effect = 0;
  double resolution = 0.0;            ///< The twin cannot tell values closer than this apart.
  std::optional<std::size_t> limb;    ///< The only one that it acts on.
  std::array<std::string, 2> groups;  ///< Its group's name when it is `Shared`, and `ByKind`.

  [[nodiscard]] double valueAt(double x) const;
  [[nodiscard]] double xOf(double value) const;
  /// `level` is `Shared` or `ByKind`.
  [[nodiscard]] const std::string& groupAt(Sharing level) const {
    return groups.at(level == Sharing::Shared ? 0 : 1);
  }
  /// The lowest and the highest x.
  [[nodiscard]] std::pair<double, double> bounds() const;
};

struct Explanation {
  std::string name;                 ///< As in a sentence: "dry friction".
  Sharing first = Sharing::Shared;  ///< The coarsest level that makes sense.
  bool isBasic = false;             ///< It is always fitted.
  /// For an effect that the twin lacks at first, so that no derivative shows it: the x at which to try it.
  std::vector<double> trials;
  bool needsShortStep = false;         ///< It is too stiff for the search's long step.
  std::vector<std::size_t> comesWith;  ///< It is switched on with any of these effects, and only so.
  double deviationWithinGroup = 0.5;   ///< Of x, between like joints that are told apart.
  bool isEvent =
      false;           ///< It is kept only if it explains spans that stand out, and never for a slight gain.
  bool isTold = true;  ///< It gets a sentence in the account.

  /// Whether it is chosen by its derivative, and may be left out again.
  [[nodiscard]] bool isOptional() const { return !isBasic && trials.empty() && comesWith.empty(); }
};

/// A twin's values, and which of them are fitted.
struct Candidate {
  std::vector<Sharing> levels;  ///< For each effect.
  std::vector<double> x;        ///< For each adjustable.
};

/// Adjustables, by their indices, that have one x.
using Unknown = std::vector<std::size_t>;

struct Effects {
  std::vector<Explanation> effects;
  std::vector<Adjustable> adjustables;
  std::vector<std::size_t> tensors;  ///< The first of each six adjustables that make a link's inertia.

  /// Every x at zero, and the basic effects at their first level.
  [[nodiscard]] Candidate start() const;
  [[nodiscard]] std::vector<Unknown> unknownsOf(const Candidate& candidate) const;
  /// With the effect at a coarser level, and each of its groups at its mean.
  [[nodiscard]] Candidate coarsened(Candidate candidate, std::size_t effect, Sharing level) const;
  /// With the effect switched off, and those that come with it.
  [[nodiscard]] Candidate without(Candidate candidate, std::size_t effect) const;
  /// With the effect switched on, and each of its values at `x`.
  [[nodiscard]] Candidate withTrial(const Candidate& candidate, std::size_t effect, double x) const;
  /// With each link's inertia at the nearest that a solid can have.
  [[nodiscard]] Candidate possible(Candidate candidate) const;
  /// What the possible candidate changes in the experiment: its fitted values, and any other whose x is not
  /// zero.
  [[nodiscard]] Variant variantOf(const Candidate& any, const Experiment& experiment) const;
};

}  // namespace twinbench
