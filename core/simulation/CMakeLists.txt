twinbench_library(PUBLIC core_analysis core_engine core_task Threads::Threads)

add_subdirectory(batch)
