#include "app/ui/files/entries_dialog.h"

#include <algorithm>

#include "app/ui/widgets/widgets.h"

namespace mscope {

void EntriesDialog::show(std::string source, std::vector<FileEntry> entries) {
  source_ = std::move(source);
  entries_ = std::move(entries);
  current_ = std::ranges::find(entries_, "", &FileEntry::refusal) - entries_.begin();
  with_refused_ = entries_.size() <= 20;
}

bool EntriesDialog::draw(const std::function<void(const FileEntry&)>& use) {
  // The page stays open, so that the user can look through the file.
  const auto usable = std::ranges::count(entries_, "", &FileEntry::refusal);
  ui::paragraph(fmt::format("{} holds {} entries, and {} of them can be opened.", source_,
                            count_text(std::ssize(entries_)), count_text(usable)));
  if (usable < std::ssize(entries_)) ui::checkbox("List the others too", with_refused_);
  for (size_t i = 0; i < entries_.size(); ++i) {
    const FileEntry& entry = entries_[i];
    const bool opens = entry.refusal.empty();
    if (!opens && !with_refused_) continue;
    if (ui::list_item(fmt::format("entry {}", i + 1), entry.name, i == current_,
                      opens ? theme::text : theme::dim)) {
      current_ = i;
      if (opens) use(entry);
    }
    ui::tip(entry.refusal);
    if (!opens && i == current_) ui::paragraph("It does not open: " + entry.refusal, theme::amber);
    if (opens && !entry.has_view && ImGui::IsItemVisible()) {
      const ImVec2 end = ImGui::GetItemRectMax();
      ui::draw_gradient(entry.loaded.location.colouring.palette,
                        {end.x - ui::em(7.5F), end.y - ui::em(1.1F)}, {ui::em(7), ui::em(0.9F)});
    }
  }
  return true;
}

}  // namespace mscope
