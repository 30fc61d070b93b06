// What the renderer builds on the engines: number types, bands, the automatic limit and teams.

#include "base/error.h"
#include "render/renderer.h"
#include "render/still_renderer.h"
#include "tests/engine/support.h"

namespace mscope {
namespace {

struct Still {
  std::vector<int64_t> counts;
  std::vector<uint32_t> pixels;
  StillReport report;
  int bands = 0;
};

Still render(Goal request) {
  request.want_escape_data = true;
  Still still;
  still.report =
      StillRenderer({{native_device()}})
          .render(request, {.band = [&](const Band& band) {
                    still.counts.insert(still.counts.end(), band.counts.begin(), band.counts.end());
                    still.pixels.insert(still.pixels.end(), band.pixels.begin(), band.pixels.end());
                    ++still.bands;
                  }});
  return still;
}

TEST(Arithmetic, AutoFollowsTheMeasuredRates) {
  const Size size{1920, 1080};
  const DeviceFacts server{
      .type = DeviceType::gpu, .platform_index = 0, .f32_rate = 2, .f64_rate = 1};
  const DeviceFacts consumer{
      .type = DeviceType::gpu, .platform_index = 0, .f32_rate = 64, .f64_rate = 1};
  const auto choice = [&](const DeviceFacts& device, const char* radius) {
    return choose_arithmetic(device, Precision::automatic, view_at("0", "1", radius, 1), size);
  };
  EXPECT_EQ(choice(server, "1"), (Arithmetic{false, Method::direct}));
  EXPECT_EQ(choice(server, "1e-8"), (Arithmetic{true, Method::direct}));
  EXPECT_EQ(choice(server, "1e-100"), (Arithmetic{true, Method::perturbed}));
  EXPECT_EQ(choice(server, "1e-1000"), (Arithmetic{true, Method::extended}));
  EXPECT_EQ(choice(consumer, "1e-8"), (Arithmetic{false, Method::perturbed}));
  EXPECT_EQ(choice(native_device(), "1e-8"), (Arithmetic{true, Method::direct}));
  EXPECT_EQ(choice(native_device(), "1e-100"), (Arithmetic{true, Method::perturbed}));
  EXPECT_EQ(choice({.fp64 = false}, "1e-100"), (Arithmetic{false, Method::extended}));
}

TEST(Still, BandsJoinWithoutSeamsEvenInRelief) {
  const View view = view_at("-0.75", "0", "1.25", 200);
  const Size size{1500, 1000};
  const Colouring colouring{.edges = 0.5, .lighting = 0.5, .distance = DistanceMethod::neighbours};
  const Still still = render({view, colouring, size, 1, Precision::f64});
  EXPECT_GT(still.bands, 1);
  Engine& native = *engines().front();
  compute_all(native, job_for(view, size, true), size);
  EXPECT_TRUE(still.pixels ==
              paint_all(native, Shading::of(colouring, still.report.plan.fit, 200, size)));
}

TEST(Still, TheAutomaticLimitFollowsThePicture) {
  for (const char* radius : {"1e-10", "1e-1000", "1e-5000"}) {
    View view = view_at("0", "1", radius, 0);
    view.iterations.reset();
    const Still still = render({view, {}, {64, 48}});
    EXPECT_EQ(std::ranges::count(still.counts, -1), 0) << radius;
    EXPECT_LT(still.report.plan.limit, 16 * std::max<int64_t>(std::ranges::max(still.counts), 256));
  }
}

TEST(Still, SupersamplingSmoothsPixelsAndLeavesCounts) {
  const Goal plain{view_at("-0.745", "0.11", "0.01", 1000), {}, {96, 64}};
  Goal sampled = plain;
  sampled.supersample = 4;
  const auto roughness = [](const Still& still) {
    int sum = 0;
    for (size_t i = 1; i < still.pixels.size(); ++i) {
      sum += std::abs(static_cast<int>(still.pixels[i] & 255) -
                      static_cast<int>(still.pixels[i - 1] & 255));
    }
    return sum;
  };
  EXPECT_LT(roughness(render(sampled)), 0.8 * roughness(render(plain)));
  EXPECT_EQ(render(sampled).counts, render(plain).counts);
}

TEST(Team, MakesTheSamePictureAsOneEngineWhenAHelperIsLost) {
  const Size size{640, 480};
  Job job = job_for(view_at("-0.745", "0.11", "0.01", 3000), size, true);
  Engine& lead = *engines().front();
  const EscapeData alone = compute_all(lead, job, size);

  Team team({native_device(), {.id = "broken"}}, [](const DeviceFacts& device) {
    if (device.id == "broken") throw DeviceError("it is gone", "", 0, "");
    return make_engine(device);
  });
  std::vector<Fallback> losses;
  for (int frame = 0; frame < 3 || losses.empty(); ++frame) {
    lead.shift(size.width, 0);
    team.compute(lead, {job, job, job}, {Rect::whole(size)}, Layer::picture, {});
    ASSERT_TRUE(read_all(lead).counts == alone.counts);
    std::ranges::move(team.take_losses(), std::back_inserter(losses));
  }
  EXPECT_EQ(losses, (std::vector<Fallback>{{"broken", "", "it is gone"}}));
}

}  // namespace
}  // namespace mscope
