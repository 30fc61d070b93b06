#include "app/ui/timeline/film_draft.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"

namespace mscope {

namespace {

/// In all the steps of the history together.
constexpr size_t most_kept_stops = 10'000;

/// Dividing leaves the file a time such as 0.3, where multiplying would leave 0.30000000000000004.
double rounded(double seconds, double step) {
  return std::round(seconds / step) / std::round(1 / step);
}

}  // namespace

double arrival_at(const Timeline& timeline, size_t index) {
  if (index == 0) return 0;
  const Leg& leg = timeline.legs().at(index - 1);
  return leg.start() + leg.seconds();
}

Film FilmDraft::ending_at(const Location& present) const {
  Film whole = film;
  if (whole.stops.size() < 2)
    whole.stops.push_back({.view = present.view, .colouring = present.colouring});
  return whole;
}

void FilmDraft::restore(Film stored) {
  if (stored.stops.empty()) stored.stops.emplace_back();
  film = committed_ = std::move(stored);
  past_.clear();
  future_.clear();
}

size_t FilmDraft::add_stop(size_t after, const Location& location) {
  if (film.stops.size() == max_film_stops)
    throw InputError(fmt::format("A film may have {} stops.", max_film_stops));
  film.stops.emplace(film.stops.begin() + static_cast<ptrdiff_t>(after) + 1);
  replace_stop(after + 1, location);
  film.seconds.reset();
  return after + 1;
}

size_t FilmDraft::remove_stop(size_t index) {
  if (film.stops.size() == 1) film.stops.emplace_back();
  film.stops.erase(film.stops.begin() + static_cast<ptrdiff_t>(index));
  film.stops.front().take_way({});
  film.seconds.reset();
  return std::min(index, film.stops.size() - 1);
}

size_t FilmDraft::close_loop(const Timeline& timeline) {
  // The whole set follows its neighbour, so it is pinned down in order to be the same at both ends.
  const Location& first = timeline.stop(0);
  replace_stop(0, first);
  return add_stop(film.stops.size() - 1, first);
}

void FilmDraft::replace_stop(size_t index, const Location& location) {
  FilmStop& stop = film.stops.at(index);
  stop.view = location.view;
  stop.colouring = location.colouring;
  stop.offered_shader.reset();
}

void FilmDraft::fix_times(const Timeline& timeline) {
  for (size_t i = 1; i < film.stops.size(); ++i)
    film.stops[i].seconds = rounded(timeline.legs().at(i - 1).seconds(), 1e-6);
  film.seconds.reset();
}

void FilmDraft::move_stop(const Timeline& timeline, size_t index, double arrival) {
  if (index == 0) return;
  const Leg& before = timeline.legs().at(index - 1);
  const bool is_last = index == timeline.legs().size();
  const double both = before.seconds() + (is_last ? max_film_seconds - timeline.seconds()
                                                  : timeline.legs()[index].seconds());
  if (both < 2 * time_step) return;
  fix_times(timeline);
  const double seconds = rounded(
      std::clamp(rounded(arrival, time_step) - before.start(), time_step, both - time_step), 1e-6);
  film.stops[index].seconds = seconds;
  if (!is_last) film.stops[index + 1].seconds = rounded(both - seconds, 1e-6);
}

void FilmDraft::move_hold(const Timeline& timeline, size_t index, double departure) {
  fix_times(timeline);
  double& hold = film.stops.at(index).hold;
  hold = std::clamp(rounded(departure - arrival_at(timeline, index), time_step), 0.0,
                    hold + max_film_seconds - timeline.seconds());
}

bool FilmDraft::has_shader() const {
  return film.colouring.shader || std::ranges::any_of(film.stops, [](const FilmStop& stop) {
           return stop.colouring && stop.colouring->shader;
         });
}

void FilmDraft::commit() {
  if (film == committed_) return;
  past_.push_back(std::exchange(committed_, film));
  while (past_.size() * film.stops.size() > most_kept_stops) past_.pop_front();
  future_.clear();
}

void FilmDraft::step(std::deque<Film>& from, std::deque<Film>& to) {
  commit();
  if (from.empty()) return;
  to.push_back(film);
  film = committed_ = from.back();
  from.pop_back();
}

}  // namespace mscope
