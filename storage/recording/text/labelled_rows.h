#pragma once

// Rows of "label:value" pairs, as firmware prints them for a serial plotter.

#include "storage/recording/progress.h"
#include "storage/recording/recording.h"

namespace twinbench {

struct LabelledValue {
  std::string_view label;
  std::string_view value;
};

/// Reads "t:0.5,q:1", "t = 0.5; q = 1,5" and "t: 0.5 s q: [1, 2]". A value runs up to the next label.
void splitPairs(std::string_view line, std::vector<LabelledValue>& pairs);

/// Whether most of the first lines that have a digit start with a label and a value, and labels come again.
bool looksLabelled(std::string_view text);

/// A channel for each label. A sample ends with the line before a label comes again, so it may have a line
/// for each label. Lines with no labelled number are left out. Throws InputError.
Recording readLabelledRows(std::string_view text, const ReadProgress& progress);

}  // namespace twinbench
