#pragma once

#include <QTest>
#include <cmath>
#include <numbers>
#include <string>

#include "core/base/error.h"
#include "tests/support/registry.h"

/// Fails for NaN too.
#define CHECK_NEAR(actual, expected, tolerance)                                         \
  do {                                                                                  \
    const std::string fault = twinbench::test::faultIfFar(actual, expected, tolerance); \
    QVERIFY2(fault.empty(), (#actual + fault).c_str());                                 \
  } while (false)

#define CHECK_CONTAINS(text, part)                                         \
  do {                                                                     \
    const std::string fault = twinbench::test::faultIfLacking(text, part); \
    QVERIFY2(fault.empty(), fault.c_str());                                \
  } while (false)

namespace QTest {

template <>
inline char* toString(const std::string& t) {
  return qstrdup(t.c_str());
}

}  // namespace QTest

namespace twinbench::test {

inline std::string faultIfFar(double actual, double expected, double tolerance) {
  return std::abs(actual - expected) <= tolerance
             ? ""
             : QString::asprintf(" is %.12g, not within %g of %.12g", actual, tolerance, expected)
                   .toStdString();
}

inline std::string faultIfLacking(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos ? "" : "«" + text + "» lacks «" + part + "»";
}

/// The message of the `Failure` that `action` throws, or an empty one if it throws nothing.
template <class Failure = InputError, class Action>
std::string messageOf(const Action& action) {
  try {
    static_cast<void>(action());
  } catch (const Failure& failure) {
    return failure.what();
  }
  return "";
}

}  // namespace twinbench::test
