#include "app/ui/picture/thumbnails.h"

#include "app/ui/widgets/widgets.h"
#include "base/error.h"
#include "probe/machine.h"
#include "render/still_renderer.h"

namespace mscope {

Image draw_thumbnail(const Location& location, Size size, const std::stop_token& stop) {
  Image image{size, {}};
  const auto keep = [&](const Band& band) {
    image.pixels.insert(image.pixels.end(), band.pixels.begin(), band.pixels.end());
  };
  StillRenderer(Machine::native_only().rank({"cpu"}).choices)
      .render({location.view, location.colouring, image.size, 2}, {.band = keep}, {}, stop);
  return image;
}

std::unique_ptr<Texture> to_texture(const Image& image) {
  if (image.pixels.empty()) return nullptr;
  auto texture = std::make_unique<Texture>(image.size);
  texture->upload(0, image.size.height, image.pixels.data());
  return texture;
}

const Texture* Thumbnails::find(const std::string& key) const {
  return textures_.contains(key) ? textures_.at(key).get() : nullptr;
}

const Texture* Thumbnails::get(const std::string& key, std::function<Location()> make_location) {
  if (textures_.contains(key) || job.running()) return find(key);
  job.start([this, key, make = std::move(make_location)](
                const Progress&, const std::stop_token& stop) -> BackgroundJob::Finish {
    Image image;
    try {
      image = draw_thumbnail(make(), thumbnail_size, stop);
    } catch (const std::exception&) {
      // A failed thumbnail stays blank. Opening the place will report the same error.
      throw_if_stopped(stop);
    }
    return [this, key, image] { textures_[key] = to_texture(image); };
  });
  return nullptr;
}

bool begin_tile_grid(const char* id, float tile_ems) {
  const auto columns = static_cast<int>(ImGui::GetContentRegionAvail().x / ui::em(tile_ems));
  return ImGui::BeginTable(id, std::clamp(columns, 1, 6), ImGuiTableFlags_SizingStretchSame);
}

bool draw_tile(const std::string& name, const Palette& palette,
               const std::function<const Texture*()>& thumbnail) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = std::max(ImGui::GetContentRegionAvail().x, 2.F);
  const ImVec2 size{width, width * thumbnail_size.height / thumbnail_size.width};
  const ImVec2 end{corner.x + size.x, corner.y + size.y};
  const bool clicked = ui::picture_button(name.c_str(), size);
  ui::mark(name);
  if (!ImGui::IsItemVisible()) return clicked;
  if (const Texture* texture = thumbnail()) {
    ui::draw_texture(*texture, corner, size);
    ui::mark(name + " thumbnail");
  } else {
    ImGui::GetWindowDrawList()->AddRectFilled(corner, end, theme::field,
                                              ImGui::GetStyle().FrameRounding);
    ui::draw_gradient(palette, {corner.x + width / 4, corner.y + size.y / 2},
                      {width / 2, ui::em(0.2F)});
  }
  return clicked;
}

}  // namespace mscope
