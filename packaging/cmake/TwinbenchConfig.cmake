# Defines twinbench::core, which links the MuJoCo of this installation.
cmake_path(SET twinbench_prefix NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../../..")
find_path(MuJoCo_INCLUDE_DIR mujoco/mujoco.h PATHS "${twinbench_prefix}/include/twinbench" NO_DEFAULT_PATH)
find_library(MuJoCo_LIBRARY mujoco PATHS "${twinbench_prefix}/lib/twinbench" NO_DEFAULT_PATH)

list(PREPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
include("${CMAKE_CURRENT_LIST_DIR}/CoreDependencies.cmake")
list(POP_FRONT CMAKE_MODULE_PATH)
include("${CMAKE_CURRENT_LIST_DIR}/TwinbenchTargets.cmake")
