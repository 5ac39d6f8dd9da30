#pragma once

#include <functional>

#include "storage/recording/python/pickle.h"
#include "storage/recording/python/strided_array.h"

namespace twinbench::python {

/// Gives the bytes of one of PyTorch's storages, by its key. They must stay valid.
using Storages = std::function<std::string_view(std::string_view key)>;

/// The numbers, texts, NumPy arrays and PyTorch tensors in a pickle's dicts and lists. A path is empty, or
/// starts with "/" or "[". A list of like values is one array. Any other object is `Unread`. `cells` counts
/// the values. Throws InputError.
std::vector<Array> arraysIn(const Pickle& pickle, const Storages& storages, std::endian order,
                            std::size_t& cells);

/// The type of a storage's elements, from its identity in the pickle.
DataType storageType(const Pickle& pickle, const Pickle::Value& storage);

}  // namespace twinbench::python
