#pragma once

#include <string>
#include <string_view>

namespace twinbench {

/// A text file as UTF-8, with no byte-order mark and with "\n" ending each line. It may come as UTF-8,
/// UTF-16, UTF-32 with a mark, or Windows-1252, with any system's line ends. Throws InputError if it is not
/// text.
std::string decodeText(std::string_view bytes);

}  // namespace twinbench
