twinbench_library(PUBLIC core_study_identify PRIVATE core_robot Eigen3::Eigen)
