# cmake -D VERSION=... -D SOURCE=... -D OUTPUT=... -P Version.cmake
# Writes the version and the commit as a string literal, and leaves the file alone if they are unchanged.
execute_process(COMMAND git -C "${SOURCE}" describe --always --dirty --exclude=* --abbrev=10
  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(commit)
  string(APPEND VERSION "+${commit}")
endif()
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT "\"${VERSION}\"\n")
