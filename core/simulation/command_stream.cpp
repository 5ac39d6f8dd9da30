#include "core/simulation/command_stream.h"

#include <algorithm>

#include "core/analysis/prediction_error.h"

namespace twinbench {

CommandStream::CommandStream(const Reference& reference, const Clock& clock, double ticksPerPeriod,
                             const CommandBus& bus, NoiseSeeds seeds, bool isAveraged)
    : clock_(clock),
      ticksPerPeriod_(ticksPerPeriod),
      isAveraged_(isAveraged),
      bus_(bus),
      busSeed_(static_cast<std::uint32_t>(seeds.other(3))),
      resendPeriod_(reference.period),
      signals_{{{&reference.series[Quantity::Position], &Command<double>::position},
                {&reference.series[Quantity::Velocity], &Command<double>::velocity},
                {&reference.series[Quantity::Torque], &Command<double>::torque},
                {&reference.enable, &Command<double>::enable},
                {&reference.stiffness, &Command<double>::stiffness},
                {&reference.damping, &Command<double>::damping},
                {&reference.disturbance, &Command<double>::disturbance, false},
                {&reference.load, &Command<double>::load, false}}} {
  for (Signal& signal : signals_) {
    signal.due = signal.series->empty() ? clock.last + 1 : clock.first;
  }
}

double CommandStream::arrivalOf(Signal& signal) const {
  const std::vector<double>& times = signal.series->time;
  if (!signal.isOnBus || bus_.jitter + bus_.loss == 0) {
    return times[signal.next] + (signal.isOnBus ? bus_.delay : 0.0);
  }
  // Each draw, from 0 to 1, depends only on when the command was sent.
  const auto draw = [&](double sent, std::uint32_t which) {
    constexpr long long largestPrime32 = 4'294'967'291;  // 2³² − 5, which wraps the time in µs to 32 bits.
    return noiseState(busSeed_ + which,
                      static_cast<std::uint32_t>(std::llround(sent * 1e6) % largestPrime32)) /
           noiseModulus;
  };
  double sent = times[signal.next];
  while (draw(sent, 0) < bus_.loss) {
    const bool last = signal.next + 1 == times.size();
    sent = resendPeriod_ > 0 ? sent + resendPeriod_ : unlimited;
    if (last && std::isinf(sent)) {
      return unlimited;
    }
    if (!last && sent > times[signal.next + 1] - timeTolerance) {
      sent = times[++signal.next];
    }
  }
  return sent + bus_.delay + bus_.jitter * draw(sent, 1);
}

void CommandStream::schedule(Signal& signal) const {
  signal.due = clock_.last + 1;
  if (signal.next < signal.series->size()) {
    const double ticks =
        std::clamp((arrivalOf(signal) + timeTolerance) * clock_.rate - static_cast<double>(clock_.first), 0.0,
                   static_cast<double>(clock_.last + 1 - clock_.first) + ticksPerPeriod_);
    if (isAveraged_) {
      const double stepEnd = ticks + 0.5;  // A tick's step is centred on it.
      const auto tick = static_cast<std::int64_t>(stepEnd);
      const bool isSwitch = signal.member == &Command<double>::enable;
      signal.lateness = tick > 0 && !isSwitch ? stepEnd - static_cast<double>(tick) : 0.0;
      signal.due = clock_.first + tick;
    } else {
      constexpr double almostOne = 1 - 1e-6;  // Rounds up, but not what is whole within rounding.
      const auto periods = (static_cast<std::int64_t>(2 * ticks / ticksPerPeriod_) + 1) / 2;  // The nearest.
      signal.due = clock_.first +
                   static_cast<std::int64_t>(static_cast<double>(periods) * ticksPerPeriod_ + almostOne);
    }
  }
}

void CommandStream::send(double time, const Command<double>& command) {
  const bool isFirst = !sent_;
  if (isFirst) {
    sent_ = std::make_shared<std::array<Series, 6>>();
    resendPeriod_ = 0;
  }
  for (std::size_t i = 0; i < sent_->size(); ++i) {
    Signal& signal = signals_[i];
    Series& series = (*sent_)[i];
    const auto played = static_cast<std::ptrdiff_t>(isFirst ? 0 : signal.next);
    series.time.erase(series.time.begin(), series.time.begin() + played);
    series.value.erase(series.value.begin(), series.value.begin() + played);
    series.append(time, command.*signal.member);
    signal.series = &series;
    signal.next = 0;
    // As in any reference, the first sample is held until it is due.
    if (isFirst) {
      signal.due = clock_.first;
    } else if (signal.due > clock_.last) {
      schedule(signal);
    }
    nextChange_ = std::min(nextChange_, signal.due);
  }
}

void CommandStream::takeSamplesUpTo(std::int64_t tick) {
  nextChange_ = clock_.last + 1;
  for (Signal& signal : signals_) {
    if (signal.series->empty()) {
      continue;
    }
    double missed = 0;
    while (signal.due <= tick) {
      const double value = signal.series->value[signal.next++];
      missed += signal.due == tick ? signal.lateness * (value - held_.*signal.member) : 0.0;
      held_.*signal.member = value;
      schedule(signal);
    }
    command_.*signal.member = held_.*signal.member - missed;
    nextChange_ = std::min(nextChange_, missed != 0 ? tick + 1 : signal.due);
  }
  command_.enable = command_.enable != 0 ? 1.0 : 0.0;
}

}  // namespace twinbench
