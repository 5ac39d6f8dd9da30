add_subdirectory(plot)
add_subdirectory(report)
add_subdirectory(scene)
