twinbench_portable_module(twinbench_fmu fmi2.cpp fmi3.cpp instance.cpp rigs.cpp variables.cpp)
