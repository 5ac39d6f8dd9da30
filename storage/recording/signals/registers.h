#pragma once

// Signed registers that a logger has written as unsigned numbers.

#include <span>

#include "storage/recording/signals/channel_choice.h"

namespace twinbench {

/// The value that the register stands for, under the choice's `signedBits` or `signBit`. A value that is
/// negative already stays as it is.
double decodeSign(double value, const ChannelChoice& choice);

/// `decodeSign` for a whole channel. Its logger may have divided the register by 10, 100 or 1000, which the
/// values show. Throws InputError if they do not fit the register.
void decodeSigns(std::span<double> values, const ChannelChoice& choice);

/// A sentence with advice if `values`, which are in order of time, look like such a register; else empty.
/// They do if they are whole counts and not negative, and if decoding makes the steps at which the sign
/// changes far smaller. Widths of 16, 24 and 32 bits are tried, and with `triesSignBits` the bits 10, 11
/// and 15.
std::string describeUnsignedRegister(const std::string& channel, std::span<const double> values,
                                     bool triesSignBits);

}  // namespace twinbench
