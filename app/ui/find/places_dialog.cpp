#include "app/ui/find/places_dialog.h"

#include <imgui_stdlib.h>

#include "io/places/formula_library.h"
#include "io/places/gallery.h"

namespace mscope {

namespace {

Image shrunk(const Texture& texture, Size size) {
  constexpr int taps = 4;
  const Size source = texture.size();
  const std::vector<uint32_t> pixels = texture.download();
  const Placement placement = fill(source, size);
  Image image{size, std::vector<uint32_t>(size.area(), 0xff000000)};
  for (size_t i = 0; i < image.pixels.size(); ++i) {
    const auto [y, x] = std::div(static_cast<int>(i), size.width);
    std::array<uint32_t, 3> sums{};
    for (int tap = 0; tap < taps * taps; ++tap) {
      const auto [down, across] = std::div(tap, taps);
      const Point at = placement({x + (across + 0.5) / taps, y + (down + 0.5) / taps});
      const uint32_t pixel =
          pixels[static_cast<size_t>(at.y) * source.width + static_cast<size_t>(at.x)];
      for (int channel = 0; channel < 3; ++channel) sums[channel] += (pixel >> 8 * channel) & 0xff;
    }
    for (int channel = 0; channel < 3; ++channel) {
      image.pixels[i] |= sums[channel] / (taps * taps) << 8 * channel;
    }
  }
  return image;
}

}  // namespace

PlacesDialog::PlacesDialog(Navigation& navigation, const PaneGrid& panes, Notices& notices)
    : navigation_(navigation), panes_(panes), notices_(notices) {}

void PlacesDialog::reload_bookmarks() {
  LoadedBookmarks loaded = load_bookmarks(bookmarks_folder());
  for (const std::string& problem : loaded.problems) notices_.warn(problem);
  bookmarks_.clear();
  for (const Bookmark& bookmark : loaded.bookmarks) {
    bookmarks_.push_back({bookmark, to_texture(bookmark.thumbnail)});
  }
}

void PlacesDialog::add_bookmark() {
  const Location location = navigation_.shown();
  const Pane& pane = panes_.first();
  const View& view = location.view;
  std::string kind = view.julia ? "Julia" : "Zoom";
  if (!view.formula.is_quadratic())
    kind = formula_title(view.formula) + (view.julia ? ", Julia" : ", zoom");
  Bookmark bookmark{fmt::format("{} {}", kind, zoom_text(view)), location};
  if (pane.up_to_date()) bookmark.thumbnail = shrunk(*pane.picture().texture, thumbnail_size);
  save_bookmark(bookmarks_folder(), bookmark);
  notices_.tell(fmt::format("Bookmarked as “{}”. Press G to see your bookmarks.", bookmark.name));
  bookmarks_.push_back({bookmark, to_texture(bookmark.thumbnail)});
}

void PlacesDialog::rename_bookmark(size_t index, const std::string& name) {
  Bookmark renamed = bookmarks_[index].bookmark;
  renamed.name = name;
  save_bookmark(bookmarks_folder(), renamed);
  bookmarks_[index].bookmark = std::move(renamed);
}

void PlacesDialog::remove_bookmark(size_t index) {
  const Bookmark bookmark = bookmarks_[index].bookmark;
  const auto restore = delete_bookmark(bookmark);
  bookmarks_.erase(bookmarks_.begin() + static_cast<ptrdiff_t>(index));
  notices_.tell_deleted(bookmark.name, [this, restore] {
    restore();
    reload_bookmarks();
  });
}

const Location* PlacesDialog::draw_gallery() {
  const Location* chosen = nullptr;
  if (!begin_tile_grid("gallery", 11)) return chosen;
  for (size_t i = 0; i < gallery().size(); ++i) {
    const NamedLocation& place = gallery()[i];
    ImGui::TableNextColumn();
    ImGui::PushID(static_cast<int>(i));
    const auto thumbnail = [&] {
      return thumbnails.get(place.name, [&place] { return place.location; });
    };
    if (draw_tile("place " + place.name, place.location.colouring.palette, thumbnail)) {
      chosen = &place.location;
    }
    ui::tip(fmt::format("{}\nZoom {}; --location {}{}", place.title, zoom_text(place.location.view),
                        place.name, place.credit.empty() ? "" : "\nFrom " + place.credit));
    ui::text(ui::fitted(place.title, ImGui::GetContentRegionAvail().x));
    ImGui::PopID();
  }
  ImGui::EndTable();
  return chosen;
}

const Location* PlacesDialog::draw_bookmarks() {
  const Location* chosen = nullptr;
  if (!begin_tile_grid("bookmarks", 11)) return chosen;
  std::optional<size_t> deleted;
  for (size_t i = bookmarks_.size(); i-- > 0;) {
    const auto& [bookmark, thumbnail] = bookmarks_[i];
    const std::string id = fmt::format("bookmark {}", i + 1);
    ImGui::TableNextColumn();
    ImGui::PushID(static_cast<int>(i));
    if (draw_tile(id, bookmark.location.colouring.palette,
                  [texture = thumbnail.get()] { return texture; }))
      chosen = &bookmark.location;

    const float square = ImGui::GetFrameHeight();
    std::string name = renaming_ == i ? new_name_ : bookmark.name;
    ImGui::SetNextItemWidth(-square - ImGui::GetStyle().ItemSpacing.x);
    if (ImGui::InputText("##name", &name, ImGuiInputTextFlags_AutoSelectAll)) {
      renaming_ = i;
      new_name_ = name;
    }
    ui::mark(id + " name");
    ui::tip("Click to rename");
    if (renaming_ == i && !ImGui::IsItemActive()) {
      if (!name.empty()) notices_.attempt([&] { rename_bookmark(i, name); });
      renaming_.reset();
    }
    ImGui::SameLine();
    if (ui::icon_button(id + " delete", icons::cross, "Delete this bookmark")) deleted = i;
    ImGui::PopID();
  }
  ImGui::EndTable();
  if (deleted) notices_.attempt([&] { remove_bookmark(*deleted); });
  return deleted ? nullptr : chosen;
}

bool PlacesDialog::draw_strip() {
  bool chosen = false;
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {ui::em(0.15F), 0});
  if (ImGui::BeginTable("strip", 4, ImGuiTableFlags_SizingStretchSame)) {
    for (const char* name : {"seahorse-1e4", "elephants", "rabbit", "triple-spiral"}) {
      const NamedLocation& place = *find_location(name);
      // The window's own picture comes first.
      const auto thumbnail = [&]() -> const Texture* {
        if (!panes_.first().picture().texture) return nullptr;
        return thumbnails.get(place.name, [&place] { return place.location; });
      };
      ImGui::TableNextColumn();
      if (draw_tile("suggestion " + place.name, place.location.colouring.palette, thumbnail))
        chosen = notices_.attempt([&] { navigation_.open(place.location); });
      ui::tip(place.title);
    }
    ImGui::EndTable();
  }
  ImGui::PopStyleVar();
  return chosen;
}

bool PlacesDialog::draw() {
  const bool open = ui::begin_dialog("Gallery", 52, 36);
  ui::heading("Bookmarks");
  if (bookmarks_.empty()) ui::text("None yet. B keeps the view that you are at.", theme::dim);
  const Location* bookmarked = draw_bookmarks();
  ui::heading("Places");
  const Location* built_in = draw_gallery();
  ImGui::End();

  const Location* chosen = bookmarked != nullptr ? bookmarked : built_in;
  if (chosen != nullptr) notices_.attempt([&] { navigation_.open(*chosen); });
  return open && chosen == nullptr;
}

}  // namespace mscope
