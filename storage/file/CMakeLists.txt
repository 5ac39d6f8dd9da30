twinbench_library(
  PUBLIC core_base
  PRIVATE OpenSSL::Crypto PkgConfig::Lz4 PkgConfig::Zip PkgConfig::Zstd wxWidgets::base ZLIB::ZLIB)
