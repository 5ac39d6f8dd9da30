twinbench_library(PUBLIC storage_recording_arrays PRIVATE PkgConfig::Matio)
