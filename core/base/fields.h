#pragma once

// A parameter is declared once: as a member of a plain struct, and as a row of that struct's `fields()`.
// Files, validation, the gain panel and the reference page all work from those rows.

#include <tuple>
#include <type_traits>

#include "core/base/error.h"
#include "core/base/parameter.h"

namespace twinbench {

template <class Owner, class Value>
struct Field {
  Value Owner::*member;
  FieldInfo info;
};

inline constexpr std::string_view allEffects = "*";

/// A member that has fields of its own. `name` becomes the first part of their paths.
template <class Owner, class Value>
struct Group {
  Value Owner::*member;
  std::string_view name;
  std::string_view omitted;  ///< The fields that this owner lacks, between spaces; or `allEffects`.

  [[nodiscard]] bool omits(const FieldInfo& info) const {
    return omitted == allEffects ? info.is(Effect) : isAmongWords(info.name, omitted);
  }
};

template <class Owner, class Value>
constexpr Field<Owner, Value> field(Value Owner::*member, const FieldInfo& info) {
  return {member, info};
}

template <class Owner, class Value>
constexpr Group<Owner, Value> group(Value Owner::*member, std::string_view name,
                                    std::string_view omitted = {}) {
  return {member, name, omitted};
}

/// A number of an optional effect.
template <class Owner>
constexpr Field<Owner, double> effect(double Owner::*member, std::string_view name, std::string_view label,
                                      Unit unit, Range range, std::string_view help, double typical,
                                      std::string_view modes = {}) {
  return {member, {name, label, unit, range, help, typical, Effect | FixedInRun, modes}};
}

/// A choice whose first entry leaves things as they are.
template <class Owner, class Value>
constexpr Field<Owner, Value> option(Value Owner::*member, std::string_view name, std::string_view label,
                                     std::string_view choices, std::string_view help) {
  return {member,
          {.name = name, .label = label, .help = help, .traits = Effect | FixedInRun, .choices = choices}};
}

/// Calls visit(path, info, member) for each field of `parameters`, which is made of groups.
template <class Parameters, class Visit>
void forEachField(Parameters& parameters, const Visit& visit) {
  const auto visitGroup = [&](const auto& entry) {
    auto& part = parameters.*entry.member;
    const std::string prefix = std::string(entry.name) + '.';
    std::apply(
        [&](const auto&... row) {
          ((entry.omits(row.info) ? void()
                                  : visit(prefix + std::string(row.info.name), row.info, part.*row.member)),
           ...);
        },
        part.fields());
  };
  std::apply([&](const auto&... entry) { (visitGroup(entry), ...); }, parameters.groups());
}

template <class Parameters>
std::vector<ParameterInfo> describeFields() {
  std::vector<ParameterInfo> described;
  const Parameters defaults;
  forEachField(defaults, [&](const std::string& path, const FieldInfo& info, auto value) {
    described.push_back({info, path, static_cast<double>(value)});
  });
  return described;
}

/// Takes the values that belong to `Parameters`, which have been checked against their ranges, and leaves
/// the other members at their defaults. Throws InputError if a required one is missing.
template <class Parameters>
Parameters fillFields(const ParameterValues& values) {
  Parameters parameters;
  forEachField(parameters, [&](const std::string& path, const FieldInfo& info, auto& member) {
    if (const auto found = values.find(path); found != values.end()) {
      member = static_cast<std::remove_reference_t<decltype(member)>>(found->second);
    } else if (info.is(Required)) {
      throw InputError(path + " is missing, and has no default. " + std::string(info.help));
    }
  });
  return parameters;
}

}  // namespace twinbench
