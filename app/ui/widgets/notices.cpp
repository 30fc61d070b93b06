#include "app/ui/widgets/notices.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "app/ui/window/frame_pacer.h"

namespace mscope {

namespace {

constexpr size_t max_shown = 4;
constexpr const char* undo_label = "Undo";

}  // namespace

void Notices::tell(std::string text, std::string button, std::function<void()> action) {
  std::erase_if(notices_, [](const Notice& notice) {
    return !notice.problem && notice.button != undo_label;
  });
  const auto reading_time = std::chrono::milliseconds((action ? 15000 : 2000) + 40 * text.size());
  notices_.push_back(
      {std::move(text), false, Clock::now() + reading_time, std::move(button), std::move(action)});
}

void Notices::tell_deleted(const std::string& name, std::function<void()> restore) {
  std::string text = fmt::format("Deleted “{}”.", name);
  if (const auto last = std::ranges::find(notices_, undo_label, &Notice::button);
      last != notices_.end()) {
    text = fmt::format("Deleted “{}”, and others before it.", name);
    restore = [restore, earlier = last->action] {
      restore();
      earlier();
    };
    notices_.erase(last);
  }
  tell(text, undo_label, restore);
}

void Notices::tell_notes(const std::vector<std::string>& notes) {
  std::erase_if(notices_, [](const Notice& notice) { return !notice.problem && !notice.action; });
  if (!notes.empty()) tell(fmt::format("{}.", fmt::join(notes, ".\n")));
}

void Notices::warn(std::string text, std::string button, std::function<void()> action) {
  if (std::ranges::find(notices_, text, &Notice::text) != notices_.end()) return;
  fmt::print(stderr, "mandelscope: {}\n", text);
  notices_.push_back(
      {std::move(text), true, std::nullopt, std::move(button), std::move(action), topic_});
  if (notices_.size() > max_shown) notices_.erase(notices_.begin());
}

bool Notices::attempt(const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const std::exception& failure) {
    warn(failure.what());
    return false;
  }
}

bool Notices::attempt(const std::string& topic, const std::function<void()>& action) {
  clear(topic);
  const std::string outer = std::exchange(topic_, topic);
  const bool worked = attempt(action);
  topic_ = outer;
  return worked;
}

void Notices::warn_about(const std::string& topic, std::string text) {
  const std::string outer = std::exchange(topic_, topic);
  warn(std::move(text));
  topic_ = outer;
}

void Notices::clear(const std::string& topic) {
  std::erase_if(notices_, [&](const Notice& notice) { return notice.topic == topic; });
}

void Notices::let_expire(const std::string& topic) {
  for (Notice& notice : notices_) {
    if (notice.topic == topic) notice.expires = Clock::now() + std::chrono::seconds(10);
  }
}

void Notices::expire(Clock::time_point now) {
  std::erase_if(notices_,
                [&](const Notice& notice) { return notice.expires && *notice.expires <= now; });
}

void Notices::draw(ui::CardColumn& cards) {
  cards.above_dialogs = true;
  for (auto i = std::ssize(notices_); i-- > 0;) {
    const Notice notice = notices_[i];
    if (notice.expires) redraw_at(*notice.expires);
    bool accepted = false;
    bool dismissed = false;
    const std::function<void()> buttons = [&] {
      if (notice.action) accepted = ui::lit_button(notice.button.c_str(), true);
      if (notice.action && notice.problem) ImGui::SameLine();
      if (notice.problem) dismissed = ui::button("Dismiss", "Esc");
    };
    cards.add(fmt::format("notice {}", i), notice.text, notice.problem ? theme::amber : theme::text,
              notice.action || notice.problem ? buttons : nullptr);
    if (!accepted && !dismissed) continue;
    notices_.erase(notices_.begin() + i);
    if (accepted) attempt(notice.action);
    return;
  }
}

}  // namespace mscope
