// libFuzzer's entry points. TWINBENCH_FUZZ names the target, and its seeds are written to the current folder.
// With no target named, it lists them.
#include <fmt/core.h>

#include <cstdint>
#include <cstdlib>

#include "core/base/error.h"
#include "storage/file/files.h"
#include "tests/fuzz/targets.h"

namespace {

const twinbench::test::FuzzTarget* chosen = nullptr;

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  const char* name = std::getenv("TWINBENCH_FUZZ");
  for (const twinbench::test::FuzzTarget& target : twinbench::test::fuzzTargets()) {
    if (name == nullptr) {
      fmt::print("{}\n", target.name);
    } else if (target.name == name) {
      chosen = &target;
    }
  }
  if (chosen == nullptr) {
    if (name != nullptr) {
      fmt::print(stderr, "There is no target {}.\n", name);
    }
    std::exit(name == nullptr ? 0 : 2);
  }
  for (std::size_t i = 0; i < chosen->seeds.size(); ++i) {
    twinbench::writeFile(fmt::format("seed-{}", i),
                         [&](const twinbench::WriteText& write) { write(chosen->seeds[i]); });
  }
  return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    chosen->read({reinterpret_cast<const char*>(data), size});
  } catch (const twinbench::InputError&) {
    return 0;  // A refusal is a right answer.
  }
  return 0;
}
