twinbench_library(PUBLIC core_study)
