#include "app/ui/panels/places_dialog.h"

#include <imgui_stdlib.h>

#include "io/gallery.h"

namespace mscope {

namespace {

bool begin_grid(const char* id) {
  return ImGui::BeginTable(
      id, std::clamp(static_cast<int>(ImGui::GetContentRegionAvail().x / ui::em(11)), 1, 6),
      ImGuiTableFlags_SizingStretchSame);
}

/// Returns whether it was clicked. The thumbnail is asked for only when it is in sight.
bool draw_tile(const std::string& name, const Location& location,
               const std::function<const Texture*()>& thumbnail) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = std::max(ImGui::GetContentRegionAvail().x, 2.F);
  const ImVec2 size{width, width * Library::thumbnail_size.height / Library::thumbnail_size.width};
  const ImVec2 end{corner.x + size.x, corner.y + size.y};
  const bool clicked = ImGui::InvisibleButton("tile", size);
  ui::mark(name);
  if (!ImGui::IsItemVisible()) return clicked;
  if (const Texture* texture = thumbnail()) {
    ui::draw_texture(*texture, corner, size);
    ui::mark(name + " thumbnail");
  } else {
    // Until then, a band of its palette.
    ImGui::GetWindowDrawList()->AddRectFilled(corner, end, ink::field,
                                              ImGui::GetStyle().FrameRounding);
    ui::draw_gradient(location.colouring.palette, {corner.x + width / 4, corner.y + size.y / 2},
                      {width / 2, ui::em(0.2F)});
  }
  if (ImGui::IsItemHovered()) {
    ImGui::GetWindowDrawList()->AddRect(corner, end, ink::text, ImGui::GetStyle().FrameRounding, 0,
                                        ui::em(0.12F));
  }
  return clicked;
}

const Location* draw_gallery(Library& library) {
  const Location* chosen = nullptr;
  if (!begin_grid("gallery")) return chosen;
  for (size_t i = 0; i < gallery().size(); ++i) {
    const NamedLocation& place = gallery()[i];
    ImGui::TableNextColumn();
    ImGui::PushID(static_cast<int>(i));
    if (draw_tile("place " + place.name, place.location,
                  [&] { return library.gallery_thumbnail(i); })) {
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

}  // namespace

const Location* PlacesDialog::draw_bookmarks(Explorer& explorer) {
  Library& library = explorer.library;
  const Location* chosen = nullptr;
  if (!begin_grid("bookmarks")) return chosen;
  std::optional<size_t> doomed;
  for (size_t i = library.bookmarks().size(); i-- > 0;) {
    const auto& [bookmark, thumbnail] = library.bookmarks()[i];
    const std::string id = fmt::format("bookmark {}", i + 1);
    ImGui::TableNextColumn();
    ImGui::PushID(static_cast<int>(i));
    if (draw_tile(id, bookmark.location, [texture = thumbnail.get()] { return texture; }))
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
      if (!name.empty()) explorer.notices.attempt([&] { library.rename(i, name); });
      renaming_.reset();
    }
    ImGui::SameLine();
    if (ui::button("×##", "Delete this bookmark", square)) doomed = i;
    ui::mark(id + " delete");
    ImGui::PopID();
  }
  ImGui::EndTable();
  if (doomed) explorer.notices.attempt([&] { library.remove(*doomed); });
  return doomed ? nullptr : chosen;
}

bool PlacesDialog::draw(Explorer& explorer) {
  const bool open = ui::begin_dialog("Places", 52, 36);
  ui::text("Bookmarks", ink::accent);
  if (explorer.library.bookmarks().empty())
    ui::text("None yet. B keeps the view that you are at.", ink::dim);
  const Location* bookmarked = draw_bookmarks(explorer);
  ImGui::Spacing();
  ui::text("Gallery", ink::accent);
  const Location* built_in = draw_gallery(explorer.library);
  ImGui::End();

  const Location* chosen = bookmarked != nullptr ? bookmarked : built_in;
  if (chosen != nullptr) explorer.notices.attempt([&] { act::go_to(explorer, *chosen); });
  return open && chosen == nullptr;
}

}  // namespace mscope
