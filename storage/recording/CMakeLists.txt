twinbench_library(recording
  SOURCES channel_choice.cpp csv_cells.cpp csv_layout.cpp csv_reader.cpp csv_rows.cpp csv_writer.cpp
          channel_builder.cpp json_reader.cpp json_table.cpp reader.cpp twincat_reader.cpp
          clock_channel.cpp clock_text.cpp summary.cpp timeline.cpp
          commanded_path.cpp tracker_columns.cpp tracker_table.cpp
  PUBLIC twinbench::accuracy twinbench::file
  PRIVATE nlohmann_json::nlohmann_json)
