// usage: twinbench-sdf PATH TEXT FAULT [PACKAGE_FOLDER]...
// Prints the URDF of the SDF in the file TEXT, which stands for the file PATH. If it cannot, it writes the
// reason to the file FAULT, and exits with status 2.

#include <cstdlib>
#include <fstream>
#include <iostream>

#include "app/sdf/sdf_to_urdf.h"
#include "storage/file/files.h"
#include "storage/file/snapshot.h"

int main(int count, char** arguments) {
  using namespace twinbench;
  constexpr int badInput = 2;
  constexpr int leadingWords = 4;
  if (count < leadingWords) {
    return badInput;
  }
  try {
    const std::vector<std::string> words(arguments, arguments + count);
    // sdformat keeps a log in the home folder.
    setenv("HOME", besideFile(words[2], ".").c_str(),
           1);  // NOLINT(concurrency-mt-unsafe): there is one thread.
    std::cout << sdfToUrdf(words[1], readFile(words[2], maxBytesOf(FileRole::Model)),
                           {words.begin() + leadingWords, words.end()});
    return std::cout.flush() ? 0 : 1;
  } catch (const std::exception& error) {
    std::ofstream(arguments[3]) << error.what();
    return badInput;
  }
}
