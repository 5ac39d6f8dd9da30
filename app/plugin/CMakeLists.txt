# It takes whichever MuJoCo 3.12 the program has loaded, and so has no rpath.
twinbench_portable_module(twinbench_mujoco)
target_include_directories(app_plugin SYSTEM PRIVATE "${MuJoCo_INCLUDE_DIR}")
target_link_libraries(app_plugin PRIVATE "${MuJoCo_LIBRARY}")
