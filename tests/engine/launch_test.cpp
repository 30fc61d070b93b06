// How a picture is cut into launches and blocks, which must never change its counts.
#include "engine/opencl/launch_sizer.h"
#include "tests/engine/count_checks.h"

namespace mscope {
namespace {

View slow_hybrid() {
  View view = view_at("0.58602938444037209377518962547290397109748245837",
                      "0.476123093672008792332965447964703798686092013023", "2e-36", 200'000);
  view.stretch = {6.43942, 162.639};
  return with_formula("burning-ship^3, mandelbrot^3", view);
}

TEST(Launches, AreShortOnAGpuWhileManyPixelsFinish) {
  const DeviceFacts gpu{.type = DeviceType::gpu};
  const LaunchSizer sizer(gpu, {false, Method::perturbed}, {}, true);
  EXPECT_LT(sizer.next_budget(1024, 2, 0.3), 1024);
  EXPECT_GT(sizer.next_budget(1024, 2, 0.99), 2048);
  EXPECT_EQ(sizer.next_budget(1024, 2, 1), 4096);
}

// Most of these pixels are chaotic, so any change of rounding would show.
TEST(Blocks, LeaveEachPixelsCountToItself) {
  Engine& native = *engines().front();
  for (const View& view :
       {slow_hybrid(), view_at("-0.743643887037158704752191506114774",
                               "0.131825904205311970493132056385139", "1e-19", 30'000)}) {
    for (const bool doubles : {false, true}) {
      const Job job = job_for(view, sampled_size, doubles);
      const EscapeData whole = compute_all(native, job, sampled_size);
      for (int x = 0; x < sampled_size.width; ++x)
        native.compute(job, {{x, 0, 1, sampled_size.height}}, Layer::picture, {});
      EscapeData columns;
      native.read({0, 0, sampled_size.width, sampled_size.height}, 1, columns);
      EXPECT_EQ(columns.counts, whole.counts) << describe(view);
    }
  }
}

}  // namespace
}  // namespace mscope
