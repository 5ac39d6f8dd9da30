#include "tests/support/allocations.h"

#include <mujoco/mujoco.h>

#include <cstdlib>
#include <new>

namespace {

thread_local long allocations = 0;

}  // namespace

void* operator new(std::size_t size) {
  ++allocations;
  if (void* block = std::malloc(size)) {
    return block;
  }
  throw std::bad_alloc();
}

void operator delete(void* block) noexcept {
  std::free(block);
}

void operator delete(void* block, std::size_t /*size*/) noexcept {
  std::free(block);
}

namespace twinbench::test {

long countAllocations(const std::function<void()>& action) {
  const long before = allocations;
  mju_user_malloc = [](std::size_t size) {
    ++allocations;
    return std::aligned_alloc(64, (size / 64 + 1) * 64);
  };
  action();
  mju_user_malloc = nullptr;
  return allocations - before;
}

}  // namespace twinbench::test
