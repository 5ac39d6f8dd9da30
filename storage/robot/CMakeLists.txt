twinbench_library(PUBLIC core_robot storage_file)
add_dependencies(storage_robot twinbench-sdf)
