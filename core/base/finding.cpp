#include "core/base/finding.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/base/error.h"
#include "core/base/text.h"

namespace twinbench {
namespace {

constexpr std::array<std::string_view, 3> severityNames{"note", "warning", "error"};

/// Beyond this many of one code, only the first are spelt out.
constexpr std::size_t maxOfOneCode = 3;
constexpr std::size_t maxSubjects = 12;

/// Findings of one code whose sentences differ only in their subject.
struct AlikeFindings {
  Finding first;
  std::string pattern;  ///< The sentence without the subject.
  std::vector<std::string> subjects;
};

std::string patternOf(const Finding& finding) {
  std::string pattern = finding.text;
  if (const std::size_t at = pattern.find(finding.subject); at != std::string::npos) {
    pattern.erase(at, finding.subject.size());
  }
  return pattern;
}

std::string listOf(std::vector<std::string> subjects) {
  if (const std::size_t count = subjects.size(); count > maxSubjects) {
    subjects.resize(maxSubjects);
    return fmt::format("{} and {} more", join(subjects), count - maxSubjects);
  }
  return join(subjects);
}

std::vector<AlikeFindings> groupsOf(const Warnings& warnings) {
  std::vector<AlikeFindings> groups;
  for (const Finding& finding : ranked(warnings)) {
    const std::string pattern = patternOf(finding);
    auto group = std::find_if(groups.begin(), groups.end(), [&](const AlikeFindings& other) {
      return other.first.code == finding.code && other.first.severity == finding.severity &&
             other.pattern == pattern;
    });
    if (group == groups.end()) {
      group = groups.insert(group, AlikeFindings{finding, pattern});
    }
    addUnique(group->subjects, {finding.subject});
  }
  return groups;
}

}  // namespace

std::string_view nameOf(Severity severity) {
  return severityNames.at(static_cast<std::size_t>(severity));
}

Severity severityNamed(std::string_view name) {
  const auto* found = std::find(severityNames.begin(), severityNames.end(), name);
  if (found == severityNames.end()) {
    throw InputError(inQuotes(name) + " is not a severity");
  }
  return static_cast<Severity>(found - severityNames.begin());
}

Finding Finding::note(std::string code, std::string subject, std::string text) {
  return {std::move(code), Severity::Note, std::move(subject), std::move(text)};
}

Finding Finding::warning(std::string code, std::string subject, std::string text) {
  return {std::move(code), Severity::Warning, std::move(subject), std::move(text)};
}

Finding Finding::error(std::string code, std::string subject, std::string text) {
  return {std::move(code), Severity::Error, std::move(subject), std::move(text)};
}

void addUnique(Warnings& warnings, const Warnings& more) {
  for (const Finding& finding : more) {
    if (std::find(warnings.begin(), warnings.end(), finding) == warnings.end()) {
      warnings.push_back(finding);
    }
  }
}

Warnings beyond(const Warnings& known, Warnings all) {
  std::erase_if(all, [&](const Finding& each) { return std::count(known.begin(), known.end(), each) > 0; });
  return all;
}

Warnings foundIn(std::string_view place, Warnings warnings) {
  for (Finding& finding : warnings) {
    finding.text = fmt::format("{}: {}{}", place, finding.text, finding.text.ends_with('.') ? "" : ".");
    if (finding.subject.empty()) {
      finding.subject = place;
    }
  }
  return warnings;
}

Warnings pooled(const std::vector<std::pair<std::string, Warnings>>& sources) {
  Warnings all;
  for (const auto& source : sources) {
    addUnique(all, source.second);
  }
  for (Finding& finding : all) {
    std::vector<std::string> names;
    for (const auto& [name, own] : sources) {
      if (std::find(own.begin(), own.end(), finding) != own.end()) {
        names.push_back(name);
      }
    }
    if (names.size() < sources.size()) {
      finding.text.insert(0, listOf(names) + ": ");
    }
  }
  return all;
}

std::string labelled(const Finding& finding) {
  return fmt::format("{}: {}{}", nameOf(finding.severity), finding.text,
                     finding.severity == Severity::Error ? " [" + finding.code + ']' : "");
}

std::vector<std::string> linesOf(const Warnings& warnings) {
  std::vector<std::string> lines;
  for (const Finding& finding : condensed(warnings)) {
    lines.push_back(labelled(finding));
  }
  return lines;
}

std::vector<std::string> sentencesOf(const Warnings& warnings) {
  std::vector<std::string> sentences;
  sentences.reserve(warnings.size());
  for (const Finding& finding : warnings) {
    sentences.push_back(finding.text);
  }
  return sentences;
}

std::string join(const Warnings& warnings, std::string_view separator) {
  return join(sentencesOf(warnings), separator);
}

const Finding* firstError(const Warnings& warnings) {
  const auto found = std::find_if(warnings.begin(), warnings.end(),
                                  [](const Finding& finding) { return finding.severity == Severity::Error; });
  return found == warnings.end() ? nullptr : &*found;
}

const std::vector<std::string>& errorCodes() {
  static const std::vector<std::string> codes{
      "bad-track",         "beyond-stroke",      "doubtful-mapping",    "fit-diverges",    "implausible-unit",
      "inertia-too-large", "loop-gap",           "mixed-devices",       "mujoco-solver",   "no-fit",
      "no-match",          "no-reference",       "start-outside-range", "too-little-data", "unknown-unit",
      "unsigned-register", "worse-than-command", "worse-than-start",    "wrong-scale"};
  return codes;
}

void acceptErrors(Warnings& warnings, const std::vector<std::string>& codes) {
  for (Finding& finding : warnings) {
    if (finding.severity == Severity::Error &&
        std::find(codes.begin(), codes.end(), finding.code) != codes.end()) {
      finding.severity = Severity::Warning;
      finding.text += " The experiment accepts this.";
    }
  }
}

Warnings ranked(Warnings warnings) {
  std::stable_sort(warnings.begin(), warnings.end(),
                   [](const Finding& a, const Finding& b) { return a.severity > b.severity; });
  return warnings;
}

Warnings condensed(const Warnings& warnings) {
  struct OfCode {
    std::size_t groups = 0;
    std::size_t lastShown = 0;
    std::size_t hidden = 0;
    std::vector<std::string> hiddenSubjects;
  };
  Warnings shown;
  std::map<std::pair<std::string, Severity>, OfCode> codes;
  for (AlikeFindings& group : groupsOf(warnings)) {
    OfCode& ofCode = codes[{group.first.code, group.first.severity}];
    if (++ofCode.groups > maxOfOneCode && !group.first.subject.empty()) {
      ofCode.hidden += group.subjects.size();
      addUnique(ofCode.hiddenSubjects, group.subjects);
      continue;
    }
    if (group.subjects.size() > 1) {
      group.subjects.erase(group.subjects.begin());
      group.first.text += fmt::format(" This also holds for {}.", listOf(group.subjects));
    }
    ofCode.lastShown = shown.size();
    shown.push_back(group.first);
  }
  for (const auto& [code, ofCode] : codes) {
    if (ofCode.hidden > 0) {
      shown[ofCode.lastShown].text +=
          fmt::format(" And {} more of this kind, for {}.", ofCode.hidden, listOf(ofCode.hiddenSubjects));
    }
  }
  return shown;
}

}  // namespace twinbench
