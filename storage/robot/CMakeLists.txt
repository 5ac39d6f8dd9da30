twinbench_library(PUBLIC core_robot storage_file PRIVATE pugixml::pugixml sdformat12::sdformat12)
