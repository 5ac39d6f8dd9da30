twinbench_library(
  PUBLIC app_workflow_export nlohmann_json::nlohmann_json
  PRIVATE CLI11::CLI11)
