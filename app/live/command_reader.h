#pragma once

#include <map>

#include "core/simulation/experiment.h"
#include "storage/wire/message.h"

namespace twinbench {

/// A controller's datagram.
struct CommandMessage {
  std::int64_t sequence = 0;
  std::vector<std::optional<Command<double>>> commands;  ///< For each joint; nothing if it is not named.
};

/// Reads commands strictly: a misspelt name drops the datagram, where it would otherwise command zero.
class CommandReader {
 public:
  /// Throws InputError if a joint has the name of one of a message's own keys.
  explicit CommandReader(const Experiment& experiment);

  [[nodiscard]] std::variant<CommandMessage, Refusal> read(const std::vector<MessageField>& fields) const;

 private:
  std::vector<std::string> names_;
  std::vector<Signal> commanded_;
  std::map<std::string, std::pair<std::size_t, Signal>> paths_;
};

}  // namespace twinbench
