add_subdirectory(document)
add_subdirectory(panels)
add_subdirectory(window)
add_subdirectory(report)
