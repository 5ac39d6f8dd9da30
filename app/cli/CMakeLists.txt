add_executable(twinbench-cli
  accuracy_report.cpp catalogue_commands.cpp compare_command.cpp file_commands.cpp main.cpp project_commands.cpp
  report.cpp robot_commands.cpp run_commands.cpp run_report.cpp study_commands.cpp text_table.cpp)
target_link_libraries(twinbench-cli PRIVATE twinbench::workflow CLI11::CLI11 nlohmann_json::nlohmann_json)
