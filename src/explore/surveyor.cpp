#include "explore/surveyor.h"

#include <algorithm>

#include "engine/cpu/paint.h"

namespace mscope {

double Survey::lace_share() const {
  double lace = 0;
  for (size_t i = 0; i < counts.size(); ++i) lace += is_lace(i) ? 1 : 0;
  return lace / static_cast<double>(counts.size());
}

double Survey::black_share() const {
  const auto black = std::ranges::count_if(counts, [](int64_t count) { return count < 0; });
  return static_cast<double>(black) / static_cast<double>(counts.size());
}

int64_t Survey::count_quantile(double share) const {
  std::vector<int64_t> sorted = counts;
  std::erase_if(sorted, [](int64_t count) { return count < 0; });
  if (sorted.empty()) return 0;
  std::ranges::sort(sorted);
  return sorted[static_cast<size_t>(share * static_cast<double>(sorted.size() - 1))];
}

View Survey::centred_on(size_t i) const {
  const auto [y, x] = std::div(static_cast<int>(i), size.width);
  return moved(view, offset_of(view, size, {x + 0.5, y + 0.5}));
}

Surveyor::Surveyor(std::stop_token stop)
    : stop_(std::move(stop)),
      engine_(make_engine(native_device())),
      renderer_(*engine_, {}, Precision::f64, references_) {}

Survey Surveyor::survey(const View& view, Size size, const Traces& traces) {
  throw_if_stopped(stop_);
  engine_->resize(size);
  renderer_.prepare({view, size, view.iterations.value()}, {}, stop_,
                    traces.with({.distance = true}));
  renderer_.compute({Rect::whole(size)}, Layer::picture, stop_);
  Survey result{{}, view};
  engine_->read(Rect::whole(size), 1, result);
  return result;
}

Image painted(const EscapeData& data, const Colouring& colouring) {
  const Fit fit = colouring.locked_fit ? *colouring.locked_fit : fit_to(data);
  const Shading shading = Shading::of(colouring, fit, max_iterations, data.size);
  Image image{data.size, std::vector<uint32_t>(data.size.area())};
  for (int y = 0; y < data.size.height; ++y)
    cpu::paint_row(shading, cpu::view_of(data), y, &image.pixels[Size{data.size.width, y}.area()]);
  return image;
}

}  // namespace mscope
