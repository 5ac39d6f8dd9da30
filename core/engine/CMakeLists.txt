add_subdirectory(limbs)

twinbench_library(PUBLIC core_engine_limbs)
target_include_directories(core_engine SYSTEM PRIVATE "${xsimd_INCLUDE_DIR}")

# The kernels are the slowest to compile, so each of their files is its own job; and two have their own instruction sets.
# With no errno, a square root is one instruction, and -O3 unrolls the loops over a limb's joints. GCC 12 takes
# scratch arrays that such loops fill, and its own AVX-512 header, for uninitialised.
set(kernels joint_drive.cpp vector_avx2.cpp vector_avx512.cpp vector_baseline.cpp vector_scalar.cpp)
set_source_files_properties(${kernels} PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON
  COMPILE_OPTIONS "-fno-math-errno;$<$<CONFIG:Release>:-O3>;$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;--param=sra-max-scalarization-size-Ospeed=4096>")

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_property(SOURCE vector_avx2.cpp APPEND PROPERTY COMPILE_OPTIONS -mavx2)
  set_property(SOURCE vector_avx512.cpp APPEND PROPERTY COMPILE_OPTIONS -mavx512f -Wno-uninitialized)
  if(CMAKE_CXX_FLAGS_DEBUG MATCHES "-fsanitize=[^ ]*address")
    # Scope checks on the kernel's temporaries make a fit 4 times as slow. The baseline lanes keep them.
    set_property(SOURCE vector_avx2.cpp vector_avx512.cpp APPEND PROPERTY COMPILE_OPTIONS
      -O2 -fno-sanitize-address-use-after-scope)
  endif()
else()
  set_source_files_properties(vector_avx2.cpp vector_avx512.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
