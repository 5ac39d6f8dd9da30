#pragma once

#include <string>

#include "core/base/trace.h"

namespace twinbench {

/// Writes a header of "name [unit]" and a row for each sample. Numbers read back exactly, and no name
/// is taken for a formula by a spreadsheet. A `comment` goes above the header, after "# ".
void writeCsv(const std::string& path, const Trace& trace, const std::string& comment = {});

/// `writeCsv` for the chunks that `produce` gives to its argument.
void streamCsv(const std::string& path, const std::function<void(const TraceSink&)>& produce,
               const std::string& comment = {});

/// A table of text. A cell that a spreadsheet would take for a formula gets an apostrophe before it.
void writeCells(const std::string& path, const std::vector<std::vector<std::string>>& rows);

/// One cell of text, with an apostrophe before a formula, and in quotes if it needs them.
std::string csvCell(std::string text);

}  // namespace twinbench
