#include "app/ui/colour/looks_dialog.h"

#include "app/ui/widgets/widgets.h"
#include "colour/looks.h"
#include "engine/cpu/paint.h"
#include "probe/machine.h"
#include "render/still_renderer.h"

namespace mscope {

namespace {

/// A frame holds one pattern, so the view is computed once for each that the looks use.
std::vector<Image> draw_looks(const View& view, const std::stop_token& stop) {
  const Size size{2 * thumbnail_size.width, 2 * thumbnail_size.height};
  Traces all;
  for (const Look& look : built_in_looks()) all = all.with(traces_for(look.colouring));
  StillRenderer renderer(Machine::native_only().rank({"cpu"}).choices);
  Goal goal{.view = view, .size = size, .want_pixels = false, .want_escape_data = true};
  std::vector<EscapeData> frames;
  std::vector<Image> images;
  for (const Look& look : built_in_looks()) {
    const Traces needed = traces_for(look.colouring);
    auto frame = std::ranges::find_if(
        frames, [&](const EscapeData& data) { return data.traces.covers(needed); });
    if (frame == frames.end()) {
      goal.extra_traces = needed.with(all);
      frame = frames.insert(frame, renderer.escape_data(goal, stop));
    }
    const Shading shading = Shading::of(look.colouring, fit_to(*frame), max_iterations, size);
    Image& image = images.emplace_back(Image{size, std::vector<uint32_t>(size.area())});
    for (int y = 0; y < size.height; ++y) {
      cpu::paint_row(shading, cpu::view_of(*frame), y, &image.pixels[Size{size.width, y}.area()]);
    }
  }
  return images;
}

}  // namespace

void LooksDialog::stop() {
  if (job_.cancel()) pictured_.reset();
}

void LooksDialog::start_thumbnails() {
  pictured_ = navigation_.view();
  problem_.clear();
  job_.start([this, view = *pictured_](const Progress&,
                                       const std::stop_token& stop) -> BackgroundJob::Finish {
    return [this, images = draw_looks(view, stop)] {
      thumbnails_.clear();
      for (const Image& image : images) thumbnails_.push_back(to_texture(image));
    };
  });
}

bool LooksDialog::draw() {
  try {
    job_.poll();
  } catch (const std::exception& failure) {
    problem_ = failure.what();
  }
  if (pictured_ != navigation_.view() && !navigation_.moving()) start_thumbnails();
  if (!problem_.empty()) ui::paragraph(problem_, theme::amber);
  if (begin_tile_grid("looks", 7)) {
    const std::vector<Look>& looks = built_in_looks();
    for (size_t i = 0; i < looks.size(); ++i) {
      ImGui::TableNextColumn();
      const auto thumbnail = [&] {
        return i < thumbnails_.size() ? thumbnails_[i].get() : nullptr;
      };
      if (draw_tile("look " + looks[i].name, looks[i].colouring.palette, thumbnail)) {
        navigation_.recolour(looks[i].colouring);
      }
      ui::text(looks[i].name,
               looks[i].colouring == navigation_.colouring() ? theme::text : theme::dim);
    }
    ImGui::EndTable();
  }
  return true;
}

}  // namespace mscope
