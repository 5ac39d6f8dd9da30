twinbench_library(
  PUBLIC core_base
  PRIVATE BZip2::BZip2 OpenSSL::Crypto PkgConfig::Lz4 PkgConfig::Zip PkgConfig::Zstd wxWidgets::base ZLIB::ZLIB)
