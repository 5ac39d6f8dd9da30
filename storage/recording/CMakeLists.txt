twinbench_library(PUBLIC storage_file PRIVATE FastFloat::fast_float)

add_subdirectory(excel)
add_subdirectory(formats)
add_subdirectory(matlab)
add_subdirectory(ros)
add_subdirectory(signals)
add_subdirectory(text)
add_subdirectory(tracker)
