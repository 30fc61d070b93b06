#include "app/ui/frame/work_list.h"

#include <algorithm>

#include "base/process.h"

namespace mscope {

namespace {

#if defined(_WIN32)
constexpr const char* desktop_opener = "explorer";
#elif defined(__APPLE__)
constexpr const char* desktop_opener = "open";
#else
constexpr const char* desktop_opener = "xdg-open";
#endif

}  // namespace

void WorkList::forget(const BackgroundJob& job) {
  std::erase_if(watched_, [&](const Work& work) { return work.job == &job; });
}

void WorkList::note_saved(const std::filesystem::path& file, const std::string& remark) {
  // A whole path cannot be taken for an option of the program that opens it.
  const std::filesystem::path path = std::filesystem::absolute(file);
  std::erase(saved_, path);
  saved_.insert(saved_.begin(), path);
  notices_.tell(fmt::format("Saved {}.{}", file.string(), remark), "Show it",
                [this, path] { open_in_desktop(path); });
}

std::vector<WorkList::Work> WorkList::running() const {
  std::vector<Work> works = watched_;
  std::erase_if(works, [](const Work& work) { return !work.job->running(); });
  return works;
}

void WorkList::open_in_desktop(const std::filesystem::path& path) {
  opener_.start([path](const Progress&, const std::stop_token& stop) -> BackgroundJob::Finish {
    try {
      Process({desktop_opener, {path.string()}}).wait(Clock::time_point::max(), stop);
    } catch (const std::system_error&) {
      throw std::runtime_error(fmt::format("{} cannot be shown, because {} is not installed.",
                                           path.string(), desktop_opener));
    }
    return nullptr;
  });
}

void WorkList::update() {
  notices_.attempt([&] { opener_.poll(); });
}

void WorkList::draw() {
  const std::vector<Work> works = running();
  ui::heading("Work in progress");
  if (works.empty()) {
    ui::paragraph("Nothing is being made. Posters, videos and searches appear here as they run.",
                  theme::dim);
  }
  for (const auto& [title, job] : works) {
    ui::text(ui::fitted(title, ui::share_of_line(1)));
    ui::progress(*job, ("Cancel " + title).c_str());
  }
  if (!saved_.empty()) ui::heading("Finished");
  for (const std::filesystem::path& path : saved_) {
    const std::string name = path.filename().string();
    const float button = ui::em(3.75F);
    const float room = ui::share_of_line(1) - 2 * (button + ImGui::GetStyle().ItemSpacing.x);
    const float left = ImGui::GetCursorPosX();
    ImGui::PushID(path.string().c_str());
    ImGui::AlignTextToFramePadding();
    ui::text(ui::fitted(name, room));
    ui::tip(path.string());
    ImGui::SameLine(left + room + ImGui::GetStyle().ItemSpacing.x);
    if (ui::button("Show##", "Open it in the desktop's own viewer", button)) open_in_desktop(path);
    ui::mark("Show " + name);
    ImGui::SameLine();
    if (ui::button("Folder##", "Open its folder", button)) open_in_desktop(path.parent_path());
    ui::mark("Folder of " + name);
    ImGui::PopID();
  }
}

}  // namespace mscope
