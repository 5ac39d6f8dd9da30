#include "storage/recording/text/json_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/base/text.h"
#include "storage/recording/settings.h"

namespace twinbench {
namespace {

constexpr std::size_t maxNestingDepth = 64;
constexpr std::size_t maxPathBytes = 1000;

/// Reads a text for the parser, and counts the line ends that it has passed.
struct LineCounter {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  pointer at;
  std::uint32_t* line = nullptr;
  ProgressMeter* meter = nullptr;
  std::size_t passed = 0;

  reference operator*() const { return *at; }
  bool operator==(const LineCounter& other) const { return at == other.at; }
  LineCounter& operator++() {
    if (*at++ == '\n') {
      ++*line;
    }
    meter->reach(++passed);
    return *this;
  }
};

/// Turns the parser's events into rows. Numbers stay text until ChannelBuilder has seen all their digits.
class RowCollector final : public nlohmann::json::json_sax_t {
 public:
  explicit RowCollector(JsonContent& content) : content_(&content) {}
  /// For a text that is one row.
  RowCollector(KeyedTable::Cells cells, std::uint32_t line)
      : isInTable_(true), cells_(std::move(cells)), line_(line) {}

  bool parse(std::string_view text, const ReadProgress& progress = {}) {
    size_ = text.size();
    ProgressMeter meter(progress, size_);
    return nlohmann::json::sax_parse(LineCounter{text.begin(), &line_, &meter}, LineCounter{text.end()}, this,
                                     nlohmann::json::input_format_t::json, true, true);
  }

  [[nodiscard]] JsonFault fault() const { return {line_, cutShort_}; }

  KeyedTable::Cells takeCells() { return std::move(cells_); }

  bool null() override { return leaf(""); }
  bool boolean(bool value) override { return leaf(value ? "1" : "0"); }
  bool number_integer(number_integer_t value) override { return leaf(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return leaf(std::to_string(value)); }
  bool number_float(number_float_t /*value*/, const string_t& text) override {
    std::string digits = text;
    std::replace(digits.begin(), digits.end(), ',', '.');  // The parser puts in the locale's decimal mark.
    return leaf(std::move(digits));
  }
  bool string(string_t& text) override {
    if (isInTable_ && text.find(',') != std::string::npos && isNumberCell(text) && !decimalMarkOf(text)) {
      throw InputError(
          fmt::format("line {}: {} may have a decimal comma or a thousands separator; save it as a number",
                      line_, inQuotes(text)));
    }
    return leaf(std::string(trim(text)));
  }
  bool binary(binary_t& /*bytes*/) override { return leaf(""); }

  bool start_object(std::size_t /*size*/) override { return open(false); }
  bool start_array(std::size_t /*size*/) override { return open(true); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    path_.resize(levels_.back().pathLength);
    path_ += (path_.empty() ? "" : "/") + name;
    if (path_.size() > maxPathBytes) {
      throw InputError(
          fmt::format("line {}: a name is longer than {} bytes, which is the maximum", line_, maxPathBytes));
    }
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    cutShort_ = position > size_;
    return false;
  }

 private:
  struct Level {
    bool isArray;
    std::size_t pathLength;
    std::size_t elements = 0;
  };

  [[nodiscard]] bool atRow() const { return isInTable_ && levels_.size() == rowDepth_; }

  void beginValue() {
    if (atRow()) {
      path_.clear();
      rowLine_ = line_;
    } else if (!levels_.empty() && levels_.back().isArray) {
      path_.resize(levels_.back().pathLength);
      path_ += fmt::format("[{}]", levels_.back().elements++);
    }
  }

  bool endValue() {
    if (atRow() && content_ != nullptr) {
      KeyedTable& table = content_->tables.back();
      table.addRow(cells_, rowLine_);
      checkSize(earlierColumns_ + table.columns.size(), 0);
    }
    return true;
  }

  bool leaf(std::string cell) {
    beginValue();
    if (isInTable_) {
      cells_.emplace_back(path_, std::move(cell));
      checkSize(cells_.size(), 0);
    } else {
      addSetting(content_->settings, path_, cell);
    }
    return endValue();
  }

  bool open(bool isArray) {
    if (levels_.size() == maxNestingDepth) {
      throw InputError(
          fmt::format("line {}: nests deeper than {} levels, which is the maximum", line_, maxNestingDepth));
    }
    beginValue();
    levels_.push_back({isArray, path_.size()});
    if (isArray && !isInTable_) {
      isInTable_ = true;
      content_->tables.push_back({.path = path_});
      checkSize(content_->tables.size(), 0);
      rowDepth_ = levels_.size();
    }
    return true;
  }

  bool close() {
    if (atRow()) {
      path_ = content_->tables.back().path;
      earlierColumns_ += content_->tables.back().columns.size();
      isInTable_ = false;
    }
    levels_.pop_back();
    return endValue();
  }

  JsonContent* content_ = nullptr;  ///< Null when the whole text is one row.
  bool isInTable_ = false;
  std::size_t rowDepth_ = 0;
  std::size_t earlierColumns_ = 0;
  std::vector<Level> levels_;
  std::string path_;
  KeyedTable::Cells cells_;
  std::uint32_t line_ = 1;
  std::uint32_t rowLine_ = 1;
  std::size_t size_ = 0;
  bool cutShort_ = false;
};

}  // namespace

std::optional<JsonFault> readJsonDocument(std::string_view text, JsonContent& content,
                                          const ReadProgress& progress) {
  RowCollector collector(content);
  return collector.parse(text, progress) ? std::nullopt : std::optional(collector.fault());
}

bool readJsonCells(std::string_view text, std::uint32_t line, KeyedTable::Cells& cells) {
  cells.clear();
  RowCollector collector(std::move(cells), line);
  const bool isValid = collector.parse(text);
  cells = collector.takeCells();
  return isValid;
}

}  // namespace twinbench
