twinbench_library(PUBLIC core_base PRIVATE Boost::headers Eigen3::Eigen)
