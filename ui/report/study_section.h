#pragma once

#include "ui/report/sections.h"

namespace twinbench {

/// A section for each of the experiment's stored studies.
void addStudies(const Chapter& chapter, ReportDocument& report, Warnings& warnings);

}  // namespace twinbench
