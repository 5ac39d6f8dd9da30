#pragma once

#include <QtGlobal>

namespace twinbench::test {

/// The ms for which a test waits before it gives up. It is a share of Qt Test's own limit, which the
/// sanitisers' presets raise.
inline int patience() {
  const int limit = qEnvironmentVariableIntValue("QTEST_FUNCTION_TIMEOUT");
  return (limit > 0 ? limit : 300'000) / 5 * 2;
}

}  // namespace twinbench::test
