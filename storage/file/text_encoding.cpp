#include "storage/file/text_encoding.h"

#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <optional>

#include "core/base/error.h"

namespace twinbench {
namespace {

using namespace std::string_view_literals;

/// Empty if the bytes are not valid in `encoding`. A character that the end of the file cuts off is dropped.
std::optional<std::string> convert(std::string_view bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw WorkError(std::string("this system cannot convert text from ") + encoding);
  }
  std::string text;
  std::string buffer(1 << 16, '\0');
  char* input = const_cast<char*>(bytes.data());  // iconv does not write through it.
  std::size_t inputLeft = bytes.size();
  int fault = 0;
  do {
    char* output = buffer.data();
    std::size_t outputLeft = buffer.size();
    const bool stopped =
        iconv(converter, &input, &inputLeft, &output, &outputLeft) == static_cast<std::size_t>(-1);
    fault = stopped ? errno : 0;
    text.append(buffer.data(), output);
  } while (fault == E2BIG);
  iconv_close(converter);
  return fault == EILSEQ ? std::nullopt : std::optional(std::move(text));
}

/// Known from its mark, or from the zero half of an ASCII character. Null for a byte-wide encoding.
const char* wideEncodingOf(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv)) {
    return "UTF-32";
  }
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    return "UTF-16";
  }
  if (bytes.size() < 4 || (bytes[0] == 0) == (bytes[1] == 0) || (bytes[2] == 0) == (bytes[3] == 0)) {
    return nullptr;
  }
  return bytes[0] == 0 ? "UTF-16BE" : "UTF-16LE";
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

std::optional<std::string> toUtf8(std::string_view bytes) {
  if (const char* encoding = wideEncodingOf(bytes)) {
    return convert(bytes, encoding);
  }
  if (std::all_of(bytes.begin(), bytes.end(),
                  [](char byte) { return static_cast<unsigned char>(byte) < 0x80; })) {
    return std::string(bytes);
  }
  auto text = convert(bytes, "UTF-8");
  return text ? text : convert(bytes, "WINDOWS-1252");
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
  std::optional<std::string> text = toUtf8(bytes);
  if (text) {
    // Loggers that lose power leave zeros at the end, and DOS programs a Ctrl-Z.
    text->erase(text->find_last_not_of("\0\x1A"sv) + 1);
  }
  if (!text || text->find('\0') != std::string::npos) {
    throw InputError("is not a text file");
  }
  while (text->starts_with("\uFEFF")) {
    text->erase(0, 3);
  }
  unifyLineEnds(*text);
  return std::move(*text);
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
  if (const std::string_view head = bytes.substr(0, lengthBeforeAscii(bytes));
      convert(head, "UTF-8") != head) {
    return std::nullopt;
  }
  while (bytes.starts_with("\uFEFF")) {
    bytes.remove_prefix(3);
  }
  return bytes;
}

std::string printableName(std::string_view bytes) {
  std::string name(bytes);
  std::replace_if(
      name.begin(), name.end(), [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, '?');
  // iconv lets through what lies beyond Unicode's last plane.
  const bool beyond = std::any_of(name.begin(), name.end(), [](unsigned char byte) { return byte >= 0xF4; });
  if (beyond || convert(name, "UTF-8") != name) {
    return *convert(name, "ISO-8859-1");  // It has a letter for every byte.
  }
  return name;
}

}  // namespace twinbench
