#include "storage/file/text_encoding.h"

#include <wx/convauto.h>
#include <wx/string.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "core/base/error.h"

namespace twinbench {
namespace {

using namespace std::string_view_literals;

/// By its byte-order mark; with none, as UTF-8 if it is valid as that, and else as Windows-1252. Empty if it
/// is none of those.
std::string toUtf8(std::string_view bytes) {
  return wxString(bytes.data(), wxConvAuto(wxFONTENCODING_CP1252), bytes.size()).utf8_string();
}

/// A length of `bytes` after which all is ASCII.
std::size_t lengthBeforeAscii(std::string_view bytes) {
  std::size_t end = bytes.size();
  for (std::uint64_t eight = 0; end >= sizeof eight; end -= sizeof eight) {
    std::memcpy(&eight, &bytes[end - sizeof eight], sizeof eight);
    if ((eight & 0x8080'8080'8080'8080) != 0) {
      break;
    }
  }
  return end;
}

/// A file that several programs have saved in turn may begin with several.
std::string_view withoutMarks(std::string_view text) {
  constexpr std::string_view mark = "\uFEFF";
  while (text.starts_with(mark)) {
    text.remove_prefix(mark.size());
  }
  return text;
}

void unifyLineEnds(std::string& text) {
  std::size_t kept = std::min(text.find('\r'), text.size());
  for (std::size_t at = kept; at < text.size(); ++at) {
    if (text[at] != '\r') {
      text[kept++] = text[at];
    } else if (!std::string_view(text).substr(at + 1).starts_with('\n') &&
               !std::string_view(text).substr(at + 1).starts_with("\r\n")) {
      text[kept++] = '\n';
    }
  }
  text.resize(kept);
}

}  // namespace

std::string decodeText(std::string_view bytes) {
  std::string text = toUtf8(bytes);
  const bool isUndecodable = text.empty() && !withoutMarks(bytes).empty();
  // Loggers that lose power leave zeros at the end, and DOS programs a Ctrl-Z.
  text.erase(text.find_last_not_of("\0\x1A"sv) + 1);
  if (isUndecodable || text.find('\0') != std::string::npos) {
    throw InputError("is not a text file in UTF-8, in Windows-1252, or in UTF-16 with a byte-order mark");
  }
  text.erase(0, text.size() - withoutMarks(text).size());
  unifyLineEnds(text);
  return text;
}

std::optional<std::string_view> textInPlace(std::string_view bytes) {
  if (bytes.find('\0') != std::string_view::npos || bytes.ends_with('\x1A')) {
    return std::nullopt;
  }
  for (auto at = bytes.find('\r'); at != std::string_view::npos; at = bytes.find('\r', at + 1)) {
    if (!bytes.substr(at + 1).starts_with('\n')) {
      return std::nullopt;
    }
  }
  const std::string_view text = withoutMarks(bytes);
  const std::string_view head = text.substr(0, lengthBeforeAscii(text));
  return toUtf8(head) == head ? std::optional(text) : std::nullopt;
}

std::string printableName(std::string_view bytes) {
  std::string name = toUtf8(bytes);
  if (name.empty()) {
    name.assign(bytes.size(), '?');
  }
  std::replace_if(
      name.begin(), name.end(), [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, '?');
  return name;
}

}  // namespace twinbench
