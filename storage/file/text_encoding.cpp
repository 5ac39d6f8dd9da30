#include "storage/file/text_encoding.h"

#include <wx/convauto.h>
#include <wx/string.h>

#include <algorithm>
#include <vector>

#include "core/base/error.h"

namespace twinbench {
namespace {

using namespace std::string_view_literals;

/// By its byte-order mark; with none, as UTF-8 if it is valid as that, and else as Windows-1252. Empty if it
/// is none of those.
std::string toUtf8(std::string_view bytes) {
  return wxString(bytes.data(), wxConvAuto(wxFONTENCODING_CP1252), bytes.size()).utf8_string();
}

bool isAscii(std::string_view bytes) {
  unsigned char bits = 0;
  for (const char byte : bytes) {
    bits |= static_cast<unsigned char>(byte);
  }
  return bits < 0x80;
}

/// The library is slow, and takes four bytes for each character. So a large text goes to it in pieces of
/// whole lines, and a piece that is plain ASCII need not go at all. A text with zeros in it is wide, and
/// stays in one piece.
std::vector<std::string_view> piecesOf(std::string_view bytes) {
  constexpr std::size_t pieceBytes = 1 << 16;
  const std::size_t minBytes = bytes.find('\0') == std::string_view::npos ? pieceBytes : bytes.size();
  std::vector<std::string_view> pieces;
  for (; !bytes.empty(); bytes.remove_prefix(pieces.back().size())) {
    pieces.push_back(bytes.substr(0, std::min(bytes.find('\n', minBytes), bytes.size())));
  }
  return pieces;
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
  std::string text;
  text.reserve(bytes.size());
  bool isUndecodable = false;
  for (const std::string_view piece : piecesOf(bytes)) {
    const std::string decoded = isAscii(piece) ? std::string(piece) : toUtf8(piece);
    isUndecodable = isUndecodable || (decoded.empty() && !withoutMarks(piece).empty());
    text += decoded;
  }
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
  const auto needsNoChange = [](std::string_view piece) { return isAscii(piece) || toUtf8(piece) == piece; };
  return std::ranges::all_of(piecesOf(text), needsNoChange) ? std::optional(text) : std::nullopt;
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
