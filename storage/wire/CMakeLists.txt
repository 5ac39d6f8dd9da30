twinbench_library(wire
  SOURCES mailbox.cpp message.cpp seal.cpp wire.cpp
  PUBLIC twinbench::file
  PRIVATE nlohmann_json::nlohmann_json OpenSSL::Crypto)
