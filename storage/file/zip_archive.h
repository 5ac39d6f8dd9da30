#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct zip;

namespace twinbench {

bool isZip(std::string_view bytes);

/// Reads a zip archive in memory. Each function throws InputError.
class ZipArchive {
 public:
  struct Entry {
    std::string name;
    std::uint64_t size = 0;  ///< Unpacked.
    std::uint64_t index = 0;
  };

  /// `bytes` must outlive this.
  explicit ZipArchive(std::string_view bytes);

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  /// In any letter case. Null if there is none.
  [[nodiscard]] const Entry* find(std::string_view name) const;

  /// Hands over the content piece by piece. Its checksum is known only at the end.
  void stream(const Entry& entry, const std::function<void(std::string_view)>& take) const;
  [[nodiscard]] std::string read(const Entry& entry) const;

 private:
  std::unique_ptr<zip, void (*)(zip*)> archive_;
  std::vector<Entry> entries_;
};

/// An uncompressed archive of these contents by their names. It has no dates, so equal files give equal
/// bytes.
std::string zipOf(const std::map<std::string, std::string>& files);
/// As `zipOf`, but deflated.
std::string packedZipOf(const std::map<std::string, std::string>& files);

}  // namespace twinbench
