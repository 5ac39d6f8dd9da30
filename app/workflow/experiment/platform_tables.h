#pragma once

// Tables that describe a Stewart platform, for the terminal and the window.

#include "core/base/table.h"
#include "core/platform/workspace.h"

namespace twinbench {

/// A row for each leg, with a bad tone and the names of its limits if it breaks any.
Table legTable(const PlatformDesign& design, const PlatformPose& pose);

/// A row for each limit that bounds some of the workspace, the largest fraction first.
Table boundaryTable(const PlatformWorkspace& workspace);

/// The twelve joints' centres and axes as CSV, in m. Each is in its own plate's frame, and again in the
/// base's with the platform level and every leg retracted. Throws InputError.
std::string jointTable(const PlatformDesign& design);

}  // namespace twinbench
