twinbench_library(PUBLIC core_study_identify PRIVATE Eigen3::Eigen Ceres::ceres)
