#include "storage/recording/python/pickle.h"

#include <fmt/core.h>

#include <algorithm>

#include "storage/file/byte_cursor.h"

namespace twinbench::python {

/// The stack machine that Python's pickletools describes.
class Pickle::Machine {
 public:
  Machine(ByteCursor& cursor, std::vector<Value>& values) : cursor_(cursor), values_(values) {}

  /// Returns the result's index.
  std::uint32_t run() {
    for (auto code = next(); code != '.'; code = next()) {
      if (!pushScalar(code) && !buildContainer(code) && !recordCall(code) && !handleStack(code)) {
        throw InputError(fmt::format("is a pickle that is damaged, or has an unknown instruction at byte {}",
                                     cursor_.position() - 1));
      }
    }
    return pop();
  }

 private:
  unsigned char next() { return cursor_.read<unsigned char>(); }

  void pushIndex(std::uint32_t index) {
    if (++pushes_ > 2 * maxValues || values_.size() > maxValues) {
      throw InputError(
          fmt::format("is a pickle of more than {} million objects, which is the maximum. Save "
                      "long lists as arrays",
                      maxValues / 1'000'000));
    }
    stack_.push_back(index);
  }

  bool push(Value value) {
    pushIndex(static_cast<std::uint32_t>(values_.size()));
    values_.push_back(std::move(value));
    return true;
  }

  bool pushInteger(std::int64_t value) {
    return push({.kind = Kind::Integer, .integer = value, .number = static_cast<double>(value)});
  }

  template <class Length>
  bool pushCounted(Kind kind) {
    return push({.kind = kind, .text = cursor_.take(cursor_.read<Length>())});
  }

  /// Little-endian two's complement. One of more than 64 bits counts as missing.
  bool pushLong(std::string_view bytes) {
    if (bytes.size() > sizeof(std::int64_t)) {
      return push({});
    }
    std::string padded(bytes);
    padded.resize(sizeof(std::int64_t),
                  !bytes.empty() && static_cast<signed char>(bytes.back()) < 0 ? '\xFF' : '\0');
    return pushInteger(ByteCursor(padded).read<std::int64_t>());
  }

  std::uint32_t top() {
    if (stack_.empty()) {
      throw DamagedData();
    }
    return stack_.back();
  }

  std::uint32_t pop() { return popItems(1).front(); }

  std::vector<std::uint32_t> popItems(std::size_t count) {
    if (count > stack_.size()) {
      throw DamagedData();
    }
    std::vector<std::uint32_t> items(stack_.end() - static_cast<std::ptrdiff_t>(count), stack_.end());
    stack_.resize(stack_.size() - count);
    return items;
  }

  std::vector<std::uint32_t> popToMark() {
    if (marks_.empty()) {
      throw DamagedData();
    }
    const std::size_t mark = marks_.back();
    marks_.pop_back();
    return popItems(stack_.size() - mark);
  }

  bool addItems(const std::vector<std::uint32_t>& items, bool areKeyed) {
    Value& container = values_[top()];
    container.hasKeys = areKeyed;
    container.items.insert(container.items.end(), items.begin(), items.end());
    return container.kind == Kind::Call || container.kind == (areKeyed ? Kind::Dict : Kind::List);
  }

  std::string_view line() {
    const std::string_view text = cursor_.take(cursor_.rest().find('\n'));
    cursor_.take(1);
    return text;
  }

  // Each of these returns whether it knows the code, and it fits the stack.

  bool pushScalar(unsigned char code) {
    switch (code) {
      case 'N':
        return push({});
      case 0x88:  // True
      case 0x89:  // False
        return pushInteger(code == 0x88 ? 1 : 0);
      case 'K':
        return pushInteger(next());
      case 'M':
        return pushInteger(cursor_.read<std::uint16_t>());
      case 'J':
        return pushInteger(cursor_.read<std::int32_t>());
      case 0x8A:
        return pushLong(cursor_.take(next()));
      case 'G':
        return push({.kind = Kind::Float,
                     .number = ByteCursor(cursor_.take(sizeof(double)), std::endian::big).read<double>()});
      case 0x8C:
        return pushCounted<std::uint8_t>(Kind::Text);
      case 'X':
        return pushCounted<std::uint32_t>(Kind::Text);
      case 0x8D:
        return pushCounted<std::uint64_t>(Kind::Text);
      case 'C':
      case 'U':  // Python 2's strings, as is 'T'.
        return pushCounted<std::uint8_t>(Kind::Bytes);
      case 'B':
      case 'T':
        return pushCounted<std::uint32_t>(Kind::Bytes);
      case 0x8E:
      case 0x96:
        return pushCounted<std::uint64_t>(Kind::Bytes);
      default:
        return false;
    }
  }

  bool buildContainer(unsigned char code) {
    switch (code) {
      case ']':
      case ')':
      case 0x8F:  // A set
        return push({.kind = Kind::List});
      case '}':
        return push({.kind = Kind::Dict, .hasKeys = true});
      case 't':
      case 0x91:  // A frozen set
        return push({.kind = Kind::List, .items = popToMark()});
      case 0x85:  // Tuples of one to three
      case 0x86:
      case 0x87:
        return push({.kind = Kind::List, .items = popItems(code - 0x84U)});
      case 'a':
        return addItems(popItems(1), false);
      case 'e':
      case 0x90:
        return addItems(popToMark(), false);
      case 's':
        return addItems(popItems(2), true);
      case 'u':
        return addItems(popToMark(), true);
      default:
        return false;
    }
  }

  bool recordCall(unsigned char code) {
    switch (code) {
      case 'c':
        push({.kind = Kind::Text, .text = line()});
        return push({.kind = Kind::Name, .source = pop(), .text = line()});
      case 0x93: {  // The module and the name are on the stack.
        const std::vector<std::uint32_t> words = popItems(2);
        return push({.kind = Kind::Name, .source = words[0], .text = values_[words[1]].text});
      }
      case 'R':
      case 0x81:    // A new object
      case 0x92: {  // The same, with keywords
        const std::vector<std::uint32_t> call = popItems(code == 0x92 ? 3 : 2);
        return push({.kind = Kind::Call, .source = call[0], .arguments = call[1]});
      }
      case 'b': {
        const std::uint32_t state = pop();
        values_[top()].state = state;
        return values_[top()].kind == Kind::Call;
      }
      case 'Q':
        return push({.kind = Kind::External, .arguments = pop()});
      default:
        return false;
    }
  }

  bool remember(std::size_t key) {
    if (key > values_.size()) {  // Python numbers them in turn.
      return false;
    }
    memo_.resize(std::max(memo_.size(), key + 1));
    memo_[key] = top();
    return true;
  }

  bool recall(std::size_t key) {
    if (key < memo_.size()) {
      pushIndex(memo_[key]);
    }
    return key < memo_.size();
  }

  bool handleStack(unsigned char code) {
    switch (code) {
      case 0x80:  // The protocol
        return next() <= 5;
      case 0x95:  // A frame's length
        cursor_.take(sizeof(std::uint64_t));
        return true;
      case '(':
        marks_.push_back(stack_.size());
        return marks_.size() <= maxValues;
      case '0':
        pop();
        return true;
      case '1':
        popToMark();
        return true;
      case 'q':
        return remember(next());
      case 'r':
        return remember(cursor_.read<std::uint32_t>());
      case 0x94:
        return remember(memo_.size());
      case 'h':
        return recall(next());
      case 'j':
        return recall(cursor_.read<std::uint32_t>());
      default:
        return false;
    }
  }

  ByteCursor& cursor_;
  std::vector<Value>& values_;
  std::vector<std::uint32_t> stack_;
  std::vector<std::size_t> marks_;
  std::vector<std::uint32_t> memo_;
  std::size_t pushes_ = 0;
};

Pickle::Pickle(ByteCursor& cursor) : values_(1), root_(Machine(cursor, values_).run()) {}

bool isPickle(std::string_view bytes) {
  return bytes.size() > 2 && bytes[0] == '\x80' && bytes[1] >= 2 && bytes[1] <= 5;
}

}  // namespace twinbench::python
