#include "storage/file/large_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <memory>

namespace twinbench {
namespace {

void adviseWholePages(void* start, std::size_t bytes, int advice) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  if (std::align(page, page, start, bytes) != nullptr) {
    madvise(start, bytes / page * page, advice);
  }
}

}  // namespace

void adviseHugePages(void* start, std::size_t bytes) {
  constexpr std::size_t minHugePageBytes = 1 << 24;  // Heuristic.
  if (bytes >= minHugePageBytes) {
    adviseWholePages(start, bytes, MADV_HUGEPAGE);
  }
}

void releasePages(std::string_view bytes) {
  adviseWholePages(const_cast<char*>(bytes.data()), bytes.size(), MADV_DONTNEED);
}

}  // namespace twinbench
