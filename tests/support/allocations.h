#pragma once

#include <functional>

namespace twinbench::test {

/// How often `action` calls operator new or MuJoCo's allocator on this thread.
long countAllocations(const std::function<void()>& action);

}  // namespace twinbench::test
