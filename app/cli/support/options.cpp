#include "app/cli/support/options.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <cstdint>

#include "core/base/error.h"
#include "storage/file/output_guard.h"

namespace twinbench::cli {

Option& Option::required() {
  option_->required();
  return *this;
}

Option& Option::within(int low, int high) {
  option_->check(CLI::Range(low, high));
  return *this;
}

Option& Option::oneOf(const std::vector<std::string>& choices) {
  option_->check(CLI::IsMember(choices));
  return *this;
}

Option& Option::splitsAtCommas() {
  option_->delimiter(',');
  return *this;
}

Option& Option::excludes(const std::string& other) {
  option_->excludes(other);
  return *this;
}

Option& Option::needs(const std::string& other) {
  option_->needs(other);
  return *this;
}

Option& Option::goesWith(const Option& other) {
  option_->needs(other.option_);
  other.option_->needs(option_);
  return *this;
}

template <class Value>
Option Options::add(const std::string& name, Value& value, const std::string& help, const std::string& form) {
  CLI::Option* option = command_->add_option(name, value, help);
  if (!form.empty()) {
    option->type_name(form);
  }
  return Option(option);
}

template Option Options::add(const std::string&, std::string&, const std::string&, const std::string&);
template Option Options::add(const std::string&, std::vector<std::string>&, const std::string&,
                             const std::string&);
template Option Options::add(const std::string&, std::uint16_t&, const std::string&, const std::string&);
template Option Options::add(const std::string&, std::uint32_t&, const std::string&, const std::string&);
template Option Options::add(const std::string&, std::optional<std::uint32_t>&, const std::string&,
                             const std::string&);

void Options::flag(const std::string& name, bool& isSet, const std::string& help) {
  command_->add_flag(name, isSet, help);
}

Option Options::list(const std::string& name, std::vector<std::string>& values, const std::string& help,
                     const std::string& form) {
  return Option(command_->add_option(name, values, help + "; may be repeated")
                    ->type_name(form)
                    ->allow_extra_args(false));
}

Option Options::output(const std::string& name, std::string& path, const std::string& help, Output kind) {
  outputs_.push_back({name, &path, kind});
  return add(name, path, help, "FILE");
}

Option Options::project(std::string& path, const std::string& help) {
  project_ = &path;
  return add("--project", path, help, "FILE");
}

void Options::threads(unsigned& count) {
  constexpr int maxThreads = 1024;
  add("--threads", count, "The number of threads; the default is one for each core").within(1, maxThreads);
}

void Options::guardFiles() const {
  protectInputs(Inputs::All);
  if (project_ != nullptr && !project_->empty()) {
    noteInput(*project_);
  }
  for (const auto& [name, path, kind] : outputs_) {
    if (path->empty()) {
      continue;
    }
    if (kind == Output::Pattern) {
      checkOutput(name, *path);
    } else {
      declareOutput(name, *path, kind == Output::File ? Existing::IsReplaced : Existing::IsRefused);
    }
  }
}

std::optional<double> quantityOf(const std::string& option, const std::string& text, std::string_view siUnit,
                                 const Range& range) {
  if (text.empty()) {
    return std::nullopt;
  }
  return locateErrors(option + ' ' + text, [&] { return range.check(parseQuantity(text, siUnit), siUnit); });
}

void WindowOptions::declare(Options& options, const std::string& clock) {
  options.add("--from", from, "Leave out the samples before this time" + clock, "TIME");
  options.add("--to", to, "Leave out the samples after this time" + clock, "TIME");
}

TimeWindow WindowOptions::window() const {
  return {.from = quantityOf("--from", from, "s").value_or(-unlimited),
          .to = quantityOf("--to", to, "s").value_or(unlimited)};
}

}  // namespace twinbench::cli
