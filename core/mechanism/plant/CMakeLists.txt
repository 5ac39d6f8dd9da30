twinbench_library(PUBLIC core_mechanism PRIVATE Eigen3::Eigen)
