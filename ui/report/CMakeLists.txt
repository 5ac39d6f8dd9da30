twinbench_library(report
  SOURCES identification_section.cpp review.cpp sections.cpp study_section.cpp
  PUBLIC twinbench::document_formats twinbench::panels)
