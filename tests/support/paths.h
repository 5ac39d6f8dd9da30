#pragma once

// Where this build lies, and how it was compiled.

namespace twinbench::test {

extern const char* const cliProgram;
extern const char* const sourceFolder;
extern const char* const buildFolder;
extern const char* const mujocoFolder;
extern const char* const compilerFlags;

}  // namespace twinbench::test
