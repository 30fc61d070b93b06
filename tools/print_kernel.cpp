// print-kernel FORMULA [WORD...]
// Prints the OpenCL program that a GPU is given for a formula, for tools/kernel-registers. The
// words are any of: doubles paired traced observes no-fma mesa.
#include <cstdio>
#include <set>

#include "engine/opencl/program_source.h"

int main(int argc, char** argv) try {
  const std::set<std::string> words(argv + 1, argv + argc);
  const mscope::Variant variant{mscope::Formula::parse(argc > 1 ? argv[1] : ""),
                                words.contains("doubles"), words.contains("paired"),
                                words.contains("traced"), words.contains("observes")};
  std::fputs(program_source(
                 variant, {.float_fma = !words.contains("no-fma"), .mesa = words.contains("mesa")})
                 .c_str(),
             stdout);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
