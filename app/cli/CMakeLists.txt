add_executable(twinbench-cli
  accuracy_report.cpp analysis_commands.cpp catalogue_commands.cpp datasheet_command.cpp identify_command.cpp
  item_commands.cpp live_commands.cpp main.cpp parser.cpp platform_command.cpp project_commands.cpp recording_commands.cpp
  report.cpp robot_commands.cpp run_commands.cpp run_report.cpp study_commands.cpp study_report.cpp
  request_commands.cpp twin_export_command.cpp table_command.cpp text_table.cpp)
target_link_libraries(twinbench-cli PRIVATE twinbench::sessions CLI11::CLI11 nlohmann_json::nlohmann_json)
