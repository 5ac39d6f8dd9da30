#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace twinbench {
class ByteCursor;
}

namespace twinbench::python {

/// A pickle as a graph of inert values. Python would import and call what a pickle names. Here a name stays
/// a text, and a call stays a record of what would have been called.
class Pickle {
 public:
  enum class Kind : std::uint8_t {
    None,
    Integer,  ///< A bool too.
    Float,
    Text,
    Bytes,
    List,      ///< A tuple or a set too.
    Dict,      ///< Its items are keys and values in turn.
    Name,      ///< `text` is that of a class or a function, and `source` that of its module.
    Call,      ///< Of `source` with `arguments`. It may have been given a `state`, and `items` as a list or a
               ///< dict is.
    External,  ///< `arguments` identify something that lies outside the pickle.
  };

  /// Other values are given by their indices. The one at index 0 is None.
  struct Value {
    Kind kind = Kind::None;
    bool hasKeys = false;  ///< Its `items` are those of a dict.
    std::uint32_t source = 0;
    std::uint32_t arguments = 0;
    std::uint32_t state = 0;
    std::int64_t integer = 0;
    double number = 0.0;    ///< For an integer too.
    std::string_view text;  ///< Within the file's bytes.
    std::vector<std::uint32_t> items;
  };

  static constexpr std::size_t maxValues = 20'000'000;

  /// Reads one pickle of protocol 2 to 5, and leaves the cursor after it. Throws InputError.
  explicit Pickle(ByteCursor& cursor);

  [[nodiscard]] const Value& root() const { return values_[root_]; }
  [[nodiscard]] const Value& operator[](std::uint32_t index) const { return values_[index]; }
  /// None if `list` has no such item.
  [[nodiscard]] const Value& item(const Value& list, std::size_t index) const {
    return values_[index < list.items.size() ? list.items[index] : 0];
  }
  [[nodiscard]] std::size_t size() const { return values_.size(); }

 private:
  class Machine;

  std::vector<Value> values_;
  std::uint32_t root_ = 0;
};

/// Whether the bytes start as a pickle of protocol 2 to 5 does.
bool isPickle(std::string_view bytes);

}  // namespace twinbench::python
