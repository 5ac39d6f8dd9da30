#include "storage/robot/conversion.h"

#include <fmt/core.h>

#include <chrono>

#include "core/base/text.h"
#include "core/robot/urdf.h"
#include "storage/file/files.h"
#include "storage/file/isolation.h"
#include "storage/file/temporary_folder.h"
#include "storage/file/text_encoding.h"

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

/// Returns the program's exit status, and leaves its output in the files "out" and "errors". Throws WorkError
/// if it does not start.
std::optional<int> runConverter(const std::vector<std::string>& words, const TemporaryFolder& folder) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(maxConversionSeconds);
  return waitFor(spawnProgram(words, folder.path("out"), folder.path("errors")), [&] {
    if (std::chrono::steady_clock::now() > deadline) {
      throw InputError(
          fmt::format("takes more than {} s to convert, which is the maximum", maxConversionSeconds));
    }
  });
}

std::optional<std::string> expandXacro(const std::string& path) {
  const TemporaryFolder folder;
  try {
    if (runConverter({"xacro", absolutePath(path)}, folder) != 0) {
      throw InputError("xacro cannot expand it: " + complaintIn(folder.path("errors")));
    }
  } catch (const WorkError&) {
    return std::nullopt;
  }
  return decodeText(readFile(folder.path("out"), maxConvertedBytes));
}

std::string convertSdf(const std::string& path, const std::string& text,
                       const std::vector<std::string>& packagePaths) {
  const TemporaryFolder folder;
  folder.append("text", text);
  std::vector<std::string> words{installedPath("lib/twinbench/twinbench-sdf"), path, folder.path("text"),
                                 folder.path("fault")};
  words.insert(words.end(), packagePaths.begin(), packagePaths.end());
  if (runConverter(words, folder) != 0) {
    const std::string fault = complaintIn(folder.path("fault"));
    throw InputError(fault.empty() ? "is an SDF file that sdformat fails on, as when it includes itself"
                                   : fault);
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
