#include "render/team.h"

#include <span>
#include <utility>

#include "base/error.h"

namespace mscope {

namespace {

/// A tile is shared only if that saves more than this. Strips cost a GPU time, because each one
/// ends with a few slow pixels while the rest of the device is idle.
constexpr double cost_of_sharing_ms = 15;
constexpr double least_strip_ms = 2;
constexpr double longest_trial_ms = 100;

}  // namespace

Team::Team(const std::vector<DeviceFacts>& helpers, EngineFactory factory)
    : factory_(std::move(factory)), speeds_(helpers.size() + 1), first_row_ms_(helpers.size() + 1) {
  threads_.reserve(helpers.size());
  for (size_t i = 0; i < helpers.size(); ++i) {
    threads_.emplace_back(
        [this, i, device = helpers[i]](const std::stop_token& stop) { help(stop, i + 1, device); });
  }
}

Team::~Team() = default;

std::vector<Fallback> Team::take_losses() {
  const std::lock_guard lock(mutex_);
  return std::exchange(losses_, {});
}

double Team::part_of(size_t member) const {
  // Until it is measured, a helper is taken to be as fast as the lead.
  double sum = 0;
  for (const double speed : speeds_) sum += speed == 0 ? speeds_[0] : std::max(speed, 0.0);
  return speeds_[member] / sum;
}

int Team::trial_rows(size_t member) const {
  if (member == 0) return tile_height_ / 16;
  if (!first_row_ms_[member]) return 1;
  return static_cast<int>(std::min(tile_height_ / 64.0, longest_trial_ms / *first_row_ms_[member]));
}

int Team::fair_rows(size_t member) const {
  if (remaining_.height == 0 || !jobs_[member]) return 0;
  if (speeds_[member] == 0 || speeds_[0] == 0) {
    return std::clamp(trial_rows(member), 1, remaining_.height);
  }
  // A member takes a third of its share at a time, since some rows cost far more than others. A
  // lead that has most of the team's speed takes more at once, to save the overhead of strips:
  // little is lost if such slow helpers end up idle.
  const double part = part_of(member);
  const double share = remaining_.height * part;
  const double portion = std::max(member == 0 ? part * part : 0, 1.0 / 3);
  const double rows =
      std::max(share * portion, least_strip_ms * speeds_[member] / remaining_.width);
  if (member != 0 && share < 1) return 0;
  return static_cast<int>(std::clamp<double>(rows, 1, member == 0 ? remaining_.height : share));
}

void Team::note_speed(size_t member, Rect rect, double milliseconds) {
  const double speed = static_cast<double>(rect.size().area()) / std::max(milliseconds, 1e-3);
  speeds_[member] = speeds_[member] == 0 ? speed : std::sqrt(speeds_[member] * speed);
}

void Team::help(const std::stop_token& stop, size_t member, const DeviceFacts& device) {
  try {
    const std::unique_ptr<Engine> engine = factory_(device);
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [&] { return fair_rows(member) > 0; })) {
      help_with_a_strip(*engine, member, lock);
    }
  } catch (const std::exception& error) {
    const std::lock_guard lock(mutex_);
    speeds_[member] = -1;
    losses_.push_back({device.id, "", error.what()});
  }
}

void Team::help_with_a_strip(Engine& engine, size_t member, std::unique_lock<std::mutex>& lock) {
  const auto fitting_rows = static_cast<int>(engine.max_frame_area() / remaining_.width);
  const int rows = std::min(fair_rows(member), std::max(fitting_rows, 1));
  remaining_.height -= rows;
  const Rect rect{remaining_.x, remaining_.y + remaining_.height, remaining_.width, rows};
  const auto strip = std::make_shared<Strip>(Strip{rect});
  lent_.push_back(strip);
  const Job job = jobs_[member]->starting_at(rect.x, rect.y);
  const std::stop_token stop = tile_done_.get_token();
  lock.unlock();

  const auto start = Clock::now();
  std::optional<EscapeData> result;
  try {
    result = compute_all(engine, job, rect.size(), stop);
  } catch (const Cancelled&) {
    result.reset();
  } catch (const DeviceError& error) {
    if (!spares_the_device(error)) throw;
    // The helper takes no more of this tile, and the lead will compute the strip itself.
    lock.lock();
    if (!stop.stop_requested()) jobs_[member].reset();
    return;
  }
  lock.lock();
  const double milliseconds = milliseconds_since(start) * (result ? 1 : 2);
  if (first_row_ms_[member]) {
    note_speed(member, rect, milliseconds);
  } else {
    first_row_ms_[member] = milliseconds;
  }
  strip->result = std::move(result);
  changed_.notify_all();
}

void Team::lead_until_done(Engine& lead, Layer layer, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const Job job = *jobs_[0];
  const auto delivered = [&] {
    return std::ranges::find_if(lent_, [](const auto& strip) { return strip->result.has_value(); });
  };
  while (remaining_.height > 0 || !lent_.empty()) {
    if (const auto place = delivered(); place != lent_.end()) {
      const std::shared_ptr<Strip> strip = std::move(*place);
      lent_.erase(place);
      lock.unlock();
      lead.write(strip->rect.x, strip->rect.y, *strip->result, layer);
      lock.lock();
      continue;
    }

    Rect rect = remaining_;
    if (remaining_.height > 0) {
      rect.height = fair_rows(0);
      remaining_.y += rect.height;
      remaining_.height -= rect.height;
    } else {
      rect = lent_.front()->rect;
      const std::chrono::duration<double, std::milli> own_time(
          speeds_[0] > 0 ? static_cast<double>(rect.size().area()) / speeds_[0] : 0);
      if (changed_.wait_for(lock, stop, own_time, [&] { return delivered() != lent_.end(); }))
        continue;
      lent_.pop_front();
    }
    lock.unlock();
    const auto start = Clock::now();
    lead.compute(job, {rect}, layer, stop);
    lock.lock();
    note_speed(0, rect, milliseconds_since(start));
    changed_.notify_all();
  }
}

void Team::compute(Engine& lead, const std::vector<std::optional<Job>>& jobs, const Tile& tile,
                   Layer layer, const std::stop_token& stop) {
  if (threads_.empty() || tile.stride > 1) return lead.compute(*jobs[0], tile, layer, stop);

  std::unique_lock lock(mutex_);
  const double speed = speeds_[0];
  const auto area = static_cast<double>(tile.rect.size().area());
  if (speed > 0 && area / speed * (1 - part_of(0)) < cost_of_sharing_ms) {
    lock.unlock();
    const auto start = Clock::now();
    lead.compute(*jobs[0], tile, layer, stop);
    lock.lock();
    note_speed(0, tile.rect, milliseconds_since(start));
    // The helpers did not run, so assume that their speeds changed as the lead's did.
    for (double& helper : std::span(speeds_).subspan(1)) helper *= speeds_[0] / speed;
    return;
  }
  jobs_ = jobs;
  remaining_ = tile.rect;
  tile_height_ = tile.rect.height;
  tile_done_ = {};
  lock.unlock();
  changed_.notify_all();

  const auto end_tile = [](Team* team) {
    const std::lock_guard guard(team->mutex_);
    team->remaining_ = {};
    team->lent_.clear();
    team->tile_done_.request_stop();
  };
  const std::unique_ptr<Team, decltype(end_tile)> tile_guard(this, end_tile);
  lead_until_done(lead, layer, stop);
}

}  // namespace mscope
