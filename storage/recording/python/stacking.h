#pragma once

#include <optional>
#include <unordered_map>

#include "storage/recording/arrays/array.h"

namespace twinbench::python {

/// Makes one array of each path that a list's elements have, with the list as its first dimension. So a list
/// of numbers, of vectors or of dicts becomes samples. What an element lacks is missing.
class Stack {
 public:
  /// Adds the arrays of the next element. Returns false if one is unlike those that had its path before.
  bool add(std::vector<Array> element);

  /// Nothing unless all `elements` have been added and are samples. A few dicts of long arrays are runs.
  std::optional<std::vector<Array>> finish(std::size_t elements);

 private:
  void padTo(Array& array, std::size_t rows);

  std::vector<Array> arrays_;  ///< Each has the `size` of one element.
  std::unordered_map<std::string, std::size_t> indices_;
  std::size_t rows_ = 0;
  std::size_t cells_ = 0;
};

}  // namespace twinbench::python
