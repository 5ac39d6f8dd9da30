twinbench_library(report
  SOURCES review.cpp sections.cpp
  PUBLIC twinbench::document_formats twinbench::panels)
