#include "storage/recording/python/npy_file.h"

#include <nlohmann/json.hpp>

#include "storage/file/byte_cursor.h"
#include "storage/file/text_encoding.h"
#include "storage/recording/python/pickled_arrays.h"

namespace twinbench::python {
namespace {

using Json = nlohmann::json;

constexpr std::string_view npyMagic = "\x93NUMPY";
constexpr std::size_t maxHeaderBytes = 1'000'000;

/// The header is a Python literal, which differs from JSON in its quotes, tuples, last commas and capitals.
Json parseLiteral(std::string_view text) {
  std::string json;
  int depth = 0;
  for (std::size_t at = 0; at < text.size() && depth <= maxArrayNesting; ++at) {
    const char letter = text[at];
    if (letter == '\'' || letter == '"') {
      const std::size_t end = std::min(text.find(letter, at + 1), text.size());
      json += Json(printableName(text.substr(at + 1, end - at - 1)))
                  .dump(-1, ' ', false, Json::error_handler_t::replace);
      at = end;
    } else if (letter == ')' || letter == ']' || letter == '}') {
      json.erase(json.find_last_not_of(", ") + 1).push_back(letter == ')' ? ']' : letter);
      --depth;
    } else if (letter == '(' || letter == '[' || letter == '{') {
      json += letter == '(' ? '[' : letter;
      ++depth;
    } else if (letter != 'L') {  // Python 2 wrote it after a long integer.
      json += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
  }
  return Json::parse(json);
}

/// A text, or a list of fields, each of which is a name, a description and any shape.
DataType describedType(const Json& description) {
  if (description.is_string()) {
    return DataType::named(description.get<std::string>());
  }
  DataType record;
  for (const Json& entry : description) {
    DataType field = describedType(entry.at(1));
    field.name = entry.at(0).is_array() ? entry.at(0).at(1) : entry.at(0);  // With a title before it.
    field.shape = entry.size() > 2 ? entry.at(2).get<std::vector<std::size_t>>() : std::vector<std::size_t>();
    field.offset = record.size;
    record.size += elementsIn({field.size, elementsIn(field.shape)});
    record.kind = field.kind == 'O' ? 'O' : record.kind;
    if (!field.name.empty()) {  // Padding has no name.
      record.fields.push_back(std::move(field));
    }
  }
  return record;
}

}  // namespace

bool isNpy(std::string_view bytes) {
  return bytes.starts_with(npyMagic);
}

std::vector<Array> arraysInNpy(std::string_view bytes, std::size_t& cells) {
  ByteCursor cursor(bytes);
  cursor.take(npyMagic.size());
  const bool isVersion1 = cursor.take(2).front() == 1;
  const std::string_view literal =
      isVersion1 ? cursor.take(cursor.read<std::uint16_t>()) : cursor.readCounted();
  if (literal.size() > maxHeaderBytes) {
    throw InputError("has a header of more than 1 MB, which is the maximum");
  }
  StridedArray array{cursor.rest()};
  try {
    const Json header = parseLiteral(literal);
    array.type = describedType(header.at("descr"));
    array.shape = header.at("shape").get<std::vector<std::size_t>>();
    array.strides = denseStrides(array.shape, array.type.size, header.at("fortran_order").get<bool>());
  } catch (const Json::exception&) {
    throw InputError("is a NumPy file whose header is damaged");
  }
  if (array.type.kind == 'O') {
    return arraysIn(
        Pickle(cursor), [](std::string_view /*key*/) { return std::string_view(); }, std::endian::little,
        cells);
  }
  return copyValues(array, cells);
}

}  // namespace twinbench::python
