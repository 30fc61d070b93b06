#include "probe/child/frame_time.h"

#include <algorithm>
#include <limits>

#include "present/presenter.h"
#include "render/renderer.h"

namespace mscope {

double time_standard_frame(const DeviceFacts& device, Route route, GlContext* context) {
  const auto presenter = context != nullptr ? Presenter::open(device, route, *context) : nullptr;
  const auto own_engine = presenter ? nullptr : make_engine(device);
  Engine& engine = presenter ? presenter->engine() : *own_engine;
  ReferenceCache references;
  Renderer renderer(engine, {}, Precision::automatic, references);
  const auto draw = [&] {
    const Clock::time_point start = Clock::now();
    if (presenter) presenter->prepare();
    renderer.compute({Rect::whole(engine.size())}, Layer::picture, {});
    if (presenter) {
      presenter->present(Shading::test_pattern(1));
    } else {
      engine.paint(Shading::test_pattern(1), [](int, int, const uint32_t*) {});
    }
    return milliseconds_since(start);
  };

  // The view is just too deep for plain floats, which is where people begin to wait for frames.
  const View view{.re = Decimal::parse("-0.7436438870371587"),
                  .im = Decimal::parse("0.131825904205312"),
                  .radius = Decimal::parse("1e-6")};
  // A small frame leaves most of a GPU idle, so the frame grows until it takes a while. The best of
  // several counts, since the first may compile, and a sleeping GPU needs time to raise its clock.
  double nanoseconds = std::numeric_limits<double>::max();
  for (Size size{60, 34}; size.width <= 1920; size = {2 * size.width, 2 * size.height}) {
    engine.resize(size);
    renderer.prepare({view, size, 1500}, {}, {});
    double best_ms = draw();
    const Clock::time_point start = Clock::now();
    for (int frame = 0; frame < 2 || milliseconds_since(start) < 25; ++frame)
      best_ms = std::min(best_ms, draw());
    nanoseconds = std::min(nanoseconds, 1e6 * best_ms / static_cast<double>(size.area()));
    if (best_ms > 10) break;
  }
  return nanoseconds;
}

}  // namespace mscope
