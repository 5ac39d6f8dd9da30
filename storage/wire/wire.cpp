#include "storage/wire/wire.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <ctime>
#include <system_error>

#include "core/base/error.h"
#include "core/base/text.h"

namespace twinbench {
namespace {

union Address {
  sockaddr any;
  sockaddr_in four;
  sockaddr_in6 six{};

  [[nodiscard]] bool isFour() const { return any.sa_family == AF_INET; }
  [[nodiscard]] socklen_t size() const { return isFour() ? sizeof(four) : sizeof(six); }
};

Address addressOf(const Endpoint& endpoint) {
  Address address;
  if (in_addr four{};
      inet_pton(AF_INET, endpoint.host == "localhost" ? "127.0.0.1" : endpoint.host.c_str(), &four) == 1) {
    address.four = {AF_INET, htons(endpoint.port), four};
  } else if (in6_addr six{}; inet_pton(AF_INET6, endpoint.host.c_str(), &six) == 1) {
    address.six = {AF_INET6, htons(endpoint.port), 0, six};
  } else {
    throw InputError(inQuotes(endpoint.host) + " is not an IP address, such as 127.0.0.1 or ::1");
  }
  return address;
}

Endpoint endpointOf(const Address& address) {
  std::array<char, INET6_ADDRSTRLEN> host{};
  if (address.isFour()) {
    inet_ntop(AF_INET, &address.four.sin_addr, host.data(), host.size());
    return {host.data(), ntohs(address.four.sin_port)};
  }
  inet_ntop(AF_INET6, &address.six.sin6_addr, host.data(), host.size());
  return {host.data(), ntohs(address.six.sin6_port)};
}

timespec timeOn(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return time;
}

double secondsBetween(const timespec& from, const timespec& to) {
  return static_cast<double>(to.tv_sec - from.tv_sec) + 1e-9 * static_cast<double>(to.tv_nsec - from.tv_nsec);
}

/// How long the datagram has lain in the socket. The kernel stamps it on the calendar's clock, which can be
/// set.
double ageOf(msghdr& message) {
  const cmsghdr* header = CMSG_FIRSTHDR(&message);
  if (header == nullptr || header->cmsg_type != SCM_TIMESTAMPNS) {
    return 0;
  }
  timespec stamp{};
  std::memcpy(&stamp, CMSG_DATA(header), sizeof(stamp));
  const double age = secondsBetween(stamp, timeOn(CLOCK_REALTIME));
  constexpr double maxAge = 60;  // s. A greater age is taken to mean that the clock was set.
  return age > 0 && age < maxAge ? age : 0.0;
}

}  // namespace

std::string Endpoint::text() const {
  return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port)
                                             : fmt::format("[{}]:{}", host, port);
}

bool Endpoint::isLoopback() const {
  const Address address = addressOf(*this);
  return address.isFour() ? ntohl(address.four.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET
                          : IN6_IS_ADDR_LOOPBACK(&address.six.sin6_addr);
}

void requireKeyBeyondLoopback(const Endpoint& endpoint, std::string_view key) {
  if (!endpoint.isLoopback() && key.empty()) {
    throw InputError(endpoint.host +
                     " is not a loopback address, so it needs a shared key, with which every message is "
                     "authenticated. Give a key file");
  }
}

UdpWire::UdpWire(const Endpoint& local, std::string_view key) : buffer_(maxDatagramBytes + 1, '\0') {
  requireKeyBeyondLoopback(local, key);
  Address address = addressOf(local);
  socket_ = socket(address.any.sa_family, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (socket_ < 0 || bind(socket_, &address.any, address.size()) != 0) {
    const int cause = errno;
    close(socket_);
    throw InputError(
        fmt::format("cannot listen on {}: {}{}", local.text(), std::generic_category().message(cause),
                    cause == EADDRINUSE ? ". Choose another port, or end the program that has it" : ""));
  }
  const int on = 1;
  const int room = 1 << 21;  // The system may grant less.
  setsockopt(socket_, SOL_SOCKET, SO_TIMESTAMPNS, &on, sizeof(on));
  setsockopt(socket_, SOL_SOCKET, SO_RCVBUF, &room, sizeof(room));
  socklen_t size = sizeof(address);
  getsockname(socket_, &address.any, &size);
  local_ = endpointOf(address);
}

UdpWire::~UdpWire() {
  close(socket_);
}

double UdpWire::now() {
  return secondsBetween({}, timeOn(CLOCK_MONOTONIC));
}

std::optional<Datagram> UdpWire::receive(double deadline) {
  constexpr double maxWait = 3600.0;  // s, since the deadline may be infinite.
  if (const double left = std::min(deadline - now(), maxWait); left > 0) {
    const timespec timeout{static_cast<time_t>(left), static_cast<long>(1e9 * (left - std::floor(left)))};
    pollfd watched{socket_, POLLIN, 0};
    ppoll(&watched, 1, &timeout, nullptr);
  }
  Address from;
  iovec room{buffer_.data(), buffer_.size()};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(timespec))> control{};
  msghdr message{&from, sizeof(from), &room, 1, control.data(), control.size(), 0};
  const ssize_t size = recvmsg(socket_, &message, 0);
  if (size < 0) {
    return std::nullopt;
  }
  const double age = ageOf(message);
  return Datagram{buffer_.substr(0, size), endpointOf(from), now() - age};
}

void UdpWire::send(const Endpoint& to, std::string_view bytes) {
  const Address address = addressOf(to);
  sendto(socket_, bytes.data(), bytes.size(), 0, &address.any, address.size());
}

}  // namespace twinbench
