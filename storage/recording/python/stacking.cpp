#include "storage/recording/python/stacking.h"

#include <cmath>
#include <utility>

#include "storage/recording/channel_builder.h"

namespace twinbench::python {
namespace {

void makeNumbers(Array& array) {
  if (array.content == Content::Counts) {
    array.numbers.assign(array.counts.begin(), array.counts.end());
    array.counts.clear();
    array.content = Content::Numbers;
  }
}

}  // namespace

void Stack::padTo(Array& array, std::size_t rows) {
  const std::size_t count = rows * elementsIn(array.size);
  if (array.content == Content::Unread || count <= array.elements()) {
    return;
  }
  checkCells(cells_ += count - array.elements());
  makeNumbers(array);
  if (array.content == Content::Texts) {
    array.texts.resize(count);
  } else {
    array.numbers.resize(count, std::nan(""));
  }
}

bool Stack::add(std::vector<Array> element) {
  for (Array& more : element) {
    const auto [entry, isNew] = indices_.try_emplace(more.path, arrays_.size());
    if (isNew) {
      checkSize(arrays_.size(), 0);
      arrays_.push_back(more.content == Content::Unread ? more : Array{more.content, more.path, more.size});
    }
    Array& array = arrays_[entry->second];
    padTo(array, rows_);
    if (array.content != more.content) {
      makeNumbers(array);
      makeNumbers(more);
    }
    if (array.content != more.content || array.size != more.size ||
        (array.content != Content::Unread && array.elements() != rows_ * elementsIn(array.size))) {
      return false;
    }
    if (array.content != Content::Unread) {
      checkCells(cells_ += more.elements());
      array.numbers.insert(array.numbers.end(), more.numbers.begin(), more.numbers.end());
      array.counts.insert(array.counts.end(), more.counts.begin(), more.counts.end());
      array.texts.insert(array.texts.end(), more.texts.begin(), more.texts.end());
    }
  }
  ++rows_;
  return true;
}

std::optional<std::vector<Array>> Stack::finish(std::size_t elements) {
  const auto isOfARun = [&](const Array& array) {
    return !array.path.empty() && !array.size.empty() && array.size.front() > rows_ &&
           (array.size.size() > 1 || array.size.front() > maxSettingLength ||
            array.path.starts_with("/time"));
  };
  if (rows_ < elements || (rows_ > 1 && std::ranges::any_of(arrays_, isOfARun))) {
    return std::nullopt;
  }
  for (Array& array : arrays_) {
    padTo(array, rows_);
    if (array.path.ends_with("/units") && array.content == Content::Texts && array.size.empty()) {
      array.texts.resize(1);
    } else if (rows_ > 1 && array.content != Content::Unread) {
      array.size.insert(array.size.begin(), rows_);
    }
  }
  return std::move(arrays_);
}

}  // namespace twinbench::python
