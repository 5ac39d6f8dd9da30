#include "core/simulation/command_stream.h"

#include <algorithm>

#include "core/analysis/prediction_error.h"

namespace twinbench {

CommandStream::CommandStream(const Reference& reference, const Clock& clock, std::int64_t ticksPerPeriod)
    : clock_(clock),
      ticksPerPeriod_(ticksPerPeriod),
      signals_{{{&reference.series[Quantity::Position], &Command<double>::position},
                {&reference.series[Quantity::Velocity], &Command<double>::velocity},
                {&reference.series[Quantity::Torque], &Command<double>::torque},
                {&reference.enable, &Command<double>::enable}}} {
  for (Signal& signal : signals_) {
    signal.due = signal.series->empty() ? clock.last + 1 : clock.first;
  }
}

void CommandStream::schedule(Signal& signal) const {
  signal.due = clock_.last + 1;
  if (signal.next < signal.series->size()) {
    const double ticks =
        (signal.series->time[signal.next] + timeTolerance) * clock_.rate - static_cast<double>(clock_.first);
    const double periods =
        std::clamp(ticks / static_cast<double>(ticksPerPeriod_) + 0.5, 0.0, static_cast<double>(signal.due));
    signal.due = clock_.first + static_cast<std::int64_t>(periods) * ticksPerPeriod_;
  }
}

void CommandStream::takeSamplesUpTo(std::int64_t tick) {
  nextChange_ = clock_.last + 1;
  for (Signal& signal : signals_) {
    while (signal.due <= tick) {
      command_.*signal.member = signal.series->value[signal.next++];
      schedule(signal);
    }
    nextChange_ = std::min(nextChange_, signal.due);
  }
  command_.enable = command_.enable != 0 ? 1.0 : 0.0;
}

}  // namespace twinbench
