twinbench_library(PUBLIC core_study PRIVATE Eigen3::Eigen Ceres::ceres)
