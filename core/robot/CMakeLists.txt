twinbench_library(PUBLIC core_mechanism PRIVATE pugixml::pugixml PkgConfig::Assimp)
