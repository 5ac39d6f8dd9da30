#include <fmt/core.h>
#include <matio.h>

#include <algorithm>
#include <fstream>
#include <memory>
#include <span>

#include "storage/file/byte_cursor.h"
#include "storage/file/isolation.h"
#include "storage/recording/channel_builder.h"
#include "storage/recording/matlab/mat_arrays.h"

namespace twinbench::matlab {
namespace {

constexpr int maxNestingDepth = 32;
constexpr std::size_t maxArrays = 100'000;
constexpr std::size_t maxLabels = 1000;  // More texts side by side are samples.
constexpr std::size_t maxTextBytes = 256;

/// matio reports some faults only to its log.
bool faultLogged = false;

void noteFault(int level, char* /*message*/) {
  faultLogged = faultLogged || level == MATIO_LOG_LEVEL_ERROR || level == (MATIO_LOG_LEVEL_CRITICAL);
}

std::span<const std::size_t> dimensionsOf(const matvar_t& variable) {
  return {variable.dims, variable.dims == nullptr ? 0 : static_cast<std::size_t>(variable.rank)};
}

/// The number of elements. It saturates well past every limit, so that it cannot overflow.
std::size_t countOf(const matvar_t& variable) {
  constexpr std::size_t maxCount = std::size_t{1} << 31;
  std::size_t count = variable.dims == nullptr ? 0 : 1;
  for (const std::size_t length : dimensionsOf(variable)) {
    count = std::min(count * std::min(length, maxCount), maxCount);
  }
  return count;
}

bool isContainer(const matvar_t& variable) {
  return variable.class_type == MAT_C_STRUCT || variable.class_type == MAT_C_CELL;
}

/// A cell array's cells, or each element's fields in turn. Any may be null.
std::span<matvar_t* const> childrenOf(const matvar_t& variable) {
  const bool has = isContainer(variable) && variable.data != nullptr;
  return {static_cast<matvar_t* const*>(variable.data), has ? variable.nbytes / sizeof(void*) : 0};
}

std::size_t cellsIn(const matvar_t& variable, int depth) {
  if (depth > maxNestingDepth) {
    throw InputError(fmt::format("nests deeper than {} levels, which is the maximum", maxNestingDepth));
  }
  std::size_t cells = isContainer(variable) || variable.class_type == MAT_C_SPARSE ? 0 : countOf(variable);
  for (const matvar_t* child : childrenOf(variable)) {
    if (child != nullptr) {
      cells += cellsIn(*child, depth + 1);
    }
  }
  return cells;
}

/// Returns false unless the variable holds these types' values, whole.
template <class Out, class... In>
bool appendAs(const matvar_t& variable, std::vector<Out>& values, std::pair<matio_classes, In>... kinds) {
  const auto append = [&]<class Number>(const std::pair<matio_classes, Number>& kind) {
    const std::size_t count = countOf(variable);
    if (variable.class_type != kind.first || variable.isComplex != 0 || variable.data == nullptr ||
        variable.nbytes != count * sizeof(Number)) {
      return false;
    }
    const auto* first = static_cast<const Number*>(variable.data);
    values.insert(values.end(), first, first + count);
    return true;
  };
  return (append(kinds) || ...);
}

bool appendValues(const matvar_t& variable, std::vector<double>& numbers) {
  using std::pair;
  return appendAs(variable, numbers, pair{MAT_C_DOUBLE, 0.0}, pair{MAT_C_SINGLE, 0.0F},
                  pair{MAT_C_INT8, std::int8_t{}}, pair{MAT_C_UINT8, std::uint8_t{}},
                  pair{MAT_C_INT16, std::int16_t{}}, pair{MAT_C_UINT16, std::uint16_t{}},
                  pair{MAT_C_INT32, std::int32_t{}}, pair{MAT_C_UINT32, std::uint32_t{}},
                  pair{MAT_C_INT64, std::int64_t{}}, pair{MAT_C_UINT64, std::uint64_t{}});
}

bool appendValues(const matvar_t& variable, std::vector<std::int64_t>& counts) {
  return appendAs(variable, counts, std::pair{MAT_C_INT64, std::int64_t{}},
                  std::pair{MAT_C_UINT64, std::uint64_t{}}) &&
         (variable.class_type == MAT_C_INT64 ||
          std::none_of(counts.end() - static_cast<std::ptrdiff_t>(countOf(variable)), counts.end(),
                       [](std::int64_t count) { return count < 0; }));
}

/// As UTF-8. MATLAB's own letters are 16 bits wide.
std::string textOf(const matvar_t& variable) {
  const std::string_view bytes(static_cast<const char*>(variable.data),
                               variable.data == nullptr ? 0 : std::min(variable.nbytes, maxTextBytes));
  if (variable.data_type != MAT_T_UINT16 && variable.data_type != MAT_T_UTF16) {
    return std::string(bytes);
  }
  std::string text;
  for (ByteCursor cursor(bytes, std::endian::native); cursor.rest().size() >= 2;) {
    const unsigned code = cursor.read<std::uint16_t>();
    const int trailing = (code >= 0x80 ? 1 : 0) + (code >= 0x800 ? 1 : 0);
    text += static_cast<char>(std::array{0U, 0xC0U, 0xE0U}.at(trailing) | (code >> (6 * trailing)));
    for (int place = trailing - 1; place >= 0; --place) {
      text += static_cast<char>(0x80U | ((code >> (6 * place)) & 0x3FU));
    }
  }
  return text;
}

class Extractor {
 public:
  explicit Extractor(const std::string& path) : file_(path, std::ios::binary) {}

  void addFile(mat_t* file) {
    std::size_t cells = 0;
    while (const Variable variable{Mat_VarReadNextInfo(file), Mat_VarFree}) {
      const bool isObject = variable->class_type == MAT_C_OPAQUE;
      if (!isObject && (variable->name == nullptr || *variable->name == '\0')) {
        continue;  // Where MATLAB keeps the insides of objects.
      }
      const std::string name =
          variable->name != nullptr && *variable->name != '\0' ? variable->name : "a variable";
      checkCells(cells += cellsIn(*variable, 0));
      faultLogged = false;
      const bool hasData = isContainer(*variable) ||
                           (variable->class_type >= MAT_C_CHAR && variable->class_type <= MAT_C_UINT64);
      if (hasData && (Mat_VarReadDataAll(file, variable.get()) != 0 || faultLogged)) {
        write(Content::Unread, name, {},
              std::string("is damaged, or holds an object such as a table or a timeseries"));
      } else {
        add(*variable, name);
      }
      faultLogged = false;
    }
  }

  template <class Values>
  void write(Content content, const std::string& path, std::vector<std::size_t> size, const Values& values) {
    if (content != Content::Finished && ++arrays_ > maxArrays) {
      throw InputError(fmt::format("has more than {} arrays, which is the maximum", maxArrays));
    }
    std::erase(size, 1);
    file_.put(static_cast<char>(content));
    writeCounted(path);
    writeCounted(size);
    writeCounted(values);
    file_.flush();
  }

 private:
  using Variable = std::unique_ptr<matvar_t, decltype(&Mat_VarFree)>;

  template <class Items>
  void writeCounted(const Items& items) {
    const std::uint64_t count = items.size();
    file_.write(reinterpret_cast<const char*>(&count), sizeof count);
    file_.write(reinterpret_cast<const char*>(items.data()),
                static_cast<std::streamsize>(count * sizeof(items[0])));
  }

  void add(matvar_t& variable, const std::string& path) {
    const std::vector<std::size_t> size(dimensionsOf(variable).begin(), dimensionsOf(variable).end());
    const bool isObject = variable.class_type == MAT_C_OBJECT || variable.class_type == MAT_C_OPAQUE ||
                          (variable.class_type == MAT_C_EMPTY && countOf(variable) > 0);
    if (isObject) {
      write(Content::Unread, path, {},
            std::string(
                "is an object, such as a table or a timeseries. Save its columns as arrays or in a struct"));
    } else if (countOf(variable) == 0 || variable.class_type == MAT_C_FUNCTION) {
      return;
    } else if (variable.class_type == MAT_C_STRUCT) {
      addStruct(variable, path);
    } else if (variable.class_type == MAT_C_CELL) {
      addEach(childrenOf(variable), path,
              [&](std::size_t i) { return fmt::format("{}{{{}}}", path, i + 1); });
    } else if (variable.class_type == MAT_C_CHAR) {
      write(Content::Text, path, size, textOf(variable));
    } else if (std::vector<std::int64_t> counts; appendValues(variable, counts)) {
      write(Content::Counts, path, size, counts);
    } else if (std::vector<double> numbers; appendValues(variable, numbers)) {
      write(Content::Numbers, path, size, numbers);
    } else {
      write(Content::Unread, path, {}, std::string("is complex, sparse or damaged"));
    }
  }

  void addStruct(matvar_t& variable, const std::string& path) {
    const std::span<matvar_t* const> children = childrenOf(variable);
    const std::size_t fields = Mat_VarGetNumberOfFields(&variable);
    for (std::size_t field = 0; field < fields; ++field) {
      const std::string name = Mat_VarGetStructFieldnames(&variable)[field];
      std::vector<matvar_t*> column;
      for (std::size_t i = field; i < children.size(); i += fields) {
        column.push_back(children[i]);
      }
      // The elements of Simulink's `signals` are channels, and not samples.
      const bool areSamples = !path.ends_with("signals");
      addEach(column, areSamples ? fmt::format("{}.{}", path, name) : "", [&](std::size_t i) {
        return column.size() == 1 ? fmt::format("{}.{}", path, name)
                                  : fmt::format("{}({}).{}", path, i + 1, name);
      });
    }
  }

  /// As one array called `together` if they are samples, and otherwise each by itself.
  template <class PathOf>
  void addEach(std::span<matvar_t* const> elements, const std::string& together, const PathOf& pathOf) {
    if (!together.empty() && elements.size() > 1 && addSamples(elements, together)) {
      return;
    }
    for (std::size_t i = 0; i < elements.size(); ++i) {
      if (elements[i] != nullptr) {
        add(*elements[i], pathOf(i));
      }
    }
  }

  /// Samples are many small arrays of one size, of which some may be empty. Texts among them are dropped.
  bool addSamples(std::span<matvar_t* const> elements, const std::string& path) {
    std::size_t width = 0;
    for (const matvar_t* element : elements) {
      width = std::max(width, element != nullptr ? countOf(*element) : 0);
    }
    const auto isText = [](const matvar_t* element) {
      return element == nullptr || element->class_type == MAT_C_CHAR;
    };
    if (width == 0 || std::all_of(elements.begin(), elements.end(), isText)) {
      return elements.size() > maxLabels;
    }
    if (width >= elements.size()) {
      return false;
    }
    checkCells(width * elements.size());
    return addSamplesAs<std::int64_t>(Content::Counts, elements, width, path) ||
           addSamplesAs<double>(Content::Numbers, elements, width, path);
  }

  template <class Number>
  bool addSamplesAs(Content content, std::span<matvar_t* const> elements, std::size_t width,
                    const std::string& path) {
    std::vector<Number> values;
    for (const matvar_t* element : elements) {
      const std::size_t count = element != nullptr ? countOf(*element) : 0;
      if (count == 0 && std::numeric_limits<Number>::has_quiet_NaN) {
        values.resize(values.size() + width, std::numeric_limits<Number>::quiet_NaN());
      } else if (count != width || !appendValues(*element, values)) {
        return false;
      }
    }
    write(content, path, {width, elements.size()}, values);
    return true;
  }

  std::ofstream file_;
  std::size_t arrays_ = 0;
};

}  // namespace

void extractArrays(const std::string& from, const std::string& to) {
  Extractor extractor(to);
  Mat_LogInitFunc("twinbench", noteFault);
  mat_t* file = Mat_Open(from.c_str(), MAT_ACC_RDONLY);  // It closes with the process.
  if (file == nullptr) {
    return;
  }
  forbidOpeningFiles();  // HDF5 can link to other files.
  std::string limit;
  try {
    extractor.addFile(file);
  } catch (const InputError& error) {
    limit = error.what();
  }
  if (!faultLogged || !limit.empty()) {
    extractor.write(Content::Finished, "", {}, limit);
  }
}

}  // namespace twinbench::matlab
