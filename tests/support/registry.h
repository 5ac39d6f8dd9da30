#pragma once

#include <QObject>
#include <functional>
#include <memory>
#include <string_view>

namespace twinbench::test {

/// Makes a Qt Test class known to the program that it is linked into. `file` is its source, which names it:
/// tests/core/base/text_test.cpp is "core/base/text". Returns true.
bool registerTest(std::string_view file, std::function<std::unique_ptr<QObject>()> make);

}  // namespace twinbench::test

/// Ends a test's file, in place of QTEST_MAIN.
#define TWINBENCH_TEST(Class)      \
  static const bool isRegistered = \
      twinbench::test::registerTest(__FILE__, [] { return std::make_unique<Class>(); });
