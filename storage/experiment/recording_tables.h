#pragma once

// How an experiment's recordings are read, which is stored with it so that later releases read them alike.

#include "storage/experiment/bundle.h"
#include "storage/experiment/toml_node.h"

namespace twinbench {

/// The [[recording]] tables, by their files. Throws InputError.
std::map<std::string, TableLayouts> readRecordingTables(const TomlNode& list);

/// A [[recording]] table for each table of each recording that is used, with all of its layout.
std::string writeRecordingTables(const ExperimentBundle& bundle);

/// The experiment, with a `unit` for each channel whose reading depends on how its name is understood.
ExperimentSpec withUnitsStated(const ExperimentBundle& bundle);

/// For the recordings of an experiment that was stored with no layouts. Then names implied fewer units, and
/// the `scale` of such a channel was its whole conversion, so its `unit` becomes SI. And short runs of a
/// clock were sorted together.
void keepEarlierReading(ExperimentBundle& bundle);

}  // namespace twinbench
