#include "app/ui/colour/looks_dialog.h"

#include <imgui_stdlib.h>

#include "app/ui/widgets/fonts.h"
#include "base/error.h"
#include "io/store/own_looks.h"

namespace mscope {

namespace {

constexpr float look_tile_ems = 7;

}  // namespace

void LooksDialog::stop() {
  thumbnails_.stop();
  own_.reset();
  refusal_.clear();
}

void LooksDialog::reload() {
  LoadedBookmarks loaded = load_own_looks();
  for (const std::string& problem : loaded.problems) notices_.warn(problem);
  own_ = std::move(loaded.bookmarks);
}

void LooksDialog::draw_look(const std::string& name, const Colouring& colouring, size_t thumbnail,
                            float spare) {
  ImGui::TableNextColumn();
  if (draw_tile("look " + name, colouring.palette, [&] { return thumbnails_.at(thumbnail); }))
    navigation_.recolour(colouring);
  ui::tip(fmt::format("{}\n--look {}{}", name, look_word(name),
                      colouring.shader ? "\nThe thumbnail leaves out its shader." : ""));
  if (spare > 0) ImGui::AlignTextToFramePadding();
  ui::text(ui::fitted(name, ImGui::GetContentRegionAvail().x - spare),
           colouring == navigation_.colouring() ? theme::text : theme::dim);
}

void LooksDialog::draw_saving() {
  const float button_width = ui::em(5.5F);
  ImGui::SetNextItemWidth(-button_width - ImGui::GetStyle().ItemSpacing.x);
  bool saves = ImGui::InputTextWithHint("##name", "Name these colours", &new_name_,
                                        ImGuiInputTextFlags_EnterReturnsTrue);
  request_glyphs(new_name_);
  ui::mark("look name");
  if (ImGui::IsItemEdited()) refusal_.clear();
  ImGui::SameLine();
  saves |= ui::button("Save look", "Keep the present colours, for any view and for --look",
                      button_width);
  if (saves) {
    notices_.attempt([&] {
      try {
        save_own_look(new_name_, navigation_.shown().colouring);
        new_name_.clear();
        refusal_.clear();
        reload();
      } catch (const InputError& error) {
        refusal_ = error.what();
      }
    });
  }
  if (refusal_.empty()) return;
  ui::paragraph(refusal_, theme::amber);
  ui::mark_area("look refusal");
}

void LooksDialog::draw_own_looks() {
  if (own_->empty() || !begin_tile_grid("own looks", look_tile_ems)) return;
  const float square = ImGui::GetFrameHeight();
  std::optional<Bookmark> deleted;
  for (size_t i = own_->size(); i-- > 0;) {
    const Bookmark& look = (*own_)[i];
    ImGui::PushID(static_cast<int>(i));
    draw_look(look.name, look.location.colouring, built_in_looks().size() + i,
              square + ImGui::GetStyle().ItemSpacing.x);
    ImGui::SameLine();
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - square);
    if (ui::button("×##", "Delete this look", square)) deleted = look;
    ui::mark("look " + look.name + " delete");
    ImGui::PopID();
  }
  ImGui::EndTable();
  ImGui::Separator();
  if (!deleted) return;
  notices_.attempt([&] {
    notices_.tell_deleted(deleted->name, [this, restore = delete_bookmark(*deleted)] {
      restore();
      reload();
    });
  });
  reload();
}

bool LooksDialog::draw() {
  if (!own_) reload();
  draw_saving();

  if (navigation_.moving()) {
    thumbnails_.stop();
  } else {
    std::vector<Location> locations;
    for (const Look& look : built_in_looks())
      locations.push_back({navigation_.view(), look.colouring});
    for (const Bookmark& own : *own_)
      locations.push_back({navigation_.view(), own.location.colouring});
    thumbnails_.update(locations, panes_.first());
  }
  if (!thumbnails_.problem().empty())
    ui::paragraph(as_sentence(thumbnails_.problem()), theme::amber);

  draw_own_looks();
  if (begin_tile_grid("looks", look_tile_ems)) {
    for (size_t i = 0; i < built_in_looks().size(); ++i)
      draw_look(built_in_looks()[i].name, built_in_looks()[i].colouring, i, 0);
    ImGui::EndTable();
  }
  return true;
}

}  // namespace mscope
