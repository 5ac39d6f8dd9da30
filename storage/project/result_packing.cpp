#include "storage/project/result_packing.h"

#include <bit>
#include <cmath>
#include <cstdint>

namespace twinbench {
namespace {

constexpr std::size_t wordBytes = sizeof(std::uint64_t);

using DatumValue = decltype(StudyResult::Datum::value);

/// Hands over the members that are stored. Their order is part of the format.
template <class Item, class Take>
void forMembers(Item& item, Take& take) {
  using Type = std::remove_const_t<Item>;
  const auto all = [&](auto&... members) { (take(members), ...); };
  if constexpr (std::is_same_v<Type, Table::Row>) {
    all(item.cells, item.tone);
  } else if constexpr (std::is_same_v<Type, StudyResult::Section>) {
    all(item.title, item.table.headings, item.table.rows, item.table.textColumns);
  } else if constexpr (std::is_same_v<Type, Chart::Series>) {
    all(item.name, item.style, item.x, item.y, item.low, item.high, item.cells);
    if (take.layout > ResultLayout::Format6) {
      all(item.predictedChannel);
    }
  } else if constexpr (std::is_same_v<Type, Chart>) {
    all(item.kind, item.title, item.xLabel, item.yLabel, item.isLogarithmic, item.categories, item.series);
  } else if constexpr (std::is_same_v<Type, StudyResult::Datum>) {
    all(item.keys, item.value);
  } else if constexpr (std::is_same_v<Type, Override>) {
    all(item.joint, item.path, item.value);
  } else if constexpr (std::is_same_v<Type, JointFigures>) {
    all(item.slices, item.steps);
  } else if constexpr (std::is_same_v<Type, RunSlice>) {
    all(item.from, item.to, item.ticks, item.peakTime, item.peakSpeed, item.peakTorque, item.topSpeed,
        item.minMargin, item.torqueSquares, item.trackingSquares, item.loss, item.temperature);
  } else if constexpr (std::is_same_v<Type, WindowSteps>) {
    all(item.window, item.steps, item.whyNone, item.hasJump);
  } else if constexpr (std::is_same_v<Type, StepResponse>) {
    all(item.time, item.target, item.rise, item.overshoot, item.settling, item.steadyError, item.shape.time,
        item.shape.value);
  } else if constexpr (std::is_same_v<Type, Finding>) {
    if (take.layout > ResultLayout::Format5) {
      all(item.code, item.severity, item.subject);
    }
    all(item.text);
  } else {
    all(item.summary, item.tables, item.charts, item.data, item.warnings, item.succeeded, item.proposal);
  }
}

class Packer {
 public:
  static constexpr ResultLayout layout = ResultLayout::Current;

  void operator()(double number) { (*this)(std::bit_cast<std::uint64_t>(number)); }

  void operator()(const std::optional<double>& number) { (*this)(number.value_or(std::nan(""))); }

  void operator()(const std::string& text) {
    (*this)(text.size());
    bytes_ += text;
  }

  void operator()(const DatumValue& value) {
    (*this)(value.index());
    std::visit(*this, value);
  }

  template <class Item>
  void operator()(const std::vector<Item>& items) {
    (*this)(items.size());
    for (const Item& item : items) {
      (*this)(item);
    }
  }

  template <class Item>
  void operator()(const Item& item) {
    if constexpr (std::is_class_v<Item>) {
      forMembers(item, *this);
    } else {
      for (std::size_t i = 0; i < wordBytes; ++i) {
        bytes_ += static_cast<char>(static_cast<std::uint64_t>(item) >> (8 * i));
      }
    }
  }

  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

class Unpacker {
 public:
  Unpacker(std::string_view bytes, ResultLayout packedAs) : layout(packedAs), rest_(bytes) {}

  const ResultLayout layout;

  void operator()(double& number) { number = std::bit_cast<double>(word()); }
  void operator()(std::string& text) { text = take(word()); }

  void operator()(std::optional<double>& number) {
    (*this)(number.emplace());
    if (std::isnan(*number)) {
      number.reset();
    }
  }

  void operator()(DatumValue& value) {
    const std::uint64_t index = word();
    if (index == 0) {
      value = 0.0;
    } else if (index == 1) {
      value = false;
    } else {
      value = std::string();
    }
    std::visit(*this, value);
  }

  template <class Item>
  void operator()(std::vector<Item>& items) {
    for (std::uint64_t left = word(); left > 0; --left) {
      (*this)(items.emplace_back());
    }
  }

  template <class Item>
  void operator()(Item& item) {
    if constexpr (std::is_class_v<Item>) {
      forMembers(item, *this);
    } else {
      item = static_cast<Item>(word());
    }
  }

 private:
  std::string_view take(std::size_t count) {
    if (count > rest_.size()) {
      throw InputError("is damaged: a result is cut short. Restore the file from a backup");
    }
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  std::uint64_t word() {
    const std::string_view bytes = take(wordBytes);
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < wordBytes; ++i) {
      bits |= std::uint64_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
    }
    return bits;
  }

  std::string_view rest_;
};

}  // namespace

std::string packResult(const StudyResult& result) {
  Packer pack;
  pack(result);
  return pack.bytes();
}

StudyResult unpackResult(std::string_view bytes, ResultLayout layout) {
  StudyResult result;
  Unpacker unpack(bytes, layout);
  unpack(result);
  return result;
}

std::string packFigures(const RunFigures& figures) {
  Packer pack;
  pack(figures.joints);
  return pack.bytes();
}

RunFigures unpackFigures(std::string_view bytes) {
  RunFigures figures;
  Unpacker unpack(bytes, ResultLayout::Current);
  unpack(figures.joints);
  return figures;
}

}  // namespace twinbench
