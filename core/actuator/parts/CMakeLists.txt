twinbench_library(PUBLIC core_base)
