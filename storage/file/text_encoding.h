#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace twinbench {

/// A text file as UTF-8, with no byte-order mark and with "\n" ending each line. It may come as UTF-8, as
/// Windows-1252, or as UTF-16 or UTF-32 with a mark, with any system's line ends. A line with a stray byte
/// changes no other. Throws InputError if most of it is not text.
std::string decodeText(std::string_view bytes);

/// The text within `bytes`, without a copy, if decodeText would only drop its mark and turn "\r\n" into "\n".
std::optional<std::string_view> textInPlace(std::string_view bytes);

/// A name from a binary file as valid UTF-8, with a question mark for each control character.
std::string printableName(std::string_view bytes);

}  // namespace twinbench
