twinbench_library(PUBLIC core_actuator core_mechanism_plant)
target_include_directories(core_engine SYSTEM PRIVATE "${xsimd_INCLUDE_DIR}")
target_compile_options(core_engine PRIVATE -fno-math-errno)  # A square root is then one instruction.
# The kernels are the slowest to compile, so each file is its own job; and one has its own instruction set.
set_target_properties(core_engine PROPERTIES UNITY_BUILD OFF DISABLE_PRECOMPILE_HEADERS ON)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(vector_avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
  if(CMAKE_CXX_FLAGS_DEBUG MATCHES "-fsanitize=[^ ]*address")
    # Scope checks on the kernel's temporaries make a fit 4 times as slow. The baseline lanes keep them.
    set_property(SOURCE vector_avx2.cpp APPEND PROPERTY COMPILE_OPTIONS -O2 -fno-sanitize-address-use-after-scope)
  endif()
else()
  set_source_files_properties(vector_avx2.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
