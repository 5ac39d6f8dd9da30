#pragma once

// The versions of platforms' designs that a project holds, among its model files.

#include "core/platform/design.h"
#include "ui/document/document.h"

namespace twinbench {

struct StoredDesign {
  ProjectItem item;
  PlatformDesign design;
};

/// In order of name, then of version. Throws InputError or WorkError.
std::vector<StoredDesign> storedDesigns(const Document& document);

/// Makes it the next version of `name`, which no experiment needs to use, in the project at `projectPath`.
/// That is opened if none is. Throws InputError or WorkError.
void storeDesign(Document& document, const QString& projectPath, const std::string& name,
                 const PlatformDesign& design);

/// "STEM.toml", or else the first such name that the project has not used.
std::string unusedDesignName(const Document& document, const std::string& stem);

}  // namespace twinbench
