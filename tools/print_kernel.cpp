// print-kernel FORMULA [WORD...]
// Prints the OpenCL program that a GPU is given for a formula, for tools/kernel-registers. The
// words are any of: doubles paired traced observes deep no-fma mesa. A typed formula has one
// program for shallow views and one for deep views; any other has one for both.
#include <cstdio>
#include <set>

#include "engine/opencl/program_source.h"
#include "fractal/orbit/reference_cache.h"

using namespace mscope;

int main(int argc, char** argv) try {
  const std::set<std::string> words(argv + 1, argv + argc);
  const Size size{1920, 1080};
  const int64_t limit = 100;
  const View view{.re = Decimal::parse("0.1"),
                  .radius = Decimal::parse(words.contains("deep") ? "1e-50" : "1"),
                  .formula = Formula::parse(argc > 1 ? argv[1] : "")};
  Arithmetic arithmetic = arithmetic_for(view, size, words.contains("doubles"));
  arithmetic.paired = words.contains("paired");
  Job job = make_job(view, size, limit, arithmetic, ReferenceCache().get({view, size, limit}));
  job.traces.distance = words.contains("traced");
  if (words.contains("observes")) job.traces.period = true;
  const Abilities abilities{.float_fma = !words.contains("no-fma"), .mesa = words.contains("mesa")};
  std::fputs(program_source(variant_for(job), abilities).c_str(), stdout);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
