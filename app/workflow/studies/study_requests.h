#pragma once

// Studies other than identification, the same for the window and the command line. Each function throws
// InputError or WorkError.

#include "app/workflow/identify/study_setup.h"
#include "core/study/explore/responder.h"
#include "core/study/size/sizing.h"
#include "core/study/tune/tuning.h"

namespace twinbench {

enum class StudyKind { Sensitivity, Uncertainty, Tuning, Sizing, Convergence, Sweep, Demand, Verification };

/// In the order of `StudyKind`. Each is also a command's name.
inline constexpr std::array<std::string_view, 8> studyKindNames{
    "sensitivity", "uncertainty", "tune", "size", "converge", "sweep", "demand", "verify"};

constexpr std::string_view nameOf(StudyKind kind) {
  return studyKindNames.at(static_cast<std::size_t>(kind));
}

inline constexpr std::size_t maxStudyRuns = 1'000'000;

/// A kind's methods, the default first; empty if it has no choice.
std::vector<std::string_view> methodsOf(StudyKind kind);

struct StudyRequest {
  StudyKind kind = StudyKind::Sensitivity;
  /// Its `fit` holds the experiments, which need no recordings; a kind with no methods takes
  /// the first. Such kinds, and the method "identified", need no parameters. Of its options only the seed
  /// and the threads count.
  StudySetup setup;
  std::vector<std::string> outputs;  ///< As `outputNamed` takes them. Empty for the default.
  std::string method;                ///< Empty for the default.
  std::size_t samples = 0;           ///< 0 for the method's default.
  TuningGoals goals;
  SizingOptions sizing;
  std::string journal;  ///< A file in which a sweep keeps its rows until it is complete, so that it can
                        ///< resume. May be empty.
};

/// The request with its default method, samples and outputs filled in and checked.
StudyRequest withDefaults(StudyRequest request);

/// `request` must come from `withDefaults`.
Responder responderOf(const StudyRequest& request);

StudyResult runStudy(const StudyRequest& request, const StudyProgress& progress = {});

/// The request, without the experiments' content and the threads, as the keys of a study's file.
std::string settingsOf(const StudyRequest& request);

/// A hash of all that the result depends on, except the program's version.
std::string fingerprintOf(const StudyRequest& request);

/// From a study's file, or from an experiment's.
StudyRequest loadRequest(StudyKind kind, const std::string& path);

}  // namespace twinbench
