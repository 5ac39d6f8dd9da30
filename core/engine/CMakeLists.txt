twinbench_library(engine
  SOURCES engine.cpp joint_drive.cpp lone_joint.cpp tree_forecast.cpp vector_baseline.cpp
  PUBLIC twinbench::actuator twinbench::mechanism)
target_include_directories(twinbench_engine SYSTEM PRIVATE "${xsimd_INCLUDE_DIR}")
target_compile_options(twinbench_engine PRIVATE -fno-math-errno)  # A square root is then one instruction.

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_sources(twinbench_engine PRIVATE vector_avx2.cpp)
  set_source_files_properties(vector_avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
  if(CMAKE_CXX_FLAGS_DEBUG MATCHES "-fsanitize=[^ ]*address")
    # Scope checks on the kernel's temporaries make a fit 4 times as slow. The baseline lanes keep them.
    set_property(SOURCE vector_avx2.cpp APPEND PROPERTY COMPILE_OPTIONS -O2 -fno-sanitize-address-use-after-scope)
  endif()
endif()
