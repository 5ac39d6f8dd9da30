#include "storage/recording/arrays/isolated_arrays.h"

#include <fmt/core.h>

#include <filesystem>

#include "storage/file/byte_cursor.h"
#include "storage/file/isolation.h"
#include "storage/file/temporary_folder.h"
#include "storage/file/text_encoding.h"
#include "storage/file/unpacking.h"

namespace twinbench {
namespace {

/// Reads what an ArrayWriter wrote, which may break off anywhere.
class Extract {
 public:
  explicit Extract(const std::string& path) : file_(path, std::ios::binary) {
    std::error_code error;
    left_ = std::filesystem::file_size(path, error);
    if (error) {
      left_ = 0;
    }
  }

  /// Throws DamagedData.
  Array next() {
    Array array{.content = take<std::vector<Content>>(1).front()};
    array.path = printableName(takeCounted<std::string>());
    array.size = takeCounted<std::vector<std::size_t>>();
    array.numbers = takeCounted<std::vector<double>>();
    array.counts = takeCounted<std::vector<std::int64_t>>();
    for (auto count = take<std::vector<std::uint64_t>>(1).front(); count > 0; --count) {
      array.texts.push_back(printableName(takeCounted<std::string>()));
    }
    return array;
  }

 private:
  template <class Items>
  Items take(std::uint64_t count) {
    constexpr std::size_t each = sizeof(typename Items::value_type);
    if (count > left_ / each) {
      throw DamagedData();
    }
    left_ -= count * each;
    Items items(count, {});
    file_.read(reinterpret_cast<char*>(items.data()), static_cast<std::streamsize>(count * each));
    return items;
  }

  template <class Items>
  Items takeCounted() {
    return take<Items>(take<std::vector<std::uint64_t>>(1).front());
  }

  std::ifstream file_;
  std::uint64_t left_ = 0;
};

}  // namespace

template <class Items>
void ArrayWriter::writeCounted(const Items& items) {
  const std::uint64_t count = items.size();
  file_.write(reinterpret_cast<const char*>(&count), sizeof count);
  if constexpr (std::is_same_v<typename Items::value_type, std::string>) {
    for (const std::string& text : items) {
      writeCounted(text);
    }
  } else {
    file_.write(reinterpret_cast<const char*>(items.data()),
                static_cast<std::streamsize>(count * sizeof(items[0])));
  }
}

void ArrayWriter::write(Array array) {
  if (array.content != Content::Finished && ++arrays_ > maxArrays) {
    throw InputError(fmt::format("has more than {} arrays, which is the maximum", maxArrays));
  }
  std::erase(array.size, 1);
  file_.put(static_cast<char>(array.content));
  writeCounted(array.path);
  writeCounted(array.size);
  writeCounted(array.numbers);
  writeCounted(array.counts);
  writeCounted(array.texts);
  file_.flush();
}

std::vector<Array> extractIsolated(const TemporaryFolder& folder, std::size_t unpackedBytes,
                                   const std::function<bool(ArrayWriter&)>& extract, Warnings& warnings,
                                   const ReadProgress& progress) {
  constexpr std::size_t baseSeconds = 10;  // Assumed, as is the speed.
  constexpr std::size_t minBytesPerSecond = 2'000'000;
  const IsolationLimits limits{
      .seconds = static_cast<unsigned>(baseSeconds + unpackedBytes / minBytesPerSecond),
      .bytes = 2 * maxUnpackedInAll};
  const auto work = [&] {
    ArrayWriter writer(folder.path("arrays"));
    try {
      if (extract(writer)) {
        writer.write({.content = Content::Finished});
      }
    } catch (const InputError& error) {
      writer.write({.content = Content::Finished, .texts = {error.what()}});
    }
  };
  runIsolated(work, limits, [&] {
    if (progress) {
      progress(0.5);
    }
  });
  std::vector<Array> arrays;
  Extract extracted(folder.path("arrays"));
  try {
    for (Array array = extracted.next();; array = extracted.next()) {
      if (array.content != Content::Finished) {
        arrays.push_back(std::move(array));
      } else if (array.texts.empty()) {
        return arrays;
      } else {
        throw InputError(array.texts.front());
      }
    }
  } catch (const DamagedData&) {
    warnings.push_back(Finding::warning(
        "partly-read", "",
        arrays.empty() ? "the file is cut short or damaged"
                       : "the file is damaged after " + arrays.back().path + ", so the rest is left out"));
  }
  return arrays;
}

}  // namespace twinbench
