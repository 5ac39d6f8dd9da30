twinbench_library(PUBLIC core_load)
