// Computes the counts that `bench` checks its pictures against, by plain iteration in MPFR. Run it
// after adding or changing a scene. It takes a few minutes.
//
//   cmake --build build --target make-exact-counts
//   build/make-exact-counts > src/bench/exact_counts.json

#include <iostream>
#include <nlohmann/json.hpp>

#include "bench/scenes.h"
#include "fractal/analysis/exact_count.h"

int main() try {
  using namespace mscope;
  nlohmann::ordered_json counts;
  for (const BenchScene& scene : standard_scenes()) {
    for (int y = 0; y < exact_counts_size.height; y += exact_counts_step) {
      for (int x = 0; x < exact_counts_size.width; x += exact_counts_step) {
        const auto count =
            stable_count(scene.view, exact_counts_size, x, y, *scene.view.iterations);
        if (count) counts[scene.name].push_back({x, y, *count});
      }
    }
  }
  std::cout << counts << '\n';
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
