#pragma once

#include <cerrno>
#include <string>
#include <system_error>

namespace twinbench {

/// Why a write failed, from its errno, and what the user can do about it.
inline std::string writeFault(int number) {
  std::string text = std::generic_category().message(number);
  if (number == ENOSPC || number == EDQUOT) {
    text += ". Free some space, and try again";
  } else if (number == EROFS || number == EACCES) {
    text += ". Use a folder that you can write to";
  } else if (number == ENOENT) {
    text += ". Make the folder that is to hold it first";
  }
  return text;
}

}  // namespace twinbench
