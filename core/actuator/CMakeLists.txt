twinbench_library(PUBLIC core_actuator_sources)

add_subdirectory(firmware)
add_subdirectory(parts)
add_subdirectory(servo)
add_subdirectory(sources)
