#include "app/workflow/studies/sweep_rows.h"

#include <fmt/core.h>

#include <cstdio>
#include <filesystem>
#include <fstream>

#include "app/workflow/provenance.h"
#include "core/base/text.h"
#include "storage/file/files.h"
#include "storage/recording/text/csv_writer.h"

namespace twinbench {
namespace {

std::string_view takeUntil(std::string_view& text, char end) {
  const std::string_view part = text.substr(0, text.find(end));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

/// Makes the text survive unchanged when it is written as a CSV cell and read back.
std::string asOneCell(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](char each) { return each == '"' || each == '\n' || each == '\r'; }, '\'');
  return (text.find_first_of("=+-@\t") == 0 ? "'" : "") + text;
}

}  // namespace

SweepRows::SweepRows(const StudyRequest& request, Shard shard)
    : request_(withDefaults(request)),
      shard_(shard),
      responder_(responderOf(request_)),
      plan_(responder_.parameters, request_.method == "grid", request_.samples, request_.setup.options.seed),
      values_(plan_.values(shard.index, shard.count)),
      responses_(values_.size()) {}

std::string SweepRows::header() const {
  std::string line = "sample";
  const auto add = [&](const std::string& name, const std::string& unit) {
    line += ',' + csvCell(unit.empty() ? name : name + " [" + unit + ']');
  };
  for (const VariedParameter& parameter : responder_.parameters) {
    add(parameter.name(), parameter.unit);
  }
  for (const Output& output : responder_.outputs) {
    add(output.name, output.unit);
  }
  return line + ",status,failure,findings\n";
}

std::string SweepRows::lineOf(std::size_t place, const Response& response) const {
  std::string line = std::to_string(shard_.index + place * shard_.count);
  for (const auto* numbers : {&values_[place], &response.outputs}) {
    for (const double number : *numbers) {
      line += std::isnan(number) ? "," : fmt::format(",{}", number);
    }
  }
  std::vector<std::string> codes;
  codes.reserve(response.warnings.size());
  for (const Finding& finding : response.warnings) {
    codes.push_back(finding.code);
  }
  return fmt::format("{},{},{},{}\n", line, response.failure.empty() ? "ok" : "failed",
                     csvCell(response.failure), join(codes, " "));
}

std::size_t SweepRows::take(std::string_view csv) {
  std::size_t taken = 0;
  while (csv.find('\n') != std::string_view::npos) {  // A last line with no end was cut short.
    const std::string_view line = takeUntil(csv, '\n');
    std::string_view rest = line;
    const double place =
        (parseNumber(takeUntil(rest, ',')).value_or(-1) - static_cast<double>(shard_.index)) /
        static_cast<double>(shard_.count);
    if (std::isnan(place) || place < 0 || place >= static_cast<double>(values_.size())) {
      continue;
    }
    Response response;
    for (std::size_t i = 0; i < responder_.parameters.size() + responder_.outputs.size(); ++i) {
      const std::string_view cell = takeUntil(rest, ',');
      if (i >= responder_.parameters.size()) {
        response.outputs.push_back(parseNumber(cell).value_or(std::nan("")));
      }
    }
    takeUntil(rest, ',');
    const std::size_t last = rest.rfind(',');
    for (std::string_view codes = rest.substr(last + 1); !codes.empty();) {
      response.warnings.push_back({std::string(takeUntil(codes, ' ')), Severity::Warning, "", ""});
    }
    rest = rest.substr(0, last);
    response.failure = rest.starts_with('"') ? rest.substr(1, rest.size() - 2) : rest;
    const auto index = static_cast<std::size_t>(place);
    if (responses_[index].outputs.empty() && lineOf(index, response) == std::string(line) + '\n') {
      responses_[index] = std::move(response);
      ++taken;
    }
  }
  return taken;
}

std::string SweepRows::journalSignature() const {
  return fmt::format("# An unfinished sweep, {}, shard {}/{}, by Twinbench {}\n", fingerprintOf(request_),
                     shard_.index, shard_.count, programVersion());
}

bool SweepRows::isOwnJournal(const std::string& path) const {
  const std::string expected = journalSignature();
  std::string start(expected.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == expected;
}

void SweepRows::keepJournalBeside(const std::string& file) {
  const std::string usual = file + ".part";
  request_.journal = fmt::format("{}.{}.part", file, sha256(journalSignature()).substr(0, 12));
  if (fileExists(request_.journal)) {
    return;
  }
  // Of two sweeps that start together, only one creates it.
  if (std::FILE* created = std::fopen(usual.c_str(), "wx")) {
    static_cast<void>(std::fputs((journalSignature() + header()).c_str(), created));
    static_cast<void>(std::fclose(created));
    request_.journal = usual;
  } else if (isOwnJournal(usual)) {
    request_.journal = usual;
  }
}

void SweepRows::removeJournal() const {
  if (std::error_code ignored; isOwnJournal(request_.journal)) {
    std::filesystem::remove(request_.journal, ignored);
  }
}

void SweepRows::resume() {
  const std::string& path = request_.journal;
  if (!isOwnJournal(path)) {
    writeFile(path, [&](const WriteText& write) { write(journalSignature() + header()); });
    return;
  }
  const std::string kept = readFile(path, maxSweepBytes);
  take(kept);
  std::error_code ignored;  // `take` also skips a line that is cut short, and any line appended to it.
  std::filesystem::resize_file(path, kept.rfind('\n') + 1, ignored);
}

void SweepRows::run(const StudyProgress& progress) {
  std::ofstream journal;
  if (!request_.journal.empty()) {
    resume();
    journal.open(request_.journal, std::ios::app | std::ios::binary);
  }
  const std::vector<std::size_t> wanted = missing();
  const std::size_t atOnce = responder_.rowsAtOnce();
  for (std::size_t first = 0; first < wanted.size(); first += atOnce) {
    const auto numbers = std::span(wanted).subspan(first, std::min(atOnce, wanted.size() - first));
    Responder::Rows rows(numbers.size());
    std::transform(numbers.begin(), numbers.end(), rows.begin(),
                   [&](std::size_t number) { return values_[number / shard_.count]; });
    const std::vector<Response> responses = responder_(rows);
    std::string lines;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      const std::size_t place = numbers[i] / shard_.count;
      responses_[place] = {responses[i].outputs, asOneCell(responses[i].failure), responses[i].warnings};
      lines += lineOf(place, responses_[place]);
    }
    journal << lines << std::flush;
    if (progress) {
      progress(static_cast<double>(first + numbers.size()) / static_cast<double>(wanted.size()));
    }
  }
}

std::vector<std::size_t> SweepRows::missing() const {
  std::vector<std::size_t> numbers;
  for (std::size_t place = 0; place < responses_.size(); ++place) {
    if (responses_[place].outputs.empty()) {
      numbers.push_back(shard_.index + place * shard_.count);
    }
  }
  return numbers;
}

StudyResult SweepRows::result() const {
  StudyResult result = summariseSweep(responder_, plan_.levels(), values_, responses_);
  if (plan_.size() != request_.samples) {
    result.warnings.push_back(
        Finding::note("grid-size", "",
                      fmt::format("The grid has {} levels on each axis, and so {} samples in all.",
                                  plan_.levels(), plan_.size())));
  }
  result.rows = header();
  for (std::size_t place = 0; place < responses_.size(); ++place) {
    result.rows += lineOf(place, responses_[place]);
  }
  return result;
}

}  // namespace twinbench
