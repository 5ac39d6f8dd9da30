#include "storage/wire/seal.h"

#include <fmt/format.h>
#include <openssl/crypto.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>

#include <charconv>
#include <utility>

#include "core/base/error.h"
#include "core/base/text.h"
#include "storage/file/files.h"

namespace twinbench {
namespace {

// "MAC TOKEN COUNTER JSON", with the first two in hexadecimal.
constexpr std::size_t macDigits = 64;
constexpr std::size_t tokenDigits = 32;
constexpr std::size_t counterAt = macDigits + tokenDigits + 2;
constexpr std::size_t minKeyLength = 32;
constexpr std::size_t maxKeyFileBytes = 4096;
constexpr std::uint64_t maxCounter = 1ULL << 53;  // A greeting's JSON holds it as a double.

// The MAC also covers a letter for the kind, so that no datagram passes for one of another kind.
constexpr char fromCaller = 'c';
constexpr char fromListener = 'l';
constexpr char greeting = 'g';

std::string macOf(const std::string& key, char kind, std::string_view body) {
  std::vector<unsigned char> text{static_cast<unsigned char>(kind)};
  text.insert(text.end(), body.begin(), body.end());
  std::array<unsigned char, macDigits / 2> mac{};
  if (HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()), text.data(), text.size(), mac.data(),
           nullptr) == nullptr) {
    throw WorkError("OpenSSL has no HMAC-SHA-256");
  }
  return fmt::format("{:02x}", fmt::join(mac, ""));
}

std::string drawToken() {
  std::array<unsigned char, tokenDigits / 2> bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1) {
    throw WorkError("the system gives no random numbers");
  }
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

Seal::Opened refused(Refusal::Cause cause, const char* why) {
  return {.refusal = Refusal{cause, why}};
}

}  // namespace

std::string readKey(const std::string& path) {
  const std::string bytes = readFile(path, maxKeyFileBytes);
  std::string key(trim(std::string_view(bytes).substr(bytes.starts_with("\uFEFF") ? 3 : 0)));
  if (key.size() < minKeyLength) {
    throw InputError(fmt::format("{}: a key needs at least {} characters. `openssl rand -hex 32` makes one",
                                 path, minKeyLength));
  }
  return key;
}

Seal::Seal(std::string key, Role role)
    : key_(std::move(key)), role_(role), token_(drawToken()), greeted_(role == Role::Listener) {
  seen_.set();
}

std::string Seal::sealed(char kind, std::string_view token, std::uint64_t counter,
                         std::string_view json) const {
  const std::string body = fmt::format("{} {} {}", token, counter, json);
  return macOf(key_, kind, body) + ' ' + body;
}

std::string Seal::close(std::string_view json) {
  return sealed(role_ == Role::Listener ? fromListener : fromCaller, token_, ++sent_, json);
}

bool Seal::isAuthentic(char kind, std::string_view datagram) const {
  return datagram.size() > counterAt && datagram[macDigits] == ' ' &&
         CRYPTO_memcmp(macOf(key_, kind, datagram.substr(macDigits + 1)).data(), datagram.data(),
                       macDigits) == 0;
}

Seal::Opened Seal::open(std::string_view datagram) {
  const bool listens = role_ == Role::Listener;
  const bool greets = !listens && isAuthentic(greeting, datagram);
  if (!greets && !isAuthentic(listens ? fromCaller : fromListener, datagram)) {
    return refused(Refusal::Cause::Forged, "it is not signed with the key");
  }
  const std::string_view token = datagram.substr(macDigits + 1, tokenDigits);
  std::uint64_t counter = 0;
  const auto [end, fault] = std::from_chars(datagram.begin() + counterAt, datagram.end(), counter);
  if (fault != std::errc() || counter >= maxCounter || end == datagram.end() || *end != ' ') {
    return refused(Refusal::Cause::Malformed, "it has no counter after its token");
  }
  const std::string_view json(end + 1, datagram.end());
  if (token != token_ && listens) {
    MessageText text;
    text.text("token", token_);
    text.number("counter", static_cast<double>(highest_));
    return {.greeting = sealed(greeting, token, sent_, text.json())};
  }
  if (token == token_ && greets) {
    takeGreeting(counter, json);
    return {};
  }
  if (token != token_ || !isFresh(counter)) {
    return refused(Refusal::Cause::Replayed, "its counter has been used, or it is of another session");
  }
  return {.json = std::string(json)};
}

/// Only the answer to a token that has just been drawn is sure to be new. Any other means, at most, that the
/// listener has started again.
void Seal::takeGreeting(std::uint64_t counter, std::string_view json) {
  token_ = drawToken();
  const auto read = readMessage(json);
  const auto* fields = std::get_if<std::vector<MessageField>>(&read);
  if (std::exchange(greeted_, false) || fields == nullptr) {
    return;
  }
  for (const MessageField& field : *fields) {
    if (field.path == "token") {
      token_ = field.text;
    } else if (field.path == "counter" && field.value >= 0 && field.value < maxCounter) {
      sent_ = static_cast<std::uint64_t>(field.value);
    }
  }
  greeted_ = true;
  highest_ = counter;
  seen_.set();
}

/// Anti-replay by a sliding window: each counter passes once, and none that is older than the window.
bool Seal::isFresh(std::uint64_t counter) {
  if (counter > highest_) {
    seen_ <<= std::min<std::uint64_t>(counter - highest_, seen_.size());
    highest_ = counter;
  }
  const std::uint64_t age = highest_ - counter;
  if (age >= seen_.size() || seen_[age]) {
    return false;
  }
  seen_[age] = true;
  return true;
}

}  // namespace twinbench
