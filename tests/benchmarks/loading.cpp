#include "tests/benchmarks/loading.h"

#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <fstream>

#include "app/workflow/loading.h"
#include "storage/file/files.h"
#include "storage/file/temporary_folder.h"
#include "storage/recording/summary.h"

namespace twinbench::bench {
namespace {

constexpr int rounds = 3;
constexpr int columns = 8;

struct Table {
  const char* name;
  int rows;
  int decimals;
  bool european;  ///< Semicolons, decimal commas and Windows line ends.
  bool kept;      ///< With its bytes and their hash, as an experiment needs; otherwise as `inspect` reads it.
};

void writeTable(const std::string& path, const Table& table) {
  writeFile(path, [&](const WriteText& write) {
    for (int row = -1; row < table.rows; ++row) {
      std::string line = row < 0 ? "time" : fmt::format("{:.4f}", row * 1e-4);
      for (int column = 1; column < columns; ++column) {
        line += row < 0 ? fmt::format(",q{}", column)
                        : fmt::format(",{:.{}f}", std::sin(row * 1e-3 * column), table.decimals);
      }
      if (table.european) {
        std::replace(line.begin(), line.end(), ',', ';');
        std::replace(line.begin(), line.end(), '.', ',');
      }
      write(line + (table.european ? "\r\n" : "\n"));
    }
  });
}

/// The least that any reader does: get the bytes, and convert each run of digits.
void readBare(const std::string& path) {
  const std::string text = readFile(path, std::string::npos);
  double sum = 0.0;
  for (const char *at = text.data(), *end = at + text.size(); at < end; ++at) {
    double value = 0.0;
    at = std::from_chars(at, end, value).ptr;
    sum += value;
  }
  if (!std::isfinite(sum)) {
    throw WorkError("the table is not what was written");
  }
}

double statusBytes(const std::string& key) {
  std::ifstream status("/proc/self/status");
  double kibibytes = 0.0;
  for (std::string word; status >> word && word != key;) {
  }
  status >> kibibytes;
  return 1024 * kibibytes;
}

struct Cost {
  double seconds;
  double bytes;  ///< The peak of resident memory, above what it was before.
};

template <class Work>
Cost costOf(const Work& work) {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;  // Resets the peak.
  const double before = statusBytes("VmRSS:");
  const auto began = std::chrono::steady_clock::now();
  work();
  return {std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count(),
          statusBytes("VmHWM:") - before};
}

void measure(const Table& table) {
  const TemporaryFolder folder;
  const std::string path = folder.path("table.csv");
  writeTable(path, table);
  std::vector<std::pair<Cost, double>> costs;
  for (int round = 0; round < rounds; ++round) {
    const double bare = costOf([&] { readBare(path); }).seconds;
    costs.emplace_back(costOf([&] {
                         table.kept ? summarise(loadRecording(path)->recording, {})
                                    : summarise(loadSamples(path), {});
                       }),
                       bare);
  }
  std::sort(costs.begin(), costs.end(),
            [](const auto& a, const auto& b) { return a.first.seconds < b.first.seconds; });
  const auto& [cost, bare] = costs[rounds / 2];
  const double megabytes = static_cast<double>(std::filesystem::file_size(path)) / 1e6;
  fmt::print("| {} | {} | {:.0f} | {:.2f} | {:.0f} | {:.2f}× | {:.2f}× |\n", table.name, table.rows,
             megabytes, cost.seconds, megabytes / cost.seconds, bare / cost.seconds,
             cost.bytes / (8.0 * columns * table.rows));
}

}  // namespace

void measureLoading() {
  fmt::print(
      "\n| Loading | Rows | MB | Seconds | MB/s | Speed of bare | Memory of the numbers "
      "|\n|---|---|---|---|---|---|---|\n");
  for (const Table& table : {Table{"kept, 6 decimals", 500'000, 6, false, true},
                             {"kept, 6 decimals", 5'000'000, 6, false, true},
                             {"kept, decimal commas", 5'000'000, 6, true, true},
                             {"kept, 16 decimals", 5'000'000, 16, false, true},
                             {"inspected, 16 decimals", 5'000'000, 16, false, false}}) {
    measure(table);
  }
}

}  // namespace twinbench::bench
