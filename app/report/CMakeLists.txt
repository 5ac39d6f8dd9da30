add_executable(twinbench-report main.cpp)
target_link_libraries(twinbench-report PRIVATE twinbench::report)
