twinbench_library(PUBLIC core_base MuJoCo::MuJoCo PRIVATE Eigen3::Eigen)

add_subdirectory(plant)
