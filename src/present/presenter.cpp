#include "present/presenter.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "base/error.h"
#include "present/routes/route.h"
#include "supervisor/driver_call.h"

namespace mscope {

namespace {

// Odd sizes show up a wrong row pitch. Tiling faults need a picture as large as a window.
constexpr Size shared_test_size{1283, 721};
constexpr Size copy_test_size{131, 67};

std::unique_ptr<RouteDriver> open_route(const DeviceFacts& device, Route route) {
  if (route == Route::copy) return open_copy_route(device);
  if (device.is_native()) {
    throw DeviceError("its pictures are in ordinary memory, which only copy can show", "", 0,
                      device.name);
  }
  return route == Route::gl_sharing ? open_gl_sharing_route(device)
                                    : open_external_memory_route(device);
}

DriverCall::Activity activity_on(Route route) {
  return route == Route::copy ? DriverCall::Activity::computing : DriverCall::Activity::sharing;
}

class RoutePresenter : public Presenter {
 public:
  RoutePresenter(const DeviceFacts& device, Route route)
      : route_(route), driver_(open_route(device, route)), engine_(driver_->make_engine()) {
    engine_->resize(route == Route::copy ? copy_test_size : shared_test_size);
    prove_all(free_canvas());
  }

  Engine& engine() override { return *engine_; }

  void prepare() override {
    const DriverCall call(engine_->device(), activity_on(route_));
    free_canvas().prepare();
  }

  std::shared_ptr<const Texture> present(const Shading& shading) override {
    const DriverCall call(engine_->device(), activity_on(route_));
    Canvas& canvas = free_canvas();
    canvas.paint(*engine_, shading);
    return canvas.texture;
  }

 private:
  Canvas& free_canvas() {
    const Size size = engine_->size();
    std::erase_if(canvases_, [&](const auto& canvas) { return canvas->texture->size() != size; });
    for (const auto& canvas : canvases_) {
      if (canvas->texture.use_count() > 1) continue;
      // use_count() does not synchronise with the thread that released the texture, but copying
      // and releasing the pointer does.
      std::shared_ptr<Texture>(canvas->texture).reset();
      return *canvas;
    }
    canvases_.push_back(driver_->make_canvas(size));
    // GL and OpenCL may agree on an image's layout at one size only, so each new size is tested.
    if (route_ != Route::copy && canvases_.size() == 1) prove_some_rows(*canvases_.back());
    return *canvases_.back();
  }

  void prove_all(Canvas& canvas) {
    canvas.paint(*engine_, Shading::test_pattern(++seed_));
    const std::vector<uint32_t> pixels = canvas.texture->download();
    const Size size = canvas.texture->size();
    for (int y = 0; y < size.height; ++y) {
      check_row(&pixels[static_cast<size_t>(y) * size.width], y, size);
    }
  }

  void prove_some_rows(Canvas& canvas) {
    canvas.paint(*engine_, Shading::test_pattern(++seed_));
    const Size size = canvas.texture->size();
    for (const int y : {0, size.height / 3, size.height - 1}) {
      check_row(canvas.texture->download_row(y).data(), y, size);
    }
  }

  void check_row(const uint32_t* row, int y, Size size) const {
    for (int x = 0; x < size.width; ++x) {
      const uint32_t expected = pattern_pixel(x, y, seed_);
      if (row[x] == expected) continue;
      throw DeviceError(fmt::format("the test pattern came back wrong, with no error: pixel ({}, "
                                    "{}) of {}x{} is {:08x}, not {:08x}",
                                    x, y, size.width, size.height, row[x], expected),
                        "pattern test", 0, engine_->device().name);
    }
  }

  Route route_;
  std::unique_ptr<RouteDriver> driver_;
  std::unique_ptr<Engine> engine_;
  std::vector<std::unique_ptr<Canvas>> canvases_;
  uint32_t seed_ = 0;  ///< New for each proof, so that a stale picture fails.
};

}  // namespace

std::unique_ptr<Presenter> Presenter::open(const DeviceFacts& device, Route route,
                                           GlContext& /*context*/) {
  const DriverCall call(device, activity_on(route));
  return std::make_unique<RoutePresenter>(device, route);
}

}  // namespace mscope
