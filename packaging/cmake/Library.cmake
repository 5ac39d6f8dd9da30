# The core as static libraries, for find_package(Twinbench) and twinbench::core.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)

get_property(parts GLOBAL PROPERTY twinbench_libraries)
list(FILTER parts INCLUDE REGEX "^core_")
add_library(twinbench_core INTERFACE)
target_link_libraries(twinbench_core INTERFACE ${parts})
set_target_properties(twinbench_core PROPERTIES EXPORT_NAME core)

install(TARGETS twinbench_core twinbench_options ${parts} EXPORT TwinbenchTargets DESTINATION lib)
install(EXPORT TwinbenchTargets NAMESPACE twinbench:: DESTINATION lib/cmake/Twinbench)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/core" "${MuJoCo_INCLUDE_DIR}/mujoco" DESTINATION include/twinbench
  FILES_MATCHING PATTERN *.h)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(TwinbenchConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/TwinbenchConfig.cmake cmake/CoreDependencies.cmake cmake/FindMuJoCo.cmake
  "${CMAKE_CURRENT_BINARY_DIR}/TwinbenchConfigVersion.cmake" DESTINATION lib/cmake/Twinbench)
