#include "storage/recording/matlab/mat_extraction.h"

#include <fmt/core.h>
#include <matio.h>

#include <algorithm>
#include <memory>
#include <span>

#include "storage/file/byte_cursor.h"
#include "storage/file/isolation.h"
#include "storage/recording/channel_builder.h"

namespace twinbench::matlab {
namespace {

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

std::size_t countOf(const matvar_t& variable) {
  return variable.dims == nullptr
             ? 0
             : elementsIn({dimensionsOf(variable).begin(), dimensionsOf(variable).end()});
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
  if (depth > maxArrayNesting) {
    throw InputError(fmt::format("nests deeper than {} levels, which is the maximum", maxArrayNesting));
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
  explicit Extractor(ArrayWriter& writer) : writer_(writer) {}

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
        writer_.write(Array::unread(name, "is damaged, or holds an object such as a table or a timeseries"));
      } else {
        add(*variable, name);
      }
      faultLogged = false;
    }
  }

 private:
  using Variable = std::unique_ptr<matvar_t, decltype(&Mat_VarFree)>;

  void write(const std::string& path, const std::vector<std::size_t>& size, std::vector<double> numbers) {
    writer_.write({.path = path, .size = size, .numbers = std::move(numbers)});
  }

  void write(const std::string& path, const std::vector<std::size_t>& size,
             std::vector<std::int64_t> counts) {
    writer_.write({.content = Content::Counts, .path = path, .size = size, .counts = std::move(counts)});
  }

  void add(matvar_t& variable, const std::string& path) {
    const std::vector<std::size_t> size(dimensionsOf(variable).begin(), dimensionsOf(variable).end());
    const bool isObject = variable.class_type == MAT_C_OBJECT || variable.class_type == MAT_C_OPAQUE ||
                          (variable.class_type == MAT_C_EMPTY && countOf(variable) > 0);
    if (isObject) {
      writer_.write(Array::unread(
          path, "is an object, such as a table or a timeseries. Save its columns as arrays or in a struct"));
    } else if (countOf(variable) == 0 || variable.class_type == MAT_C_FUNCTION) {
      return;
    } else if (variable.class_type == MAT_C_STRUCT) {
      addStruct(variable, path);
    } else if (variable.class_type == MAT_C_CELL) {
      addEach(childrenOf(variable), path,
              [&](std::size_t i) { return fmt::format("{}{{{}}}", path, i + 1); });
    } else if (variable.class_type == MAT_C_CHAR) {
      writer_.write({.content = Content::Texts, .path = path, .texts = {textOf(variable)}});
    } else if (std::vector<std::int64_t> counts; appendValues(variable, counts)) {
      write(path, size, std::move(counts));
    } else if (std::vector<double> numbers; appendValues(variable, numbers)) {
      write(path, size, std::move(numbers));
    } else {
      writer_.write(Array::unread(path, "is complex, sparse or damaged"));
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
    return addSamplesAs<std::int64_t>(elements, width, path) || addSamplesAs<double>(elements, width, path);
  }

  template <class Number>
  bool addSamplesAs(std::span<matvar_t* const> elements, std::size_t width, const std::string& path) {
    std::vector<Number> values;
    for (const matvar_t* element : elements) {
      const std::size_t count = element != nullptr ? countOf(*element) : 0;
      if (count == 0 && std::numeric_limits<Number>::has_quiet_NaN) {
        values.resize(values.size() + width, std::numeric_limits<Number>::quiet_NaN());
      } else if (count != width || !appendValues(*element, values)) {
        return false;
      }
    }
    write(path, {width, elements.size()}, std::move(values));
    return true;
  }

  ArrayWriter& writer_;
};

}  // namespace

bool extractArrays(const std::string& path, ArrayWriter& writer) {
  Mat_LogInitFunc("twinbench", noteFault);
  mat_t* file = Mat_Open(path.c_str(), MAT_ACC_RDONLY);  // It closes with the process.
  if (file == nullptr) {
    return false;
  }
  forbidOpeningFiles();  // HDF5 can link to other files.
  Extractor(writer).addFile(file);
  return !faultLogged;
}

}  // namespace twinbench::matlab
