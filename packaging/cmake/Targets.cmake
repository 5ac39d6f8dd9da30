# Settings that every target of ours shares.
add_library(twinbench_options INTERFACE)
target_include_directories(twinbench_options INTERFACE "${PROJECT_SOURCE_DIR}")
target_compile_options(twinbench_options INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor -Woverloaded-virtual
  -Wno-missing-field-initializers  # Designated initialisers may leave members at their defaults.
  -ffp-contract=off)               # No fused multiply-add, so that every code path rounds alike.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 reports an overlap that cannot happen in `"literal" + std::string` (GCC bug 105329).
  target_compile_options(twinbench_options INTERFACE -Wno-restrict)
endif()

# twinbench_library(NAME [QT] SOURCES file... [PUBLIC target...] [PRIVATE target...])
# One folder as a static library, linked as twinbench::NAME.
function(twinbench_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "QT" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(twinbench_${name} STATIC ${arg_SOURCES})
  add_library(twinbench::${name} ALIAS twinbench_${name})
  target_link_libraries(twinbench_${name} PUBLIC twinbench_options ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  if(arg_QT)
    set_target_properties(twinbench_${name} PROPERTIES AUTOMOC ON)
  endif()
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
