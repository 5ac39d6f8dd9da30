#pragma once

// A failure to store a result is reported as a finding, so that the result is not lost.

#include <exception>
#include <string>

#include "core/base/error.h"

namespace twinbench {

inline constexpr const char* notStoredCode = "not-stored";

/// `what` begins a sentence, such as "The run".
inline Finding notStored(const std::string& what, const std::string& cause) {
  return Finding::error("not-stored", "", what + " could not be stored: " + cause + '.');
}

/// Calls `store`, and returns whether it succeeded. If not, `findings` gets the cause as an error.
template <class Store>
bool tryToStore(const std::string& what, Warnings& findings, const Store& store) {
  try {
    store();
    return true;
  } catch (const std::exception& error) {
    findings.push_back(notStored(what, error.what()));
    return false;
  }
}

}  // namespace twinbench
