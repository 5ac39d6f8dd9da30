twinbench_library(document_formats
  SOURCES html.cpp pdf.cpp
  PUBLIC twinbench::plot)
