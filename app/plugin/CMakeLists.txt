# It takes whichever MuJoCo 3.12 the program has loaded, and so has no rpath.
twinbench_portable_module(twinbench_mujoco plugin.cpp twin_instance.cpp)
target_include_directories(twinbench_mujoco SYSTEM PRIVATE "${MuJoCo_INCLUDE_DIR}")
target_link_libraries(twinbench_mujoco PRIVATE "${MuJoCo_LIBRARY}")
