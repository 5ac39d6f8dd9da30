#pragma once

#include <functional>
#include <string>

namespace twinbench {

/// A file or a folder that is still being made. Whatever has its name goes with this object, also when
/// Ctrl+C, SIGTERM, SIGHUP or SIGPIPE ends the program. A signal that the program catches or ignores is left
/// to it.
class Unfinished {
 public:
  /// `create` makes it, and returns its path. It may throw.
  explicit Unfinished(const std::function<std::string()>& create);
  ~Unfinished();
  Unfinished(const Unfinished&) = delete;
  Unfinished& operator=(const Unfinished&) = delete;

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

/// While one exists, the signals that `Unfinished` handles wait, and only then end the program. It is for a
/// step that must not be cut in two.
class SignalHold {
 public:
  SignalHold();
  ~SignalHold();
  SignalHold(const SignalHold&) = delete;
  SignalHold& operator=(const SignalHold&) = delete;
};

}  // namespace twinbench
