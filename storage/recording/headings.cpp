#include "storage/recording/headings.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <unordered_map>

#include "core/base/text.h"
#include "core/base/units.h"

namespace twinbench {
namespace {

/// `list` has a space on both sides of each word.
bool isListed(std::string_view word, std::string_view list) {
  return !word.empty() && list.find(' ' + std::string(word) + ' ') != std::string_view::npos;
}

bool isSmall(char letter) {
  return letter >= 'a' && letter <= 'z';
}

bool isCapital(char letter) {
  return letter >= 'A' && letter <= 'Z';
}

/// Whether a word starts or ends at `at`, in snake case or in camel case.
bool isWordBoundary(std::string_view name, std::size_t at) {
  const auto isLetter = [](char letter) { return isSmall(letter) || isCapital(letter); };
  return at == 0 || at == name.size() || !isLetter(name[at - 1]) || !isLetter(name[at]) ||
         (isSmall(name[at - 1]) && isCapital(name[at]));
}

/// How a unit is written within a name, in lower case and with "_" for any separator.
struct NamedUnit {
  std::string_view spellings;
  std::string_view unit;
  bool onlyAtEnd = false;  ///< Elsewhere in a name it is as often another word.
};

constexpr std::array namedUnits{
    NamedUnit{"deg degs degree degrees ° angledeg posdeg", "deg"},
    NamedUnit{"cdeg centideg", "cdeg"},
    NamedUnit{"mdeg", "mdeg"},
    NamedUnit{"mrad", "mrad"},
    NamedUnit{"urad", "urad"},
    NamedUnit{"arcmin", "arcmin"},
    NamedUnit{"arcsec", "arcsec"},
    NamedUnit{"rad radians", "rad", true},
    NamedUnit{"rev revs turns rotations", "rev", true},
    NamedUnit{"rpm r_min", "rpm"},
    NamedUnit{"krpm", "krpm"},
    NamedUnit{"erpm", "ERPM"},
    NamedUnit{"rps rev_s revs_s turns_s rev_per_s", "rev/s"},
    NamedUnit{"dps degps deg_s deg_sec deg_per_s deg_per_sec degpersec", "deg/s"},
    NamedUnit{"radps rad_s rad_sec rad_per_s rad_per_sec radpersec", "rad/s"},
    NamedUnit{"mrad_s mradps", "mrad/s"},
    NamedUnit{"deg_s2", "deg/s^2"},
    NamedUnit{"rad_s2", "rad/s^2"},
    NamedUnit{"mm", "mm"},
    NamedUnit{"cm", "cm", true},
    NamedUnit{"um", "um", true},
    NamedUnit{"inch inches", "in"},
    NamedUnit{"mm_s mmps mm_sec mm_per_s", "mm/s"},
    NamedUnit{"cm_s", "cm/s"},
    NamedUnit{"mm_min", "mm/min"},
    NamedUnit{"mm_s2", "mm/s^2"},
    NamedUnit{"nm n_m", "N*m", true},
    NamedUnit{"mnm mn_m", "mN*m"},
    NamedUnit{"ncm n_cm", "N*cm"},
    NamedUnit{"nmm n_mm", "N*mm"},
    NamedUnit{"kgcm kg_cm kgfcm kgf_cm", "kgf*cm"},
    NamedUnit{"gcm g_cm gfcm gf_cm", "gf*cm"},
    NamedUnit{"ozin oz_in ozf_in inoz in_oz", "ozf*in"},
    NamedUnit{"lbin lb_in lbfin lbf_in inlb in_lb in_lbs in_lbf", "lbf*in"},
    NamedUnit{"lbft lb_ft lbf_ft ftlb ft_lb ft_lbs ft_lbf", "lbf*ft"},
    NamedUnit{"lbf", "lbf"},
    NamedUnit{"kgf", "kgf"},
    NamedUnit{"kn", "kN", true},
    NamedUnit{"ma", "mA", true},
    NamedUnit{"mv", "mV", true},
    NamedUnit{"ms msec millis milliseconds", "ms", true},
    NamedUnit{"time_ms timems", "ms"},
    NamedUnit{"time_us timeus", "us"},
    NamedUnit{"time_ns timens", "ns"},
    NamedUnit{"time_min minutes", "min", true},
    NamedUnit{"us usec micros microseconds", "us", true},
    NamedUnit{"ns nsec nanos nanoseconds", "ns", true},
    NamedUnit{"counts cnts ticks lsb pulses", "counts", true},
    NamedUnit{"pct percent", "%", true},
};

/// The unit with the longest spelling that is a word of the name; empty if there is none.
std::string_view unitWithin(std::string_view name) {
  static const auto bySpelling = [] {
    std::unordered_map<std::string_view, const NamedUnit*> units;
    for (const NamedUnit& each : namedUnits) {
      for (const auto word : std::views::split(each.spellings, ' ')) {
        units[{word.begin(), word.end()}] = &each;
      }
    }
    return units;
  }();
  std::string plain = lowerCase(name);
  std::ranges::replace_if(
      plain, [](char letter) { return letter == ' ' || letter == '/' || letter == '.' || letter == '-'; },
      '_');
  const std::size_t beforeNumber = plain.find_last_not_of("_0123456789") + 1;  // As in "time_ms_2".
  constexpr std::size_t maxSpellingBytes = 12;
  std::string_view found;
  std::size_t longest = 0;
  for (std::size_t at = 0; at < name.size(); ++at) {
    for (std::size_t end = std::min(at + maxSpellingBytes, name.size());
         end > at + longest && isWordBoundary(name, at); --end) {
      const auto named = isWordBoundary(name, end)
                             ? bySpelling.find(std::string_view(plain).substr(at, end - at))
                             : bySpelling.end();
      if (named != bySpelling.end() && (!named->second->onlyAtEnd || end == beforeNumber)) {
        found = named->second->unit;
        longest = end - at;
      }
    }
  }
  return found;
}

/// The suffixes that always state a unit.
std::string plainSuffixOf(std::string_view heading) {
  const std::string lower = lowerCase(heading);
  if (lower.ends_with("_deg_s") || lower.ends_with("deg/s") || lower.ends_with("_dps")) {
    return "deg/s";
  }
  const std::size_t separator = lower.find_last_of("_ /");
  const std::string suffix = separator == std::string::npos ? "" : lower.substr(separator + 1);
  return isListed(suffix, " ms us µs ns deg rev rpm rad mm ") ? suffix : "";
}

/// Whether unknown text in round brackets may be a unit. Words on what or where a signal is are none, nor
/// are "(joint 2)", "(FL)" and phrases.
bool mayBeUnit(std::string_view text) {
  constexpr std::string_view qualifiers =
      " measured meas actual act real true estimated est observed predicted simulated sim model commanded "
      "cmd "
      "command desired des target goal setpoint set ref reference feedback fb filtered filt smoothed "
      "unfiltered calibrated corrected unwrapped wrapped mean avg average rms peak max error abs absolute "
      "rel "
      "relative left right front rear back upper lower input output out motor rotor joint link load gear "
      "shaft encoder sensor servo base hip thigh calf knee ankle shoulder elbow wrist gripper roll pitch yaw "
      "lpf lowpass kalman ekf imu observer utc gmt local epoch unix host device wall copy ";
  if (text.find_first_of("/*^%") != std::string_view::npos || text.find("·") != std::string_view::npos) {
    return true;
  }
  constexpr std::size_t minLetters = 3;
  return text.size() >= minLetters && text.find_first_of(" _,0123456789") == std::string_view::npos &&
         !isListed(lowerCase(text), qualifiers);
}

/// Nothing if the heading does not end with a unit in brackets.
std::optional<Heading> withBracketedUnit(std::string_view heading) {
  const bool square = heading.ends_with(']');
  const std::size_t open = square ? heading.rfind('[') : heading.find('(');
  if ((!square && !heading.ends_with(')')) || open == std::string_view::npos || open == 0) {
    return std::nullopt;
  }
  const std::string_view inside = trim(heading.substr(open + 1, heading.size() - open - 2));
  const std::string name(trim(heading.substr(0, open)));
  if (parseNumber(inside)) {  // "q[0]" is an element of an array, and "torque (1)" a copy.
    const Heading whole = parseHeading(name);
    return Heading{std::string(heading), whole.unit, !whole.unit.empty()};
  }
  if (square || isUnit(inside)) {
    return Heading{name, std::string(bareUnit(inside))};
  }
  if (inside.size() > 1 && isAnyUnit(inside)) {  // "(L)" and "(K)" are as often part of a name.
    return Heading{name, std::string(bareUnit(inside)), true};
  }
  if (const std::size_t last = heading.rfind('('); last != open && heading[last - 1] == ' ') {
    const auto own = withBracketedUnit('_' + std::string(heading.substr(last)));  // As in "q (hip) (deg)".
    return own ? std::optional(Heading{std::string(heading), own->unit, true}) : std::nullopt;
  }
  const Heading before = parseHeading(name);
  const std::string unit(before.unit.empty() && mayBeUnit(inside) ? inside : before.unit);
  return unit.empty() ? std::nullopt : std::optional(Heading{std::string(heading), unit, true});
}

}  // namespace

Heading parseHeading(std::string_view cell) {
  constexpr std::size_t maxHeadingBytes = 300;  // Each pair of brackets recurses.
  std::string text(cell);
  for (auto at = text.find("\"\""); at != std::string::npos; at = text.find("\"\"", at + 1)) {
    text.erase(at, 1);
  }
  std::replace(text.begin(), text.end(), '\n', ' ');
  // Chinese and Japanese keyboards give wide brackets, and Spanish ones an ordinal for a degree.
  for (const auto& [wide, narrow] : {std::pair<std::string_view, const char*>{"（", "("},
                                     {"）", ")"},
                                     {"［", "["},
                                     {"］", "]"},
                                     {"º", "°"}}) {
    if (const std::size_t at = text.rfind(wide); at != std::string::npos) {
      text.replace(at, wide.size(), narrow);
    }
  }
  if (text.size() > maxHeadingBytes && std::ranges::count(text, '[') + std::ranges::count(text, '(') > 1) {
    return {text};
  }
  if (std::optional<Heading> heading = withBracketedUnit(text)) {
    return std::move(*heading);
  }
  const std::string suffix = plainSuffixOf(text);
  const std::string_view within = unitWithin(text);
  // "torque_n_mm" ends as a length does.
  if (!suffix.empty() && (suffix != "mm" || within != "N*mm")) {
    return {text, suffix};
  }
  return {text, std::string(within), !within.empty()};
}

RecordedChannel channelHeaded(const std::string& heading) {
  Heading parsed = parseHeading(heading);
  return {.name = std::move(parsed.name),
          .heading = heading,
          .unit = std::move(parsed.unit),
          .isUnitImplied = parsed.isUnitImplied};
}

std::string_view bareUnit(std::string_view cell) {
  if ((cell.starts_with('[') && cell.ends_with(']')) || (cell.starts_with('(') && cell.ends_with(')'))) {
    cell = trim(cell.substr(1, cell.size() - 2));
  }
  const std::string word = lowerCase(cell);
  if (isListed(word, " volt volts ")) {
    return "V";
  }
  if (isListed(word, " amp amps ampere amperes ")) {
    return "A";
  }
  // Campbell's loggers write TS under the time stamp, and RN under the record's number.
  return cell == "-" || cell == "TS" || cell == "RN" ? "" : cell;
}

bool isCountUnit(std::string_view unit) {
  return isListed(lowerCase(trim(unit.substr(0, unit.find('/')))),
                  " count counts cnt cnts cts tick ticks step steps pulse pulses lsb inc raw adc ");
}

bool isAnyUnit(std::string_view text) {
  return !trim(text).empty() && (isUnitOfKind(text, text) || isCountUnit(text));
}

}  // namespace twinbench
