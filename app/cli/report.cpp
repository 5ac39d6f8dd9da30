#include "app/cli/report.h"

#include <cstdio>

#include "app/cli/text_table.h"

namespace twinbench::cli {

Json jsonOf(const ErrorStatistics& error) {
  return {{"rmse", error.rmse}, {"mae", error.mae},         {"max", error.max},
          {"bias", error.bias}, {"samples", error.samples}, {"missing", error.missing}};
}

void printMessage(const std::string& message) {
  static_cast<void>(std::fputs((printable(message) + '\n').c_str(), stderr));
}

void printBytes(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size() || std::fflush(stdout) != 0) {
    throw WorkError("cannot write to standard output");
  }
}

void Report::print(const Arguments& arguments) const {
  if (arguments.json) {
    Json whole = json;
    whole["warnings"] = warnings;
    printBytes(whole.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
  } else {
    printBytes(printable(text));
  }
  for (const std::string& warning : warnings) {
    printMessage("warning: " + warning);
  }
}

ExitStatus reportFailure(const Arguments& arguments, const std::string& message, ExitStatus status) {
  printMessage("error: " + message);
  if (std::ferror(stdout) == 0) {
    Report{.json = {{"status", "error"}, {"error", message}}}.print(arguments);
  }
  return status;
}

Json orNull(const std::optional<double>& value) {
  return value ? Json(*value) : Json();
}

double secondsIn(const std::string& option, const std::string& text, double fallback) {
  return text.empty() ? fallback
                      : locateErrors(option + ' ' + text, [&] { return parseQuantity(text, "s"); });
}

TimeWindow windowOf(const Arguments& arguments) {
  return {.from = secondsIn("--from", arguments.from, -unlimited),
          .to = secondsIn("--to", arguments.to, unlimited)};
}

}  // namespace twinbench::cli
