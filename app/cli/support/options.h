#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/analysis/prediction_error.h"
#include "core/base/parameter.h"

// CLI11 is slow to compile, so commands see it only through this.
namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Option;
}  // namespace CLI

namespace twinbench::cli {

/// What an output option names.
enum class Output {
  File,
  NewFile,  ///< A file that must not exist yet.
  Pattern,  ///< The command makes its files' names from it, and declares those.
};

/// An option that has been declared, to put conditions on.
class Option {
 public:
  explicit Option(CLI::Option* option) : option_(option) {}

  Option& required();
  Option& within(int low, int high);
  Option& oneOf(const std::vector<std::string>& choices);
  Option& splitsAtCommas();
  /// `other` is the name of an option that is declared already.
  Option& excludes(const std::string& other);
  Option& needs(const std::string& other);
  /// This option and `other` each need the other.
  Option& goesWith(const Option& other);

 private:
  CLI::Option* option_;
};

/// Where a command declares its options. Each is bound to a variable, which must outlive the parse. A `name`
/// without dashes is a positional argument, and a `form` is what the help calls the value, as in "HZ".
class Options {
 public:
  explicit Options(CLI::App& command) : command_(&command) {}

  /// For text, a list of texts, and unsigned numbers.
  template <class Value>
  Option add(const std::string& name, Value& value, const std::string& help, const std::string& form = "");
  void flag(const std::string& name, bool& isSet, const std::string& help);
  /// An option that may be repeated, with one value each time.
  Option list(const std::string& name, std::vector<std::string>& values, const std::string& help,
              const std::string& form);

  /// Every option that names a file to write is declared with this.
  Option output(const std::string& name, std::string& path, const std::string& help,
                Output kind = Output::File);
  Option project(std::string& path, const std::string& help = "The project file");
  void threads(unsigned& count);

  /// After the parse, and before any work: refuses an output that is bad, or that is the project. One that is
  /// another input is refused when that is read. Throws InputError.
  void guardFiles() const;

 private:
  struct OutputOption {
    std::string name;
    const std::string* path;
    Output kind;
  };

  CLI::App* command_;
  const std::string* project_ = nullptr;
  std::vector<OutputOption> outputs_;
};

/// An option's text as a value in `siUnit`; nothing if the option was not given. Throws InputError.
std::optional<double> quantityOf(const std::string& option, const std::string& text, std::string_view siUnit,
                                 const Range& range = anyNumber().orUnlimited());

/// --from and --to.
struct WindowOptions {
  std::string from;
  std::string to;

  /// `clock` ends the help of each, as in ", on A's clock".
  void declare(Options& options, const std::string& clock = "");
  /// Throws InputError.
  [[nodiscard]] TimeWindow window() const;
};

}  // namespace twinbench::cli
