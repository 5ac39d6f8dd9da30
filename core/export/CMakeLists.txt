twinbench_library(PUBLIC core_hosted core_simulation PRIVATE pugixml::pugixml)
