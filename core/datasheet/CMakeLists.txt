twinbench_library(PUBLIC core_loop)
