twinbench_library(file
  SOURCES files.cpp snapshot.cpp text_encoding.cpp
  PUBLIC twinbench::base
  PRIVATE OpenSSL::Crypto)
