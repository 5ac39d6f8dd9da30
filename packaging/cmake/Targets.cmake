# Settings that every target of ours shares.
add_library(twinbench_options INTERFACE)
set_target_properties(twinbench_options PROPERTIES EXPORT_NAME options)
target_include_directories(twinbench_options INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>" $<INSTALL_INTERFACE:include/twinbench>)
target_compile_features(twinbench_options INTERFACE cxx_std_20)
target_compile_options(twinbench_options INTERFACE
  "$<BUILD_INTERFACE:-Wall;-Wextra;-Wpedantic;-Wshadow>"
  "$<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:CXX>:-Wnon-virtual-dtor;-Woverloaded-virtual>>"
  $<BUILD_INTERFACE:-Wno-missing-field-initializers>  # Designated initialisers may leave members at their defaults.
  -ffp-contract=off)                                  # No fused multiply-add, so that every code path rounds alike.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 reports an overlap that cannot happen in `"literal" + std::string` (GCC bug 105329).
  target_compile_options(twinbench_options INTERFACE $<BUILD_INTERFACE:-Wno-restrict>)
endif()

# twinbench_library(NAME [QT] SOURCES file... [PUBLIC target...] [PRIVATE target...])
# One folder as a static library, linked as twinbench::NAME.
function(twinbench_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "QT" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(twinbench_${name} STATIC ${arg_SOURCES})
  add_library(twinbench::${name} ALIAS twinbench_${name})
  set_target_properties(twinbench_${name} PROPERTIES EXPORT_NAME ${name})
  target_link_libraries(twinbench_${name} PUBLIC twinbench_options ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  if(arg_QT)
    set_target_properties(twinbench_${name} PROPERTIES AUTOMOC ON)
  endif()
endfunction()

# twinbench_portable_module(NAME file...)
# A library for other programs to load, in lib/twinbench. It shows only what the folder's exports.map names.
function(twinbench_portable_module name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE twinbench_portable)
  target_link_options(${name} PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
  set_target_properties(${name} PROPERTIES
    SKIP_BUILD_RPATH ON LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/twinbench")
endfunction()

# twinbench_embed(OUTPUT file...)
# Writes `{"stem", R"(text)"},` for each file, to be included in an array, and again when a file changes.
function(twinbench_embed output)
  set(entries "")
  foreach(file IN LISTS ARGN)
    file(READ "${file}" text)
    cmake_path(GET file STEM LAST_ONLY stem)
    string(APPEND entries "{\"${stem}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT "${output}" CONTENT "@entries@" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
endfunction()
