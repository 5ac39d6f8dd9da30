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

/// The least of 1, 10, 100 and 1000 that makes every value whole, as far as a 32-bit float can say; or 0.
double countsPerUnit(std::span<const double> values) {
  constexpr double tolerance = 0.01;  // Counts.
  for (const double factor : {1.0, 10.0, 100.0, 1000.0}) {
    if (std::ranges::none_of(values, [&](double value) {
          const double counts = std::abs(value) * factor + tolerance;
          return counts < 0x1p62 &&
                 counts - static_cast<double>(static_cast<std::int64_t>(counts)) > 2 * tolerance;
        })) {
      return factor;
    }
  }
  return 0.0;
}

/// A signal that only jumps between two levels, one of which has the bit, has no small negative values.
bool nearsZeroFromBelow(std::span<const double> values, double factor, int bit) {
  constexpr double maxRatio = 0.5;  // Of the smallest magnitude to the largest. Heuristic.
  double smallest = HUGE_VAL;
  double largest = 0.0;
  const double sign = std::ldexp(1.0, bit);
  for (const double value : values) {
    if (const double magnitude = value * factor - sign; magnitude > 0) {
      smallest = std::min(smallest, magnitude);
      largest = std::max(largest, magnitude);
    }
  }
  return smallest <= maxRatio * largest;
}

/// The steps at which the decoded sign changes, summed, as a fraction of the same steps undecoded.
double relativeJumps(std::span<const double> values, double factor, const ChannelChoice& choice) {
  const double sign = std::ldexp(1.0, widthOf(choice) - 1);
  double raw = 0.0;
  double decoded = 0.0;
  bool isEverNegative = false;
  double last = std::nan("");
  for (const double logged : values) {
    if (std::isnan(logged)) {
      continue;
    }
    const double value = factor == 1 ? logged : std::round(logged * factor);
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

void decodeSigns(std::span<double> values, const ChannelChoice& choice) {
  if (choice.signedBits == 0 && choice.signBit == 0) {
    return;
  }
  const char* const key = choice.signedBits > 0 ? "signed_bits" : "sign_bit";
  const double factor = countsPerUnit(values);
  if (factor == 0) {
    throw InputError(fmt::format("channel {} has values that are not whole counts, so `{}` cannot decode it",
                                 inQuotes(choice.channel), key));
  }
  const double end = std::ldexp(1.0, widthOf(choice));
  for (double& value : values) {
    const double counts = std::round(value * factor);
    if (counts >= end) {
      throw InputError(
          fmt::format("channel {} has the value {}, which needs more than the {} bits that `{}` gives it",
                      inQuotes(choice.channel), value, widthOf(choice), key));
    }
    value = decodeSign(counts, choice) / factor;
  }
}

std::string describeUnsignedRegister(const std::string& channel, std::span<const double> values,
                                     bool triesSignBits) {
  constexpr double maxRelativeJumps = 0.25;  // Heuristic.
  double highest = 0.0;
  double largestStep = 0.0;
  double last = std::nan("");
  for (const double value : values) {
    if (value < 0) {
      return {};
    }
    highest = std::max(highest, value);  // With NaN second, it keeps the first.
    largestStep = std::max(largestStep, std::abs(value - last));
    last = std::isnan(value) ? last : value;
  }
  // A step of sign - decoded or more, that is over four times the decoded one, exceeds 0.8 sign.
  if (largestStep * 2 * (1 + maxRelativeJumps) < highest) {
    return {};
  }
  const double factor = countsPerUnit(values);
  const double counts = std::round(highest * factor);
  static const std::array<ChannelChoice, 6> registers{{{.signedBits = 16},
                                                       {.signedBits = 24},
                                                       {.signedBits = 32},
                                                       {.signBit = 10},
                                                       {.signBit = 11},
                                                       {.signBit = 15}}};
  for (const ChannelChoice& each : registers) {
    if (std::ilogb(counts) == widthOf(each) - 1 &&
        (each.signBit == 0 || (triesSignBits && nearsZeroFromBelow(values, factor, each.signBit))) &&
        relativeJumps(values, factor, each) < maxRelativeJumps) {
      return fmt::format(
          "channel {0} jumps as a signed register does that is logged as unsigned: {1:.7g} would be {2:.7g}. "
          "If it "
          "is one, write {{ channel = {0}, {3} = {4} }}",
          inQuotes(channel), highest, decodeSign(counts, each) / factor,
          each.signBit > 0 ? "sign_bit" : "signed_bits", each.signBit + each.signedBits);
    }
  }
  return {};
}

}  // namespace twinbench
