twinbench_library(
  PUBLIC app_workflow_export app_workflow_robot nlohmann_json::nlohmann_json
  PRIVATE CLI11::CLI11)
