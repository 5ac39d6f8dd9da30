twinbench_library(PUBLIC core_loop core_study PRIVATE Pagmo::pagmo)
