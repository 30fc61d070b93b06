#include "app/ui/window/settings_saver.h"

#include "app/ui/window/frame_pacer.h"

namespace mscope {

namespace {

using namespace std::chrono_literals;

constexpr auto between_writes = 200ms;
constexpr auto overdue_after = 3s;

}  // namespace

Settings SettingsSaver::without_overrides(Settings current) const {
  const auto unless_changed = [&](auto part) {
    if (part(current) == part(initial_)) part(current) = part(stored_);
  };
  unless_changed([](auto& settings) -> auto& { return settings.device; });
  unless_changed([](auto& settings) -> auto& { return settings.panes; });
  unless_changed([](auto& settings) -> auto& { return settings.preferences.panel_visible; });
  unless_changed([](auto& settings) -> auto& { return settings.preferences.supersample; });
  unless_changed([](auto& settings) -> auto& { return settings.preferences.scale; });
  unless_changed([](auto& settings) -> auto& { return settings.preferences.theme; });
  unless_changed([](auto& settings) -> auto& { return settings.preferences.hints; });
  return current;
}

void SettingsSaver::write(Settings settings) {
  written_ = settings;
  next_write_ = Clock::now() + between_writes;
  writer_.submit([this, settings = std::move(settings)] {
    save_settings(settings_path(), settings, saved_);
    saved_ = settings;
  });
}

void SettingsSaver::update(Settings current, const Pane& pane) {
  const Clock::time_point now = Clock::now();
  const LivePhase phase = pane.status().phase;
  const bool drawn = phase == LivePhase::smoothing || phase == LivePhase::done;
  if (drawn) last_drawn_ = {pane.request().view, pane.request().colouring};
  // A long dive never completes a picture, so any new picture during movement counts as progress.
  if (drawn || (pane.request().moving && pane.has_new_picture())) waiting_since_.reset();
  if (!drawn && !waiting_since_) waiting_since_ = now;

  Settings settings = without_overrides(std::move(current));
  if (waiting_since_ && now >= *waiting_since_ + overdue_after) {
    settings.retreat = last_drawn_;
  } else if (waiting_since_) {
    redraw_at(*waiting_since_ + overdue_after);
  }
  if (settings != written_) {
    if (now >= next_write_) {
      write(std::move(settings));
    } else {
      redraw_at(next_write_);
    }
  }
  writer_.check();
}

void SettingsSaver::close(Settings current, const Pane& pane) {
  Settings settings = without_overrides(std::move(current));
  // A view that shows a picture when the window closes is slow but not hung, so it is kept.
  const bool alive = pane.up_to_date() && pane.status().phase != LivePhase::starting;
  if (written_ && !alive) settings.retreat = written_->retreat;
  write(std::move(settings));
}

}  // namespace mscope
