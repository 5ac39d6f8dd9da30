#include "tests/support/scratch.h"

#include <QDir>
#include <QFileInfo>
#include <QProcess>
#include <stdexcept>

namespace twinbench::test {

std::string Scratch::path(const std::string& name) const {
  return folder_.filePath(name.c_str()).toStdString();
}

std::string Scratch::write(const std::string& name, const std::string& bytes) {
  QFile file(path(name).c_str());
  QFileInfo(file).dir().mkpath(".");
  if (!file.open(QFile::WriteOnly) || file.write(QByteArray::fromStdString(bytes)) < 0) {
    throw std::runtime_error("cannot write " + path(name));
  }
  return path(name);
}

std::string Scratch::read(const std::string& name) const {
  return contentsOf(path(name));
}

std::vector<std::string> Scratch::names() const {
  std::vector<std::string> names;
  for (const QString& name : QDir(folder_.path()).entryList(QDir::AllEntries | QDir::NoDotAndDotDot)) {
    names.push_back(name.toStdString());
  }
  return names;
}

std::string sourcePath(const std::string& name) {
  return TWINBENCH_SOURCE "/" + name;
}

std::string contentsOf(const std::string& path) {
  QFile file(path.c_str());
  if (!file.open(QFile::ReadOnly)) {
    throw std::runtime_error("cannot read " + path);
  }
  return file.readAll().toStdString();
}

Finished runProgram(const std::vector<std::string>& command, const std::string& folder,
                    const std::vector<std::string>& environment) {
  QStringList words;
  for (const auto* list : {&environment, &command}) {
    for (const std::string& word : *list) {
      words << QString::fromStdString(word);
    }
  }
  QProcess process;
  process.setWorkingDirectory(folder.c_str());
  process.start("env", words);
  const bool ended = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
  return {ended ? process.exitCode() : -1, process.readAllStandardOutput().toStdString(),
          process.readAllStandardError().toStdString()};
}

}  // namespace twinbench::test
