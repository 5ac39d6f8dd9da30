twinbench_library(engine
  SOURCES engine.cpp joint_drive.cpp lone_joint.cpp tree_forecast.cpp vector_baseline.cpp
  PUBLIC twinbench::actuator twinbench::mechanism)
target_include_directories(twinbench_engine SYSTEM PRIVATE "${xsimd_INCLUDE_DIR}")
target_compile_options(twinbench_engine PRIVATE -fno-math-errno)  # A square root is then one instruction.

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_sources(twinbench_engine PRIVATE vector_avx2.cpp)
  set_source_files_properties(vector_avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
endif()
