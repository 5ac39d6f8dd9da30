twinbench_library(PUBLIC storage_recording_signals PRIVATE PkgConfig::Matio)
