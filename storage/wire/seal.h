#pragma once

// Authenticated datagrams that cannot be replayed. docs/reference/protocol.md gives the format.

#include <bitset>
#include <optional>

#include "storage/wire/message.h"

namespace twinbench {

/// The file's text without the white space around it. Throws InputError if that is too short to be safe.
std::string readKey(const std::string& path);

/// One end's state. The listener draws a token for its session, and each caller has to ask for it.
class Seal {
 public:
  enum class Role { Listener, Caller };

  /// What was in a datagram. At most one member is set; none for a greeting that a caller has taken.
  struct Opened {
    std::optional<std::string> json;
    std::optional<std::string> greeting;  ///< For the listener to send back, as it is.
    std::optional<Refusal> refusal;
  };

  Seal(std::string key, Role role);

  /// Whether a caller has the listener's token. Until it has, whatever it sends only asks for the token.
  [[nodiscard]] bool isGreeted() const { return greeted_; }

  std::string close(std::string_view json);
  Opened open(std::string_view datagram);

 private:
  [[nodiscard]] std::string sealed(char kind, std::string_view token, std::uint64_t counter,
                                   std::string_view json) const;
  [[nodiscard]] bool isAuthentic(char kind, std::string_view datagram) const;
  bool isFresh(std::uint64_t counter);
  void takeGreeting(std::uint64_t counter, std::string_view json);

  std::string key_;
  Role role_;
  std::string token_;
  bool greeted_;
  std::uint64_t sent_ = 0;
  std::uint64_t highest_ = 0;  ///< The highest counter received.
  std::bitset<1024> seen_;     ///< Bit i is for the counter `highest_` − i.
};

}  // namespace twinbench
