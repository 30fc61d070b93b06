#include "app/ui/memory.h"

#include "app/ui/redraw.h"

namespace mscope {

namespace {

using namespace std::chrono_literals;

constexpr auto between_writes = 200ms;
constexpr auto overdue_after = 3s;

}  // namespace

Memory::Memory(Settings stored, Settings initial)
    : stored_(std::move(stored)), initial_(std::move(initial)) {}

Settings Memory::gather(const Explorer& explorer) const {
  Settings now{
      explorer.journey.location(), to_setting(explorer.stage.selection), {}, explorer.preferences};
  for (const Selection& pane : explorer.stage.side_by_side) now.panes.push_back(to_setting(pane));
  const auto unless_changed = [&](auto part) {
    if (part(now) == part(initial_)) part(now) = part(stored_);
  };
  unless_changed([](auto& settings) -> auto& { return settings.device; });
  unless_changed([](auto& settings) -> auto& { return settings.panes; });
  unless_changed([](auto& settings) -> auto& { return settings.preferences.panel_visible; });
  unless_changed([](auto& settings) -> auto& { return settings.preferences.supersample; });
  unless_changed([](auto& settings) -> auto& { return settings.preferences.scale; });
  return now;
}

void Memory::write(Settings settings) {
  written_ = settings;
  next_write_ = Clock::now() + between_writes;
  scribe_.submit([settings = std::move(settings)] { save_settings(settings_path(), settings); });
}

void Memory::update(const Explorer& explorer) {
  const Clock::time_point now = Clock::now();
  const Pane& pane = explorer.stage.first();
  const Phase phase = pane.status().phase;
  const bool drawn = phase == Phase::smoothing || phase == Phase::done;
  if (drawn) last_drawn_ = {pane.request().view, pane.request().colouring};
  // A long dive completes no picture, and is no hang for that.
  if (drawn || (explorer.moving() && pane.has_new_picture())) waiting_since_.reset();
  if (!drawn && !waiting_since_) waiting_since_ = now;

  Settings settings = gather(explorer);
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
  scribe_.check();
}

void Memory::close(const Explorer& explorer) {
  Settings settings = gather(explorer);
  // A view that is merely slow was showing something by the time its window was closed.
  const Pane& pane = explorer.stage.first();
  const bool alive = pane.up_to_date() && pane.status().phase != Phase::starting;
  if (written_ && !alive) settings.retreat = written_->retreat;
  write(std::move(settings));
}

}  // namespace mscope
