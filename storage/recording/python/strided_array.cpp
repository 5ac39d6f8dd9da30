#include "storage/recording/python/strided_array.h"

#include <Eigen/Core>
#include <charconv>
#include <cmath>
#include <utility>

#include "storage/file/byte_cursor.h"
#include "storage/file/text_encoding.h"
#include "storage/recording/channel_builder.h"

namespace twinbench::python {
namespace {

constexpr std::size_t maxDimensions = 32;

/// Calls `take` with a cursor on each element, the last index running fastest.
template <class Take>
void forEachElement(const StridedArray& array, const Take& take) {
  std::vector<std::size_t> index(array.shape.size());
  std::size_t at = 0;
  for (std::size_t left = elementsIn(array.shape); left > 0; --left) {
    take(ByteCursor(array.bytes.substr(at, array.type.size), array.type.order));
    for (std::size_t axis = index.size(); axis-- > 0;) {
      at += array.strides[axis];
      if (++index[axis] < array.shape[axis]) {
        break;
      }
      at -= array.shape[axis] * array.strides[axis];
      index[axis] = 0;
    }
  }
}

void checkBounds(const StridedArray& array) {
  std::size_t end = array.type.size;
  for (std::size_t axis = 0; axis < array.shape.size(); ++axis) {
    if (array.shape[axis] > 1 && array.strides[axis] > array.bytes.size()) {
      throw DamagedData();
    }
    end += (array.shape[axis] - 1) * array.strides[axis];
  }
  if (end > array.bytes.size()) {
    throw DamagedData();
  }
}

/// Returns false unless the array has this kind, and the size of `Number`.
template <class Number, class Stored = Number>
bool copyNumbers(const StridedArray& from, char kind, Array& to) {
  if (from.type.kind != kind || from.type.size != sizeof(Number)) {
    return false;
  }
  to.numbers.reserve(elementsIn(from.shape));
  forEachElement(from, [&](ByteCursor cursor) {
    to.numbers.push_back(static_cast<double>(Eigen::numext::bit_cast<Number>(cursor.read<Stored>())));
  });
  return true;
}

bool copyCounts(const StridedArray& from, Array& to) {
  if (std::string_view("iuMm").find(from.type.kind) == std::string_view::npos ||
      from.type.size != sizeof(std::int64_t)) {
    return false;
  }
  forEachElement(from, [&](ByteCursor cursor) { to.counts.push_back(cursor.read<std::int64_t>()); });
  // The lowest count is NumPy's "not a time".
  const auto isBeyond = [&](std::int64_t count) {
    return from.type.kind == 'u' ? count < 0 : count == INT64_MIN;
  };
  if (std::ranges::none_of(to.counts, isBeyond)) {
    to.content = Content::Counts;
    return true;
  }
  for (const std::int64_t count : std::exchange(to.counts, {})) {
    const double value = isBeyond(count) ? std::nan("") : static_cast<double>(count);
    to.numbers.push_back(from.type.kind == 'u' ? static_cast<double>(static_cast<std::uint64_t>(count))
                                               : value);
  }
  return true;
}

bool copyTexts(const StridedArray& from, Array& to) {
  constexpr std::size_t maxTextBytes = 1024;
  if (from.type.kind != 'S' && from.type.kind != 'U') {
    return false;
  }
  to.content = Content::Texts;
  const std::string mark = from.type.order == std::endian::little ? std::string("\xFF\xFE\0\0", 4)
                                                                  : std::string("\0\0\xFE\xFF", 4);
  forEachElement(from, [&](ByteCursor cursor) {
    const std::string_view text = cursor.takeUpTo(maxTextBytes);
    to.texts.push_back(printableName(from.type.kind == 'U' ? decodeText(mark + std::string(text))
                                                           : text.substr(0, text.find('\0'))));
  });
  return true;
}

Array copyPlain(const StridedArray& from, std::size_t& cells) {
  Array to{.size = from.shape};
  std::erase(to.size, 1);
  if (isImage(to.size)) {
    return Array::unread("", std::string(imageReason));
  }
  // A text takes the memory of several numbers.
  checkCells(cells += elementsIn(from.shape) *
                      (from.type.kind == 'S' || from.type.kind == 'U' ? 4 + from.type.size / 8 : 1));
  checkBounds(from);
  const bool isRead = copyNumbers<double>(from, 'f', to) || copyNumbers<float>(from, 'f', to) ||
                      copyNumbers<Eigen::half, std::uint16_t>(from, 'f', to) ||
                      copyNumbers<Eigen::bfloat16, std::uint16_t>(from, 'B', to) || copyCounts(from, to) ||
                      copyNumbers<std::int32_t>(from, 'i', to) || copyNumbers<std::uint32_t>(from, 'u', to) ||
                      copyNumbers<std::int16_t>(from, 'i', to) || copyNumbers<std::uint16_t>(from, 'u', to) ||
                      copyNumbers<std::int8_t>(from, 'i', to) || copyNumbers<std::uint8_t>(from, 'u', to) ||
                      copyNumbers<std::uint8_t>(from, 'b', to) || copyTexts(from, to);
  return isRead ? std::move(to) : Array::unread("", "is complex, or of another type than numbers and texts");
}

}  // namespace

DataType DataType::named(std::string_view text) {
  DataType type{.order = text.starts_with('>') ? std::endian::big : std::endian::little};
  text.remove_prefix(text.find_first_of("<>|=") == 0 ? 1 : 0);
  if (text.empty()) {
    throw DamagedData();
  }
  type.kind = text.front();
  std::uint32_t size = 0;
  const std::string_view rest(std::from_chars(text.begin() + 1, text.end(), size).ptr, text.end());
  type.size = type.kind == 'U' ? sizeof(char32_t) * size : size;
  type.unit = rest.size() > 2 ? printableName(rest.substr(1, rest.size() - 2)) : "";
  return type;
}

std::vector<std::size_t> denseStrides(const std::vector<std::size_t>& shape, std::size_t itemSize,
                                      bool isFortran) {
  std::vector<std::size_t> strides(shape.size());
  for (std::size_t i = 0, stride = itemSize; i < shape.size(); ++i) {
    const std::size_t axis = isFortran ? i : shape.size() - 1 - i;
    strides[axis] = stride;
    stride = elementsIn({stride, shape[axis]});
  }
  return strides;
}

std::vector<Array> copyValues(const StridedArray& array, std::size_t& cells) {
  if (array.shape.size() > maxDimensions || array.shape.size() != array.strides.size()) {
    throw DamagedData();
  }
  std::vector<Array> arrays;
  if (elementsIn(array.shape) == 0) {
    return arrays;
  }
  if (array.type.fields.empty()) {
    arrays.push_back(copyPlain(array, cells));
  }
  if (!array.type.unit.empty()) {
    arrays.push_back({.content = Content::Texts, .path = "/units", .texts = {array.type.unit}});
  }
  for (const DataType& field : array.type.fields) {
    StridedArray part{array.bytes.substr(std::min(field.offset, array.bytes.size())), field, array.shape,
                      array.strides};
    const std::vector<std::size_t> strides = denseStrides(field.shape, field.size, false);
    part.shape.insert(part.shape.end(), field.shape.begin(), field.shape.end());
    part.strides.insert(part.strides.end(), strides.begin(), strides.end());
    for (Array& each : copyValues(part, cells)) {
      each.path.insert(0, '/' + printableName(field.name));
      arrays.push_back(std::move(each));
    }
  }
  return arrays;
}

}  // namespace twinbench::python
