#include "app/ui/julia/julia_preview.h"

#include <utility>

#include "fractal/analysis/whole_set.h"

namespace mscope {

void JuliaPreview::toggle() {
  if (const std::optional<Julia> julia = navigation_.view().julia) {
    const View around_constant{.re = julia->re,
                               .im = julia->im,
                               .radius = Decimal::parse("0.05"),
                               .formula = navigation_.view().formula};
    const View origin = std::exchange(opened_from_, std::nullopt).value_or(around_constant);
    navigation_.go_to(same_fractal(origin, around_constant) ? origin : around_constant);
  } else if (!close()) {
    if (navigation_.view().formula.pixel_only_starts())
      throw InputError("This formula has no c, so its picture is a Julia set already.");
    auto pane = std::make_unique<Pane>(renderers_);
    pane->use({}, Machine::native_only().rank({"cpu"}));
    pane_ = std::move(pane);
    update(std::nullopt);
  }
}

bool JuliaPreview::open() {
  if (!pane_) return false;
  View view = pane_->request().view;
  view.iterations.reset();
  navigation_.stop();
  navigation_.commit();
  enter(view);
  navigation_.commit();
  return true;
}

void JuliaPreview::enter(const View& julia) {
  if (!navigation_.view().julia) opened_from_ = navigation_.view();
  Colouring colouring = navigation_.colouring();
  colouring.refit();
  navigation_.adjust(colouring);
  navigation_.adjust(widened_for(julia, panes_.pane_size()));
  close();
}

bool JuliaPreview::close() { return std::exchange(pane_, nullptr) != nullptr; }

void JuliaPreview::update(std::optional<Point> pointer) {
  const View& view = navigation_.view();
  if (view.julia || view.formula.pixel_only_starts()) close();
  if (!pane_) return;
  Goal request = pane_->request();
  if (pointer || !request.view.julia || request.view.formula != view.formula) {
    const Size size = panes_.pane_size();
    const View at = moved(view, offset_of(view, size, pointer.value_or(middle_of(size))));
    // Framing a typed formula's set takes milliseconds, which not every frame can spare.
    const View wanted{.julia = Julia{at.re, at.im}, .formula = view.formula};
    if (!same_fractal(request.view, wanted)) request.view = whole_set(view.formula, wanted.julia);
    request.view.iterations = 1000;
  }
  const Rect last = panes_.all().back()->rect;
  const int height = std::max(last.height * 3 / 10, 1);
  const int margin = last.height / 60;
  request.size = {height * 4 / 3, height};
  request.focus = middle_of(request.size);
  request.colouring = navigation_.shown().colouring;
  request.colouring.refit();
  request.supersample = 2;
  pane_->rect = {last.x + last.width - request.size.width - margin, last.y + margin,
                 request.size.width, height};
  pane_->update(request);
}

}  // namespace mscope
