twinbench_library(report
  SOURCES identification_section.cpp review.cpp sections.cpp
  PUBLIC twinbench::document_formats twinbench::panels)
