#include "storage/recording/hdf5/hdf5_reader.h"

#include <fmt/core.h>
#include <hdf5.h>

#include <algorithm>
#include <set>

#include "storage/file/isolation.h"
#include "storage/file/temporary_folder.h"
#include "storage/recording/arrays/array_parts.h"
#include "storage/recording/arrays/isolated_arrays.h"
#include "storage/recording/channel_builder.h"

namespace twinbench {
namespace {

// This runs in a process of its own, which closes what is left open.

/// Reads all of a dataset or an attribute into a buffer, as a type in memory.
using ReadAs = std::function<herr_t(hid_t type, void* buffer)>;

/// Releases an identifier of any kind.
class Identifier {
 public:
  explicit Identifier(hid_t id) : id_(id) {}
  Identifier(const Identifier&) = delete;
  Identifier& operator=(const Identifier&) = delete;
  ~Identifier() { H5Idec_ref(id_); }

  [[nodiscard]] hid_t get() const { return id_; }

 private:
  hid_t id_;
};

std::string below(const std::string& path, const std::string& name) {
  return path.empty() ? name : path + '/' + name;
}

std::vector<std::size_t> dimensionsOfSpace(const Identifier& space) {
  std::vector<hsize_t> lengths(std::max(H5Sget_simple_extent_ndims(space.get()), 0));
  H5Sget_simple_extent_dims(space.get(), lengths.data(), nullptr);
  return H5Sget_simple_extent_type(space.get()) == H5S_NULL
             ? std::vector<std::size_t>{0}
             : std::vector<std::size_t>(lengths.begin(), lengths.end());
}

bool readTexts(hid_t type, const ReadAs& read, std::size_t count, std::vector<std::string>& texts) {
  constexpr std::size_t maxTextBytes = 256;
  const Identifier inMemory(H5Tcopy(type));
  if (H5Tis_variable_str(type) > 0) {
    std::vector<const char*> pointers(count);
    const bool isRead = read(inMemory.get(), static_cast<void*>(pointers.data())) >= 0;
    for (const char* text : pointers) {
      texts.emplace_back(std::string_view(text != nullptr ? text : "").substr(0, maxTextBytes));
    }
    return isRead;
  }
  const std::size_t each = std::min(H5Tget_size(type), maxTextBytes) + 1;
  H5Tset_size(inMemory.get(), each);
  H5Tset_strpad(inMemory.get(), H5T_STR_NULLTERM);
  std::string buffer(count * each, '\0');
  const bool isRead = read(inMemory.get(), buffer.data()) >= 0;
  for (std::size_t i = 0; i < count; ++i) {
    texts.emplace_back(buffer.c_str() + i * each);
  }
  return isRead;
}

class Walker {
 public:
  explicit Walker(ArrayWriter& writer) : writer_(writer) {}

  /// Follows hard links alone, and each group once. Returns false if a group is damaged.
  bool addGroup(hid_t group, const std::string& path, int depth) {
    if (depth > maxArrayNesting) {
      throw InputError(fmt::format("nests deeper than {} levels, which is the maximum", maxArrayNesting));
    }
    addAttributes(group, path);
    std::vector<std::string> names;
    const auto collect = [](hid_t /*group*/, const char* name, const H5L_info_t* link, void* list) -> herr_t {
      if (link->type == H5L_TYPE_HARD) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(name);
      }
      return 0;
    };
    bool isWhole = H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect, &names) >= 0;
    for (const std::string& name : names) {
      const Identifier object(H5Oopen(group, name.c_str(), H5P_DEFAULT));
      H5G_stat_t status{};
      if (object.get() < 0 || H5Gget_objinfo(object.get(), ".", false, &status) < 0) {
        isWhole = false;
      } else if (status.type == H5G_DATASET) {
        addDataset(object.get(), below(path, name));
      } else if (status.type == H5G_GROUP && seen_.emplace(status.objno[0], status.objno[1]).second) {
        isWhole = addGroup(object.get(), below(path, name), depth + 1) && isWhole;
      }
    }
    return isWhole;
  }

 private:
  void addDataset(hid_t dataset, const std::string& path) {
    addValues({.path = path, .size = dimensionsOfSpace(Identifier(H5Dget_space(dataset)))},
              Identifier(H5Dget_type(dataset)).get(), [&](hid_t type, void* buffer) {
                return H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, buffer);
              });
    addAttributes(dataset, path);
  }

  void addAttributes(hid_t object, const std::string& path) {
    std::vector<std::string> names;
    const auto collect = [](hid_t /*object*/, const char* name, const H5A_info_t* /*info*/,
                            void* list) -> herr_t {
      static_cast<std::vector<std::string>*>(list)->emplace_back(name);
      return 0;
    };
    H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect, &names);
    for (const std::string& name : names) {
      const Identifier attribute(H5Aopen(object, name.c_str(), H5P_DEFAULT));
      addValues(
          {.path = below(path, name), .size = dimensionsOfSpace(Identifier(H5Aget_space(attribute.get())))},
          Identifier(H5Aget_type(attribute.get())).get(),
          [&](hid_t type, void* buffer) { return H5Aread(attribute.get(), type, buffer); });
    }
  }

  /// The library picks a member of a compound, or the numbers of an array, if that is the type in memory.
  void addValues(Array array, hid_t type, const ReadAs& read, int depth = 0) {
    const H5T_class_t kind = depth < maxArrayNesting ? H5Tget_class(type) : H5T_NO_CLASS;
    if (kind == H5T_COMPOUND) {
      for (int member = 0; member < H5Tget_nmembers(type); ++member) {
        const std::string name = H5Tget_member_name(type, member);
        const auto readMember = [&](hid_t inner, void* buffer) {
          const Identifier outer(H5Tcreate(H5T_COMPOUND, H5Tget_size(inner)));
          H5Tinsert(outer.get(), name.c_str(), 0, inner);
          return read(outer.get(), buffer);
        };
        addValues({.path = below(array.path, name), .size = array.size},
                  Identifier(H5Tget_member_type(type, member)).get(), readMember, depth + 1);
      }
    } else if (kind == H5T_ARRAY) {
      std::vector<hsize_t> lengths(std::max(H5Tget_array_ndims(type), 0));
      H5Tget_array_dims2(type, lengths.data());
      array.size.insert(array.size.end(), lengths.begin(), lengths.end());
      const auto readElements = [&](hid_t inner, void* buffer) {
        return read(Identifier(H5Tarray_create2(inner, lengths.size(), lengths.data())).get(), buffer);
      };
      addValues(std::move(array), Identifier(H5Tget_super(type)).get(), readElements, depth + 1);
    } else {
      addPlainValues(std::move(array), type, kind, read);
    }
  }

  void addPlainValues(Array array, hid_t type, H5T_class_t kind, const ReadAs& read) {
    const std::size_t count = elementsIn(array.size);
    if (count == 0) {
      return;
    }
    if (isImage(array.size)) {
      writer_.write(Array::unread(array.path, std::string(imageReason)));
      return;
    }
    checkCells(cells_ += count);
    bool isRead = false;
    if (kind == H5T_STRING) {
      array.content = Content::Texts;
      isRead = readTexts(type, read, count, array.texts);
    } else if (kind == H5T_INTEGER && H5Tget_size(type) == sizeof(std::int64_t)) {
      array.content = Content::Counts;
      array.counts.resize(count);
      isRead = read(H5T_NATIVE_INT64, array.counts.data()) >= 0;
    } else if (kind == H5T_INTEGER || kind == H5T_FLOAT || kind == H5T_ENUM) {
      array.numbers.resize(count);
      isRead = read(H5T_NATIVE_DOUBLE, array.numbers.data()) >= 0;
    }
    writer_.write(
        isRead ? std::move(array)
               : Array::unread(array.path,
                               "is damaged, is of another type than numbers and texts, lies in another "
                               "file, or has another compression than gzip or szip"));
  }

  ArrayWriter& writer_;
  std::size_t cells_ = 0;
  std::set<std::pair<unsigned long, unsigned long>> seen_;
};

}  // namespace

bool isHdf5File(std::string_view bytes) {
  constexpr std::size_t minUserBlock =
      512;  // The signature may follow a block of this size, or of its double.
  for (std::size_t at = 0; at < bytes.size(); at = std::max(2 * at, minUserBlock)) {
    if (bytes.substr(at).starts_with("\x89HDF\r\n\x1A\n")) {
      return true;
    }
  }
  return false;
}

Recording readHdf5File(std::string_view bytes, const TableLayout& stated, const ReadProgress& progress) {
  const TemporaryFolder folder;
  folder.append("file.h5", bytes);
  const auto extract = [&](ArrayWriter& writer) {
    const hid_t file = H5Fopen(folder.path("file.h5").c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
    forbidOpeningFiles();  // A dataset may lie in another file, and a filter in a plugin.
    return file >= 0 && Walker(writer).addGroup(H5Gopen2(file, "/", H5P_DEFAULT), "", 0);
  };
  Warnings warnings;
  std::vector<Array> arrays =
      extractIsolated(folder, usualCompression * bytes.size(), extract, warnings, progress);
  return recordingOfArrays(std::move(arrays), {Notation::Python, "an HDF5 file"}, stated,
                           std::move(warnings));
}

}  // namespace twinbench
