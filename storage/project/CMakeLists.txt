twinbench_library(project
  SOURCES compression.cpp database.cpp project_assessments.cpp project_files.cpp project_names.cpp project_runs.cpp
          project_studies.cpp result_packing.cpp sample_spool.cpp schema.cpp
  PUBLIC twinbench::file twinbench::simulation
  PRIVATE SQLiteCpp PkgConfig::Zstd)
