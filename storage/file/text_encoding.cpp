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
std::string toUtf8(std::string_view bytes, const wxConvAuto& decoder = wxConvAuto(wxFONTENCODING_CP1252)) {
  return wxString(bytes.data(), decoder, bytes.size()).utf8_string();
}

bool isAscii(std::string_view bytes) {
  unsigned char bits = 0;
  for (const char byte : bytes) {
    bits |= static_cast<unsigned char>(byte);
  }
  return bits < 0x80;
}

/// The library is slow, and takes four bytes for each character. So a large text goes to it in pieces of
/// whole lines, of at least `minBytes`, and a piece that is plain ASCII need not go at all.
std::vector<std::string_view> piecesOf(std::string_view bytes, std::size_t minBytes = 1 << 16) {
  std::vector<std::string_view> pieces;
  for (; !bytes.empty(); bytes.remove_prefix(pieces.back().size())) {
    pieces.push_back(bytes.substr(0, std::min(bytes.find('\n', minBytes), bytes.size())));
  }
  return pieces;
}

bool isUtf8(std::string_view piece) {
  return piece.find('\0') == std::string_view::npos &&
         (isAscii(piece) || wxConvUTF8.ToWChar(nullptr, 0, piece.data(), piece.size()) != wxCONV_FAILED);
}

/// Adds each line as the library decodes it alone, so that a stray byte changes no other. In a line that is
/// no text, every byte beyond ASCII's letters becomes "?". Returns the size of those lines, in bytes.
std::size_t appendLines(std::string_view piece, std::string& text) {
  std::size_t damaged = 0;
  const wxConvAuto decoder(wxFONTENCODING_CP1252);  // It is slow to set up, and keeps to its first choice.
  for (const std::string_view line : piecesOf(piece, 1)) {
    std::string decoded = isUtf8(line) ? std::string(line) : toUtf8(line, decoder);
    if (decoded.empty() || decoded.find('\0') != std::string::npos) {
      decoded = line;
      std::ranges::replace_if(
          decoded, [](unsigned char byte) { return byte == 0 || byte >= 0x80; }, '?');
      damaged += line.size();
    }
    text += decoded;
  }
  return damaged;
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
  const auto withoutPadding = [](std::string_view whole) {
    return whole.substr(0, whole.find_last_not_of("\0\x1A"sv) + 1);  // Zeros from a power cut; DOS's Ctrl-Z.
  };
  bool isText = true;
  if (const wxBOM mark = wxConvAuto::DetectBOM(bytes.data(), bytes.size());
      mark >= wxBOM_UTF32BE && mark <= wxBOM_UTF16LE) {
    text = toUtf8(bytes);
    text.resize(withoutPadding(text).size());
    isText = (!text.empty() || bytes.size() <= sizeof(char32_t)) && text.find('\0') == std::string::npos;
  } else {
    bytes = withoutMarks(withoutPadding(bytes));
    text.reserve(bytes.size());
    std::size_t damaged = 0;
    for (const std::string_view piece : piecesOf(bytes)) {
      if (isUtf8(piece)) {
        text += piece;
      } else if (damaged += appendLines(piece, text); 2 * damaged > bytes.size()) {
        isText = false;
        break;
      }
    }
  }
  if (!isText) {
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
  return std::ranges::all_of(piecesOf(text), isUtf8) ? std::optional(text) : std::nullopt;
}

std::string printableName(std::string_view bytes) {
  std::string name = isAscii(bytes) ? std::string(bytes) : toUtf8(bytes);
  if (name.empty()) {
    name.assign(bytes.size(), '?');
  }
  std::replace_if(
      name.begin(), name.end(), [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, '?');
  return name;
}

}  // namespace twinbench
