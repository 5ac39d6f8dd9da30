twinbench_library(PUBLIC storage_recording_arrays PRIVATE Eigen3::Eigen nlohmann_json::nlohmann_json)
