twinbench_library(PUBLIC fmt::fmt PRIVATE Boost::headers Eigen3::Eigen)
