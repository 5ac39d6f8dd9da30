#pragma once

#include <QJsonDocument>
#include <QJsonObject>

#include "tests/support/scratch.h"

namespace twinbench::test {

/// A folder in which the command line is run.
struct CliFolder : Scratch {
  std::vector<std::string> environment{"DISPLAY="};
  std::vector<std::string> commonOptions;

  [[nodiscard]] Finished cli(std::vector<std::string> words) const {
    words.insert(words.begin(), cliProgram);
    words.insert(words.end(), commonOptions.begin(), commonOptions.end());
    return runProgram(words, path(), environment);
  }

  [[nodiscard]] QJsonValue json(std::vector<std::string> words) const {
    words.emplace_back("--json");
    return QJsonDocument::fromJson(QByteArray::fromStdString(cli(words).output)).object();
  }
};

}  // namespace twinbench::test
