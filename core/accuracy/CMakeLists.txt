twinbench_library(PUBLIC core_base PRIVATE Eigen3::Eigen)
