twinbench_embed("${CMAKE_CURRENT_BINARY_DIR}/ros_types.inc" "${PROJECT_SOURCE_DIR}/resources/ros/common-types.txt")

twinbench_library(recording
  SOURCES channel_builder.cpp channel_choice.cpp channel_guess.cpp parts.cpp reader.cpp recording_file.cpp
          clock_channel.cpp clock_text.cpp recorded_signals.cpp row_order.cpp summary.cpp timeline.cpp unwrapping.cpp
          csv_cells.cpp csv_layout.cpp csv_reader.cpp csv_rows.cpp csv_writer.cpp export_names.cpp logger_habits.cpp
          json_reader.cpp json_table.cpp twincat_reader.cpp
          commanded_path.cpp tracker_columns.cpp tracker_table.cpp
          excel/header_grid.cpp excel/merged_header.cpp excel/sheet_text.cpp excel/workbook.cpp excel/xml_stream.cpp
          matlab/hdf5_repair.cpp matlab/mat_arrays.cpp matlab/mat_extraction.cpp matlab/mat_reader.cpp
          matlab/mat_writer.cpp
          ros/bag_reader.cpp ros/bag_topics.cpp ros/cdr_decoder.cpp ros/idl_parser.cpp ros/mcap_file.cpp
          ros/mcap_reader.cpp ros/mcap_writer.cpp ros/message_types.cpp ros/sqlite_bag.cpp
  PUBLIC twinbench::accuracy twinbench::file
  PRIVATE EXPAT::EXPAT FastFloat::fast_float nlohmann_json::nlohmann_json PkgConfig::Matio SQLiteCpp)
target_include_directories(twinbench_recording PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
