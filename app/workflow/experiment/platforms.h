#pragma once

// Stewart platforms in experiments, the same for the window and the command line. A design is an experiment's
// model, so a project keeps each version of it as it does any model's. Each function throws InputError.

#include <optional>

#include "app/workflow/experiment/platform_tables.h"
#include "core/platform/design.h"
#include "storage/experiment/bundle.h"

namespace twinbench {

/// Whether the file is TOML with a design's keys, and not an experiment or a parameter set.
bool isDesignFile(const std::string& path);

/// From a design's file, or from that of an experiment on a platform.
PlatformDesign loadDesign(const std::string& path);

/// Nothing if the experiment's model is not a design.
std::optional<PlatformDesign> designOf(const ExperimentBundle& bundle);

/// The design as a model named `file`. It is quick enough to follow a slider.
std::shared_ptr<const LoadedModel> modelOf(const PlatformDesign& design, const std::string& file);

/// Gives the experiment another version of its design. Each leg starts at the same fraction of its stroke.
void setDesign(ExperimentBundle& bundle, const PlatformDesign& design);

/// A first experiment: six ball screws move the platform a little on every axis, from half its stroke.
ExperimentBundle platformExperiment(const PlatformDesign& design, const std::string& name);

}  // namespace twinbench
