twinbench_library(
  PUBLIC core_live storage_file
  PRIVATE nlohmann_json::nlohmann_json OpenSSL::Crypto)
