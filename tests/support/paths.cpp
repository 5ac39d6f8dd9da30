#include "tests/support/paths.h"

namespace twinbench::test {

const char* const cliProgram = TWINBENCH_CLI;
const char* const sourceFolder = TWINBENCH_SOURCE;
const char* const buildFolder = TWINBENCH_BUILD;
const char* const mujocoFolder = TWINBENCH_MUJOCO_ROOT;
const char* const compilerFlags = TWINBENCH_FLAGS;

}  // namespace twinbench::test
