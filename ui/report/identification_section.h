#pragma once

#include "ui/report/sections.h"

namespace twinbench {

/// A section for each identified set that the chapter's runs use.
void addIdentifications(const Chapter& chapter, ReportDocument& report, Warnings& warnings);

/// A sentence on the envelope of each identified set that the chapter's runs use.
std::vector<std::string> envelopeLimits(const Chapter& chapter);

}  // namespace twinbench
