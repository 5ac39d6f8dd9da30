twinbench_library(project
  SOURCES compression.cpp database.cpp project_files.cpp project_runs.cpp schema.cpp
  PUBLIC twinbench::file twinbench::simulation
  PRIVATE SQLiteCpp PkgConfig::Zstd)
