#include "storage/wire/mailbox.h"

#include <fmt/core.h>

#include <algorithm>

namespace twinbench {
namespace {

constexpr std::size_t maxMalformedReasons = 16;

}  // namespace

Mailbox::Mailbox(Wire& wire, const std::string& key, Seal::Role role, DropReporter reportDrop,
                 NonFinite nonFinite)
    : wire_(wire), reportDrop_(std::move(reportDrop)), nonFinite_(nonFinite) {
  if (!key.empty()) {
    seal_.emplace(key, role);
  }
}

bool Mailbox::poll(double deadline, const Handler& handle) {
  std::optional<Datagram> datagram = wire_.receive(deadline);
  if (!datagram) {
    return false;
  }
  const std::optional<Refusal> refusal = deliver(*datagram, handle);
  if (!refusal) {
    return true;
  }
  bool isFirstOfItsKind = dropped_.at(static_cast<std::size_t>(refusal->cause))++ == 0;
  if (refusal->cause == Refusal::Cause::Malformed && malformedReasons_.size() < maxMalformedReasons &&
      std::ranges::count(malformedReasons_, refusal->why) == 0) {
    malformedReasons_.push_back(refusal->why);
    isFirstOfItsKind = true;
  }
  if (isFirstOfItsKind) {
    reportDrop_(fmt::format("A datagram from {} was dropped: {}. More like it are only counted.",
                            datagram->from.text(), refusal->why));
  }
  return true;
}

std::optional<Refusal> Mailbox::deliver(Datagram& datagram, const Handler& handle) {
  if (datagram.bytes.size() > maxDatagramBytes) {
    return Refusal{Refusal::Cause::Oversized, fmt::format("it has more than {} bytes", maxDatagramBytes)};
  }
  if (seal_) {
    Seal::Opened opened = seal_->open(datagram.bytes);
    if (opened.greeting) {
      wire_.send(datagram.from, *opened.greeting);
    }
    if (!opened.json) {
      return opened.refusal;
    }
    datagram.bytes = std::move(*opened.json);
  }
  auto read = readMessage(datagram.bytes);
  if (nonFinite_ == NonFinite::IsMissing && std::holds_alternative<Refusal>(read)) {
    datagram.bytes = withNullForNonFinite(datagram.bytes);
    read = readMessage(datagram.bytes);
  }
  if (const Refusal* refusal = std::get_if<Refusal>(&read)) {
    return *refusal;
  }
  std::optional<Refusal> refusal =
      handle({std::move(datagram.bytes), std::get<std::vector<MessageField>>(std::move(read)), datagram.from,
              datagram.arrived});
  if (!refusal) {
    ++accepted_;
  }
  return refusal;
}

void Mailbox::send(const Endpoint& to, std::string_view json) {
  if (seal_) {
    wire_.send(to, seal_->close(json));
  } else {
    wire_.send(to, json);
  }
}

}  // namespace twinbench
