#pragma once

// What the user should know of a result. docs/reference/findings.md lists every code.

#include <string>
#include <string_view>
#include <vector>

namespace twinbench {

/// In rising order.
enum class Severity {
  Note,     ///< Something was corrected or left out, and the result is right.
  Warning,  ///< The result stands, with a limit that its reader must know.
  Error,    ///< The result is meaningless. It fails any verdict, unless the experiment accepts the code.
};

std::string_view nameOf(Severity severity);
/// Throws InputError.
Severity severityNamed(std::string_view name);

struct Finding {
  std::string code;  ///< The kind of thing that was found, such as "chatter". Programs may rely on it.
  Severity severity = Severity::Warning;
  std::string subject;  ///< The joint, channel, parameter or file that it is about, if there is one.
  std::string text;     ///< A sentence that stands alone, and so names the subject.

  static Finding note(std::string code, std::string subject, std::string text);
  static Finding warning(std::string code, std::string subject, std::string text);
  static Finding error(std::string code, std::string subject, std::string text);

  bool operator==(const Finding&) const = default;
};

/// The findings that travel with a result.
using Warnings = std::vector<Finding>;

/// Adds the findings in `more` that `warnings` does not hold yet.
void addUnique(Warnings& warnings, const Warnings& more);

/// The findings in `all` that `known` does not hold.
Warnings beyond(const Warnings& known, Warnings all);

/// Each as the sentence "`place`: text.". Those with no subject get `place` as theirs.
Warnings foundIn(std::string_view place, Warnings warnings);

/// The findings of several named sources, such as runs, each once. One that they do not all have begins with
/// the names of those that do.
Warnings pooled(const std::vector<std::pair<std::string, Warnings>>& sources);

/// "severity: text". An error also gives its code, which an experiment needs in order to accept it.
std::string labelled(const Finding& finding);

std::vector<std::string> sentencesOf(const Warnings& warnings);
std::string join(const Warnings& warnings, std::string_view separator = ", ");

/// `condensed` and `labelled`, a line for each.
std::vector<std::string> linesOf(const Warnings& warnings);

/// The first finding that makes the result meaningless, or null.
const Finding* firstError(const Warnings& warnings);

/// The codes of the errors that an experiment may accept.
const std::vector<std::string>& errorCodes();

/// Makes a warning of each error that has one of `codes`.
void acceptErrors(Warnings& warnings, const std::vector<std::string>& codes);

/// The most severe first, and otherwise in their order.
Warnings ranked(Warnings warnings);

/// For people: ranked, and with what holds for many subjects, such as a robot's joints, said once.
Warnings condensed(const Warnings& warnings);

}  // namespace twinbench
