#pragma once

#include <QJsonDocument>
#include <QJsonObject>
#include <algorithm>
#include <map>

#include "app/live/live.h"

namespace twinbench::test {

/// A wire with a clock of its own, which moves only while a session waits, or as the costs say. It ends the
/// session at `end`.
class ScriptedWire final : public Wire {
 public:
  struct Sent {
    double time = 0.0;
    Endpoint to;
    std::string bytes;

    [[nodiscard]] QJsonValue json() const { return QJsonDocument::fromJson(bytes.c_str()).object(); }
  };

  void add(double time, std::string bytes, std::uint16_t port = 5000) {
    incoming_.emplace(time, Datagram{std::move(bytes), {.port = port}, time});
    end = std::max(end, time + 0.2);
  }

  double now() override { return clock_; }

  std::optional<Datagram> receive(double deadline) override {
    std::optional<Datagram> datagram;
    if (!incoming_.empty() && incoming_.begin()->first <= std::max(deadline, clock_)) {
      datagram = std::move(incoming_.extract(incoming_.begin()).mapped());
      clock_ = std::max(clock_, datagram->arrived) + costOfReading;
    } else {
      clock_ = std::max(clock_, deadline);
    }
    if (!stalls.empty() && clock_ >= stalls.begin()->first) {
      clock_ += stalls.extract(stalls.begin()).mapped();
    }
    control.ends = clock_ >= end;
    return datagram;
  }

  void send(const Endpoint& to, std::string_view bytes) override {
    sent.push_back({clock_, to, std::string(bytes)});
  }

  /// Runs `serve` or `shadow` on this wire, and gathers its updates.
  template <class Session>
  LiveResult run(Session session, const ExperimentBundle& bundle, LiveOptions options = {}) {
    options.control = &control;
    options.onUpdate = [this](const LiveUpdate& update) {
      twin.append(update.twin);
      rig.append(update.rig);
      events.insert(events.end(), update.events.begin(), update.events.end());
    };
    return session(bundle, *this, options);
  }

  /// The texts of the events of one kind, a line each.
  [[nodiscard]] std::string told(LiveEvent::Kind kind) const {
    std::string text;
    for (const LiveEvent& event : events) {
      if (event.kind == kind) {
        text += event.text + '\n';
      }
    }
    return text;
  }

  double end = 0.0;
  double costOfReading = 0.0;       ///< s for each datagram.
  std::map<double, double> stalls;  ///< When the process loses the processor, and for how long.
  LiveControl control;
  std::vector<Sent> sent;
  Trace twin;
  Trace rig;
  std::vector<LiveEvent> events;

 private:
  double clock_ = 0.0;
  std::multimap<double, Datagram> incoming_;
};

}  // namespace twinbench::test
