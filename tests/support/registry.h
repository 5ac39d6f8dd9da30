#pragma once

#include <QObject>
#include <functional>
#include <memory>
#include <string_view>

namespace twinbench::test {

struct TestClass {
  std::function<void()> initMain;  ///< Called before the application exists, as QTEST_MAIN does.
  std::function<std::unique_ptr<QObject>()> make;
};

/// Makes a Qt Test class known to the program that it is linked into. `file` is its source, which names it:
/// tests/core/base/text_test.cpp is "core/base/text". Returns true.
bool registerTest(std::string_view file, TestClass test);

template <class Test>
bool registerTest(std::string_view file) {
  const auto initMain = [] {
    if constexpr (requires { Test::initMain(); }) {
      Test::initMain();
    }
  };
  return registerTest(file, {initMain, [] { return std::make_unique<Test>(); }});
}

}  // namespace twinbench::test

/// Ends a test's file, in place of QTEST_MAIN.
#define TWINBENCH_TEST(Class) static const bool isRegistered = twinbench::test::registerTest<Class>(__FILE__);
