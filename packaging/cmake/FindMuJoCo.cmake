# Finds the MuJoCo under MuJoCo_ROOT (packaging/setup/mujoco.sh puts one there) and defines MuJoCo::MuJoCo.

find_path(MuJoCo_INCLUDE_DIR mujoco/mujoco.h)
find_library(MuJoCo_LIBRARY mujoco)

if(MuJoCo_INCLUDE_DIR)
  # The header gives major·1,000,000 + minor·1,000 + patch.
  file(STRINGS "${MuJoCo_INCLUDE_DIR}/mujoco/mujoco.h" version REGEX "define mjVERSION_HEADER")
  string(REGEX MATCH "[0-9]+" version "${version}")
  math(EXPR major "${version} / 1000000")
  math(EXPR minor "${version} / 1000 % 1000")
  math(EXPR patch "${version} % 1000")
  set(MuJoCo_VERSION "${major}.${minor}.${patch}")
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(MuJoCo
  REQUIRED_VARS MuJoCo_LIBRARY MuJoCo_INCLUDE_DIR
  VERSION_VAR MuJoCo_VERSION
  REASON_FAILURE_MESSAGE "Run ./dev build, which installs it.")

if(MuJoCo_FOUND AND NOT TARGET MuJoCo::MuJoCo)
  add_library(MuJoCo::MuJoCo SHARED IMPORTED)
  set_target_properties(MuJoCo::MuJoCo PROPERTIES
    IMPORTED_LOCATION "${MuJoCo_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${MuJoCo_INCLUDE_DIR}")

  # A MuJoCo built against a newer C++ runtime than the system's has that runtime beside it.
  cmake_path(REPLACE_FILENAME MuJoCo_LIBRARY "libstdc++.so.6" OUTPUT_VARIABLE runtime)
  if(EXISTS "${runtime}")
    target_link_libraries(MuJoCo::MuJoCo INTERFACE "${runtime}")
  endif()
endif()
