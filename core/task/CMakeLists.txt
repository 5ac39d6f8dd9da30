twinbench_library(PUBLIC core_accuracy core_mechanism core_trajectory PRIVATE Eigen3::Eigen)
