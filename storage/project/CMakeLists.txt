twinbench_library(PUBLIC core_study storage_file PRIVATE pugixml::pugixml SQLiteCpp PkgConfig::Zstd)
