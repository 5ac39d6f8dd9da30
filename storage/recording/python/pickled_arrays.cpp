#include "storage/recording/python/pickled_arrays.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "storage/file/byte_cursor.h"
#include "storage/file/text_encoding.h"
#include "storage/recording/channel_builder.h"
#include "storage/recording/python/stacking.h"

namespace twinbench::python {
namespace {

using Kind = Pickle::Kind;
using Value = Pickle::Value;
using Arrays = std::vector<Array>;

class Flattener {
 public:
  Flattener(const Pickle& pickle, const Storages& storages, std::endian order, std::size_t& cells)
      : pickle_(pickle), storages_(storages), order_(order), cells_(cells) {}

  Arrays flatten(const Value& value, int depth) {
    visit(depth);
    switch (value.kind) {
      case Kind::Integer:
        return {{.content = Content::Counts, .counts = {value.integer}}};
      case Kind::Float:
        return {{.numbers = {value.number}}};
      case Kind::Text:
        return {{.content = Content::Texts, .texts = {nameOf(value)}}};
      case Kind::List:
      case Kind::Dict:
        return flattenItems(value, depth);
      case Kind::Call:
        return flattenCall(value, depth);
      default:
        return {};
    }
  }

 private:
  /// A value may be referred to many times, and may hold itself.
  void visit(int depth) {
    constexpr std::size_t maxVisitsEach = 16;
    constexpr std::size_t spareVisits = 1'000'000;
    if (depth > maxArrayNesting) {
      throw InputError(fmt::format("nests deeper than {} levels, which is the maximum", maxArrayNesting));
    }
    if (++visits_ > spareVisits + maxVisitsEach * pickle_.size()) {
      throw InputError(
          fmt::format("refers to its objects more than {} times each, which is the maximum", maxVisitsEach));
    }
  }

  static std::string nameOf(const Value& key) {
    constexpr std::size_t maxNameBytes = 256;
    return key.kind == Kind::Integer ? std::to_string(key.integer)
                                     : printableName(key.text.substr(0, maxNameBytes));
  }

  Arrays flattenItems(const Value& container, int depth) {
    if (!container.hasKeys) {
      Stack stack;
      for (const std::uint32_t item : container.items) {
        if (!stack.add(flatten(pickle_[item], depth + 1))) {
          break;
        }
      }
      if (std::optional<Arrays> stacked = stack.finish(container.items.size())) {
        return std::move(*stacked);
      }
    }
    Arrays arrays;
    const std::size_t step = container.hasKeys ? 2 : 1;
    for (std::size_t i = 0; i < container.items.size(); i += step) {
      const std::string path =
          container.hasKeys ? '/' + nameOf(pickle_.item(container, i)) : fmt::format("[{}]", i);
      for (Array& array : flatten(pickle_.item(container, i + step - 1), depth + 1)) {
        array.path.insert(0, path);
        arrays.push_back(std::move(array));
      }
      if (arrays.size() > maxArrays) {
        throw InputError(fmt::format("has more than {} arrays, which is the maximum", maxArrays));
      }
    }
    return arrays;
  }

  /// Knows a call by its name, and works out what it would give. Nothing is called.
  Arrays flattenCall(const Value& call, int depth) {
    const std::string_view name = pickle_[call.source].text;
    const std::string_view module = pickle_[pickle_[call.source].source].text;
    const auto argument = [&](std::size_t index) -> const Value& {
      return pickle_.item(pickle_[call.arguments], index);
    };
    if (module == "collections" && (name == "OrderedDict" || name == "defaultdict" || name == "deque")) {
      return flattenItems(call, depth);
    }
    if (module == "torch._utils" && name.starts_with("_rebuild_parameter")) {
      return flatten(argument(0), depth + 1);
    }
    if (module == "torch._utils" && (name == "_rebuild_tensor" || name == "_rebuild_tensor_v2")) {
      return tensor(argument(0), argument(1), sizesIn(argument(2)), sizesIn(argument(3)));
    }
    if (module.starts_with("numpy") && name == "_reconstruct") {
      const auto state = [&](std::size_t index) -> const Value& {
        return pickle_.item(pickle_[call.state], index);
      };
      return state(4).kind == Kind::List
                 ? flatten(state(1).items.empty() ? pickle_.item(state(4), 0) : state(4), depth + 1)
                 : dense(state(4), state(2), sizesIn(state(1)), state(3).integer != 0);
    }
    if (module.starts_with("numpy") && name == "_frombuffer") {
      return dense(argument(0), argument(1), sizesIn(argument(2)), argument(3).text == "F");
    }
    if (module.starts_with("numpy") && name == "scalar") {
      return dense(argument(1), argument(0), {}, false);
    }
    return {Array::unread(
        "", fmt::format("is made by {}.{}, and only tensors, arrays and plain containers are read",
                        nameOf(pickle_[pickle_[call.source].source]), nameOf(pickle_[call.source])))};
  }

  [[nodiscard]] static std::size_t sizeIn(const Value& value) {
    if (value.kind != Kind::Integer || value.integer < 0) {
      throw DamagedData();
    }
    return elementsIn({static_cast<std::size_t>(value.integer)});
  }

  [[nodiscard]] std::vector<std::size_t> sizesIn(const Value& list) const {
    if (list.items.size() > maxArrayNesting) {
      throw DamagedData();
    }
    std::vector<std::size_t> sizes(list.items.size());
    std::ranges::transform(list.items, sizes.begin(),
                           [&](std::uint32_t item) { return sizeIn(pickle_[item]); });
    return sizes;
  }

  /// `offset` and `strides` count elements.
  Arrays tensor(const Value& storage, const Value& offset, const std::vector<std::size_t>& shape,
                std::vector<std::size_t> strides) {
    if (storage.kind != Kind::External) {
      return {Array::unread("", "is a tensor that was not saved with torch.save")};
    }
    DataType type = storageType(pickle_, storage);
    type.order = order_;
    for (std::size_t& stride : strides) {
      stride *= type.size;
    }
    const std::string_view bytes = storages_(pickle_.item(pickle_[storage.arguments], 2).text);
    return copyValues(
        {bytes.substr(std::min(sizeIn(offset) * type.size, bytes.size())), type, shape, strides}, cells_);
  }

  Arrays dense(const Value& data, const Value& typeCall, const std::vector<std::size_t>& shape,
               bool isFortran) {
    const DataType type = dataType(typeCall, 0);
    std::string decoded;
    // Protocol 2 has no bytes, so they are a text of Latin-1's letters, in UTF-8.
    const std::string_view text =
        data.kind == Kind::Call ? pickle_.item(pickle_[data.arguments], 0).text : "";
    checkCells(cells_ += text.size() / sizeof(double));
    for (std::size_t i = 0; i < text.size(); ++i) {
      const auto byte = static_cast<unsigned char>(text[i]);
      decoded +=
          static_cast<char>(byte < 0x80 || ++i == text.size() ? byte : (byte << 6U) | (text[i] & 0x3F));
    }
    return copyValues({data.kind == Kind::Call ? decoded : data.text, type, shape,
                       denseStrides(shape, type.size, isFortran)},
                      cells_);
  }

  /// A dtype's state is its version, byte order, any (type, shape), its fields' names, the fields, and its
  /// size.
  DataType dataType(const Value& call, int depth) {
    visit(depth);
    const auto state = [&](std::size_t index) -> const Value& {
      return pickle_.item(pickle_[call.state], index);
    };
    if (!state(2).items.empty()) {
      DataType type = dataType(pickle_.item(state(2), 0), depth + 1);
      type.shape = sizesIn(pickle_.item(state(2), 1));
      return type;
    }
    DataType type = DataType::named(nameOf(state(1)) + nameOf(pickle_.item(pickle_[call.arguments], 0)));
    if (type.kind == 'M' || type.kind == 'm') {
      const Value& unit = pickle_.item(pickle_.item(state(8), 1), 0);
      type.unit = nameOf(unit.kind == Kind::Call ? pickle_.item(pickle_[unit.arguments], 0) : unit);
    }
    for (std::size_t i = 0; i < state(4).items.size(); i += 2) {
      const Value& entry = pickle_.item(state(4), i + 1);
      DataType& field = type.fields.emplace_back(dataType(pickle_.item(entry, 0), depth + 1));
      field.name = nameOf(pickle_.item(state(4), i));
      field.offset = sizeIn(pickle_.item(entry, 1));
    }
    return type;
  }

  const Pickle& pickle_;
  const Storages& storages_;
  std::endian order_;
  std::size_t& cells_;
  std::size_t visits_ = 0;
};

}  // namespace

std::vector<Array> arraysIn(const Pickle& pickle, const Storages& storages, std::endian order,
                            std::size_t& cells) {
  return Flattener(pickle, storages, order, cells).flatten(pickle.root(), 0);
}

DataType storageType(const Pickle& pickle, const Value& storage) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 12> types{
      {{"Double", "f8"},
       {"Float", "f4"},
       {"Half", "f2"},
       {"BFloat16", "B2"},
       {"Long", "i8"},
       {"Int", "i4"},
       {"Short", "i2"},
       {"Char", "i1"},
       {"Byte", "u1"},
       {"Bool", "b1"},
       {"ComplexFloat", "c8"},
       {"ComplexDouble", "c16"}}};
  const std::string_view name = pickle.item(pickle[storage.arguments], 1).text;
  const auto* const found =
      std::ranges::find(types, name.substr(0, name.rfind("Storage")), [](auto each) { return each.first; });
  return DataType::named(found != types.end() ? found->second : "V1");
}

}  // namespace twinbench::python
