twinbench_library(PUBLIC core_load PRIVATE Eigen3::Eigen)
