#include "storage/robot/conversion.h"

#include <fmt/core.h>

#include <chrono>
#include <cstdlib>

#include "core/base/text.h"
#include "core/robot/urdf.h"
#include "storage/file/files.h"
#include "storage/file/isolation.h"
#include "storage/file/temporary_folder.h"
#include "storage/file/text_encoding.h"
#include "storage/robot/sdf_to_urdf.h"

namespace twinbench {
namespace {

constexpr unsigned maxConversionSeconds = 60;
constexpr std::size_t maxConvertedBytes = 100'000'000;

std::string complaintIn(const std::string& path) {
  constexpr std::size_t maxBytes = 600;
  std::string text = fileExists(path) ? readFile(path, maxConvertedBytes) : "";
  std::ranges::replace(text, '\n', ' ');
  return printableName(trim(text).substr(0, maxBytes));
}

std::optional<std::string> expandXacro(const std::string& path) {
  const TemporaryFolder folder;
  int child = 0;
  try {
    child = spawnProgram({"xacro", absolutePath(path)}, folder.path("out"), folder.path("errors"));
  } catch (const WorkError&) {
    return std::nullopt;
  }
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(maxConversionSeconds);
  const std::optional<int> status = waitFor(child, [&] {
    if (std::chrono::steady_clock::now() > deadline) {
      throw InputError(
          fmt::format("xacro has not expanded it in {} s, which is the maximum", maxConversionSeconds));
    }
  });
  if (status != 0) {
    throw InputError("xacro cannot expand it: " + complaintIn(folder.path("errors")));
  }
  return decodeText(readFile(folder.path("out"), maxConvertedBytes));
}

/// In a process of its own, since sdformat prints, keeps a log in the user's home, and follows includes for
/// ever.
std::string convertSdf(const std::string& path, const std::string& text,
                       const std::vector<std::string>& packagePaths) {
  constexpr std::size_t maxMemory = 2'000'000'000;
  const TemporaryFolder folder;
  const auto work = [&] {
    setenv("HOME", folder.path("").c_str(),
           1);  // NOLINT(concurrency-mt-unsafe): this process has one thread.
    try {
      folder.append("out", sdfToUrdf(path, text, packagePaths));
    } catch (const std::runtime_error& error) {
      folder.append("errors", error.what());
    }
  };
  if (!runIsolated(work, {maxConversionSeconds, maxMemory}, {})) {
    throw InputError("is an SDF file that sdformat fails on, as when it includes itself");
  }
  if (fileExists(folder.path("errors"))) {
    throw InputError(complaintIn(folder.path("errors")));
  }
  return readFile(folder.path("out"), maxConvertedBytes);
}

}  // namespace

std::optional<std::string> convertedRobot(const std::string& path, std::string_view bytes,
                                          const std::vector<std::string>& packagePaths) {
  const std::string text = decodeText(bytes);
  std::optional<std::string> expanded = holdsMacros(text) ? expandXacro(path) : std::nullopt;
  const std::string& plain = expanded ? *expanded : text;
  return rootElementOf(plain) == "sdf" && !holdsMacros(plain) ? convertSdf(path, plain, packagePaths)
                                                              : expanded;
}

}  // namespace twinbench
