#include "storage/recording/signals/registers.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/text.h"

namespace twinbench {
namespace {

int widthOf(const ChannelChoice& choice) {
  return choice.signedBits > 0 ? choice.signedBits : choice.signBit + 1;
}

/// The steps at which the decoded sign changes, summed, as a fraction of the same steps undecoded.
double relativeJumps(std::span<const double> values, const ChannelChoice& choice) {
  const double sign = std::ldexp(1.0, widthOf(choice) - 1);
  double raw = 0.0;
  double decoded = 0.0;
  bool isEverNegative = false;
  double last = std::nan("");
  for (const double value : values) {
    if (std::isnan(value)) {
      continue;
    }
    if (!std::isnan(last) && (value >= sign) != (last >= sign)) {
      raw += std::abs(value - last);
      decoded += std::abs(decodeSign(value, choice) - decodeSign(last, choice));
    }
    isEverNegative = isEverNegative || (value >= sign && decodeSign(value, choice) < 0);
    last = value;
  }
  return raw > 0 && isEverNegative ? decoded / raw : HUGE_VAL;
}

}  // namespace

double decodeSign(double value, const ChannelChoice& choice) {
  if (choice.signedBits == 0 && choice.signBit == 0) {
    return value;
  }
  const double sign = std::ldexp(1.0, widthOf(choice) - 1);
  if (!(value >= sign)) {
    return value;
  }
  return choice.signedBits > 0 ? value - 2 * sign : sign - value;
}

void checkFitsRegister(std::span<const double> values, const ChannelChoice& choice) {
  const double end = choice.signedBits + choice.signBit > 0 ? std::ldexp(1.0, widthOf(choice)) : HUGE_VAL;
  if (const auto beyond = std::ranges::find_if(values, [&](double value) { return value >= end; });
      beyond != values.end()) {
    throw InputError(
        fmt::format("channel {} has the value {}, which needs more than the {} bits that `{}` gives it",
                    inQuotes(choice.channel), *beyond, widthOf(choice),
                    choice.signedBits > 0 ? "signed_bits" : "sign_bit"));
  }
}

std::string describeUnsignedRegister(const std::string& channel, std::span<const double> values,
                                     bool triesSignBits) {
  constexpr double maxRelativeJumps = 0.25;  // Heuristic.
  double highest = 0.0;
  for (const double value : values) {
    if (value < 0 || value > std::floor(value)) {
      return {};
    }
    highest = std::max(highest, value);  // With NaN second, it keeps the first.
  }
  static const std::array<ChannelChoice, 6> registers{{{.signedBits = 16},
                                                       {.signedBits = 24},
                                                       {.signedBits = 32},
                                                       {.signBit = 10},
                                                       {.signBit = 11},
                                                       {.signBit = 15}}};
  for (const ChannelChoice& each : registers) {
    if (std::ilogb(highest) == widthOf(each) - 1 && (each.signBit == 0 || triesSignBits) &&
        relativeJumps(values, each) < maxRelativeJumps) {
      return fmt::format(
          "channel {0} jumps as a signed register does that is logged as unsigned: {1:.0f} would be {2:.0f}. "
          "If it "
          "is one, write {{ channel = {0}, {3} = {4} }}",
          inQuotes(channel), highest, decodeSign(highest, each),
          each.signBit > 0 ? "sign_bit" : "signed_bits", each.signBit + each.signedBits);
    }
  }
  return {};
}

}  // namespace twinbench
