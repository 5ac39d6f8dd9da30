add_subdirectory(file)
add_subdirectory(recording)
add_subdirectory(experiment)
add_subdirectory(project)
