// The start of every test program:  PROGRAM TEST [Qt Test's arguments]
#include <QCoreApplication>
#include <QTest>
#include <iostream>
#include <map>

#include "tests/support/registry.h"

#ifdef TWINBENCH_WINDOW_TESTS
#include <QApplication>
#endif

namespace twinbench::test {
namespace {

auto& registry() {
  static std::map<std::string, TestClass> tests;
  return tests;
}

}  // namespace

bool registerTest(std::string_view file, TestClass test) {
  constexpr std::string_view folder = "tests/";
  file.remove_prefix(file.rfind(folder) + folder.size());
  file.remove_suffix(std::string_view("_test.cpp").size());
  registry().emplace(file, std::move(test));
  return true;
}

}  // namespace twinbench::test

int main(int argc, char** argv) {
  const auto& tests = twinbench::test::registry();
  const auto chosen = tests.find(argc > 1 ? argv[1] : "");
  if (chosen == tests.end()) {
    std::cerr << "Name one of its tests:\n";
    for (const auto& [name, test] : tests) {
      std::cerr << "  " << name << '\n';
    }
    return 2;
  }
  chosen->second.initMain();
  argv[1] = argv[0];
  int count = argc - 1;
#ifdef TWINBENCH_WINDOW_TESTS
  const QApplication application(count, argv + 1);
  QApplication::setAttribute(Qt::AA_Use96Dpi);
#else
  const QCoreApplication application(count, argv + 1);
#endif
  return QTest::qExec(chosen->second.make().get(), count, argv + 1);
}
