# What the core links, here and in a program that uses it.
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)

find_package(MuJoCo 3.12 REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(pugixml REQUIRED)
pkg_check_modules(Assimp REQUIRED IMPORTED_TARGET assimp)
find_package(Boost 1.74 REQUIRED)
find_package(pagmo 2.18 REQUIRED)
find_package(Ceres 2.1 REQUIRED)
find_package(fmt REQUIRED)
