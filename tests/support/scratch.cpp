#include "tests/support/scratch.h"

#include <QDir>
#include <QFileInfo>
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
  return std::string(sourceFolder) + "/" + name;
}

std::string contentsOf(const std::string& path) {
  QFile file(path.c_str());
  if (!file.open(QFile::ReadOnly)) {
    throw std::runtime_error("cannot read " + path);
  }
  return file.readAll().toStdString();
}

}  // namespace twinbench::test
