#include "storage/wire/mailbox.h"

#include <fmt/core.h>

#include <algorithm>

namespace twinbench {
namespace {

constexpr std::size_t maxSlips = 16;

}  // namespace

Mailbox::Mailbox(Wire& wire, const std::string& key, Seal::Role role, Complaint complain, NonFinite nonFinite)
    : wire_(wire), complain_(std::move(complain)), nonFinite_(nonFinite) {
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
  bool isNews = dropped_.at(static_cast<std::size_t>(refusal->cause))++ == 0;
  if (refusal->cause == Refusal::Cause::Malformed && slips_.size() < maxSlips &&
      std::ranges::count(slips_, refusal->why) == 0) {
    slips_.push_back(refusal->why);
    isNews = true;
  }
  if (isNews) {
    complain_(fmt::format("A datagram from {} was dropped: {}. More like it are only counted.",
                          datagram->from.text(), refusal->why));
  }
  return true;
}

std::optional<Refusal> Mailbox::deliver(Datagram& datagram, const Handler& handle) {
  if (datagram.bytes.size() > largestDatagram) {
    return Refusal{Refusal::Cause::Oversized, fmt::format("it has more than {} bytes", largestDatagram)};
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
  accepted_ += refusal ? 0 : 1;
  return refusal;
}

void Mailbox::send(const Endpoint& to, std::string_view json) {
  seal_ ? wire_.send(to, seal_->close(json)) : wire_.send(to, json);
}

}  // namespace twinbench
