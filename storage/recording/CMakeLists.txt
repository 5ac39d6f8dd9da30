twinbench_library(recording
  SOURCES channel_choice.cpp csv_cells.cpp csv_layout.cpp csv_reader.cpp csv_rows.cpp csv_writer.cpp
          summary.cpp timeline.cpp
          commanded_path.cpp tracker_columns.cpp tracker_table.cpp
  PUBLIC twinbench::accuracy twinbench::file)
