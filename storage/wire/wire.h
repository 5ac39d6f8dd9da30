#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace twinbench {

struct Endpoint {
  std::string host = "127.0.0.1";  ///< An IPv4 or IPv6 address, and never a name to look up.
  std::uint16_t port = 0;

  [[nodiscard]] std::string text() const;
  /// Throws InputError if the host is no address.
  [[nodiscard]] bool isLoopback() const;

  bool operator==(const Endpoint&) const = default;
};

/// Throws InputError if the endpoint is beyond this machine and there is no key.
void requireKeyBeyondLoopback(const Endpoint& endpoint, std::string_view key);

inline constexpr std::size_t maxDatagramBytes = 16'384;  // Bytes.

struct Datagram {
  std::string bytes;  ///< Cut to `maxDatagramBytes` + 1 if it is longer.
  Endpoint from;
  double arrived = 0.0;  ///< As `Wire::now`.
};

/// Datagrams and a clock: all that a live session knows of the world, so that a test can stand in for both.
class Wire {
 public:
  virtual ~Wire() = default;

  /// In s, on a steady clock.
  virtual double now() = 0;
  /// The next datagram. It waits for one until `deadline`, which may have passed.
  virtual std::optional<Datagram> receive(double deadline) = 0;
  /// It never waits, so a datagram may be lost.
  virtual void send(const Endpoint& to, std::string_view bytes) = 0;
};

class UdpWire final : public Wire {
 public:
  /// Port 0 takes any that is free. `key` is only looked at as `requireKeyBeyondLoopback` does. Throws
  /// InputError.
  explicit UdpWire(const Endpoint& local, std::string_view key = {});
  ~UdpWire() override;
  UdpWire(const UdpWire&) = delete;
  UdpWire& operator=(const UdpWire&) = delete;

  [[nodiscard]] const Endpoint& local() const { return local_; }

  double now() override;
  std::optional<Datagram> receive(double deadline) override;
  void send(const Endpoint& to, std::string_view bytes) override;

 private:
  int socket_ = -1;
  Endpoint local_;
  std::string buffer_;
};

}  // namespace twinbench
