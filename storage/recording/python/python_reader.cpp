#include "storage/recording/python/python_reader.h"

#include <algorithm>
#include <map>

#include "storage/file/byte_cursor.h"
#include "storage/file/files.h"
#include "storage/file/text_encoding.h"
#include "storage/recording/arrays/array_parts.h"
#include "storage/recording/python/npy_file.h"
#include "storage/recording/python/pickled_arrays.h"

namespace twinbench {
namespace {

using python::Pickle;

/// What a file holds under no name is called "data".
Recording recordingOfFile(std::vector<Array> arrays, std::string_view format, const TableLayout& stated) {
  for (Array& array : arrays) {
    array.path = array.path.starts_with('/') ? array.path.substr(1) : "data" + array.path;
  }
  return recordingOfArrays(std::move(arrays), {Notation::Python, format}, stated, {});
}

/// Pickles of a magic number, a version, the system, the content and the storages' keys; and then each
/// storage, after the count of its elements.
std::vector<Array> arraysInOldTorchFile(ByteCursor& cursor, std::size_t& cells) {
  constexpr int leadingPickles = 3;
  for (int i = 0; i < leadingPickles; ++i) {
    static_cast<void>(Pickle(cursor));
  }
  const Pickle content(cursor);
  std::map<std::string_view, std::size_t> itemSizes;
  for (std::uint32_t i = 0; i < content.size(); ++i) {
    if (content[i].kind == Pickle::Kind::External) {
      itemSizes[content.item(content[content[i].arguments], 2).text] =
          python::storageType(content, content[i]).size;
    }
  }
  const Pickle keys(cursor);
  std::map<std::string_view, std::string_view> storages;
  for (const std::uint32_t key : keys.root().items) {
    storages[keys[key].text] =
        cursor.take(elementsIn({cursor.read<std::uint64_t>(), itemSizes[keys[key].text]}));
  }
  return python::arraysIn(
      content, [&](std::string_view key) { return storages[key]; }, std::endian::little, cells);
}

const ZipArchive::Entry* tensorIndexOf(const ZipArchive& archive) {
  const auto found = std::ranges::find_if(
      archive.entries(), [](const ZipArchive::Entry& entry) { return entry.name.ends_with("/data.pkl"); });
  return found != archive.entries().end() && archive.find(besideFile(found->name, "version")) != nullptr
             ? &*found
             : nullptr;
}

}  // namespace

bool isPythonFile(std::string_view bytes) {
  return python::isNpy(bytes) || python::isPickle(bytes);
}

Recording readPythonFile(std::string_view bytes, const TableLayout& stated) {
  constexpr std::string_view torchMagic = "\x8A\x0A\x6C\xFC\x9C\x46\xF9\x20\x6A\xA8\x50\x19";
  constexpr std::size_t maxMagicEnd = 32;
  std::size_t cells = 0;
  if (python::isNpy(bytes)) {
    return recordingOfFile(python::arraysInNpy(bytes, cells), "a NumPy file", stated);
  }
  ByteCursor cursor(bytes);
  if (bytes.substr(0, maxMagicEnd).find(torchMagic) != std::string_view::npos) {
    return recordingOfFile(arraysInOldTorchFile(cursor, cells), "a PyTorch file", stated);
  }
  const auto noStorage = [](std::string_view /*key*/) { return std::string_view(); };
  const Pickle pickle(cursor);
  if (python::isPickle(cursor.rest())) {
    throw InputError("holds several pickles, one after the other. Save them as one list");
  }
  return recordingOfFile(python::arraysIn(pickle, noStorage, std::endian::little, cells), "a pickle", stated);
}

bool holdsTensors(const ZipArchive& archive) {
  return tensorIndexOf(archive) != nullptr;
}

Recording readTensors(const ZipArchive& archive, const TableLayout& stated) {
  const ZipArchive::Entry& index = *tensorIndexOf(archive);
  std::map<std::string, const ZipArchive::Entry*> entries;  // A list of tensors has thousands.
  for (const ZipArchive::Entry& entry : archive.entries()) {
    entries[entry.name] = &entry;
  }
  std::map<std::string, std::string> contents;
  const auto contentOf = [&](const std::string& name) -> std::string_view {
    const auto [content, isNew] = contents.try_emplace(name);
    if (const auto entry = entries.find(besideFile(index.name, name)); isNew && entry != entries.end()) {
      content->second = archive.read(*entry->second);
    }
    return content->second;
  };
  ByteCursor cursor(contentOf("data.pkl"));
  std::size_t cells = 0;
  return recordingOfFile(
      python::arraysIn(
          Pickle(cursor), [&](std::string_view key) { return contentOf("data/" + std::string(key)); },
          contentOf("byteorder") == "big" ? std::endian::big : std::endian::little, cells),
      "a PyTorch file", stated);
}

Recording readNpyFiles(const ZipArchive& archive, const std::vector<ZipArchive::Entry>& files,
                       const TableLayout& stated, const ReadProgress& progress) {
  std::vector<Array> arrays;
  std::size_t cells = 0;
  ProgressMeter meter(progress, files.size());
  for (const ZipArchive::Entry& file : files) {
    meter.reach(&file - files.data());
    const std::string name = printableName(file.name.substr(0, file.name.rfind('.')));
    try {
      for (Array& array : python::arraysInNpy(archive.read(file), cells)) {
        array.path.insert(0, name);
        arrays.push_back(std::move(array));
      }
    } catch (const DamagedData& damage) {
      arrays.push_back(Array::unread(name, damage.what()));
    }
  }
  return recordingOfArrays(std::move(arrays), {Notation::Python, "a set of NumPy arrays"}, stated, {});
}

}  // namespace twinbench
