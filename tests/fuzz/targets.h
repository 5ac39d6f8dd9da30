#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace twinbench::test {

/// One of our parsers, for libFuzzer and for the seeded mutations that the tests try.
struct FuzzTarget {
  std::string name;
  /// Any input may give an InputError. Any other exception is a bug, a result that is not well formed
  /// included.
  void (*read)(std::string_view bytes);
  std::vector<std::string> seeds;  ///< Inputs that it accepts.
};

const std::vector<FuzzTarget>& fuzzTargets();

}  // namespace twinbench::test
