#pragma once

// Arrays as NumPy and PyTorch lay them out in memory.

#include <bit>

#include "storage/recording/arrays/array.h"

namespace twinbench::python {

/// One of NumPy's types: a plain one, or a record of fields.
struct DataType {
  char kind = 'V';       ///< NumPy's letter, such as 'f'; and 'B' for PyTorch's bfloat16.
  std::size_t size = 0;  ///< Bytes.
  std::endian order = std::endian::little;
  std::string unit;  ///< Of a datetime64 or a timedelta64.

  std::vector<DataType> fields;
  // For a field.
  std::string name;
  std::size_t offset = 0;          ///< Bytes.
  std::vector<std::size_t> shape;  ///< If it holds an array of this type.

  /// From a text such as "<f8", "|b1" or "<M8[ns]". Throws DamagedData.
  static DataType named(std::string_view text);
};

struct StridedArray {
  std::string_view bytes;  ///< From its first element on.
  DataType type;
  std::vector<std::size_t> shape;
  std::vector<std::size_t> strides;  ///< Bytes, for each dimension.
};

/// The strides of an array with no gaps, whose last index runs fastest unless it `isFortran`.
std::vector<std::size_t> denseStrides(const std::vector<std::size_t>& shape, std::size_t itemSize,
                                      bool isFortran);

/// Copies the values: an array with no path, or for a record one with the path "/FIELD" for each field.
/// `cells` counts them. Throws DamagedData if the bytes are too few, and InputError past the limit on cells.
std::vector<Array> copyValues(const StridedArray& array, std::size_t& cells);

}  // namespace twinbench::python
