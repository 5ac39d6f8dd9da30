twinbench_library(file
  SOURCES files.cpp package_search.cpp snapshot.cpp text_encoding.cpp
  PUBLIC twinbench::base
  PRIVATE OpenSSL::Crypto)
