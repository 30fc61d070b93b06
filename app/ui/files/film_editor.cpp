#include "app/ui/files/film_editor.h"

#include "app/ui/widgets/option_controls.h"
#include "base/error.h"
#include "base/files.h"

namespace mscope {

Film FilmEditor::film() const {
  Film film = plan.film;
  const Location end = navigation_.preview ? navigation_.location() : navigation_.shown();
  film.stops.back().view = end.view;
  film.colouring = end.colouring;
  return plan.backward ? film.reversed() : film;
}

void FilmEditor::stop_preview() {
  navigation_.preview.reset();
  previewed_from_.reset();
  playing_since_.reset();
}

void FilmEditor::draw_stops() {
  std::vector<FilmStop>& stops = plan.film.stops;
  for (size_t i = 0; i < stops.size(); ++i) {
    const std::optional<View>& view = stops[i].view;
    const std::string name = i + 1 == stops.size() ? "This view"
                             : view                ? "Zoom " + zoom_text(*view)
                                                   : "The whole set";
    if (ui::list_item(fmt::format("stop {}", i + 1), fmt::format("{}. {}", i + 1, name),
                      i == selected_))
      selected_ = i;
  }
  draw_new_stop();
  ImGui::SameLine();
  ImGui::BeginDisabled(stops.size() == 2 || selected_ + 1 == stops.size());
  if (ui::button("Remove", "Take the chosen stop out", ui::share_of_line(1))) {
    stops.erase(stops.begin() + static_cast<ptrdiff_t>(selected_));
  }
  ImGui::EndDisabled();
  for (const OptionOf<FilmStop>& option : stop_options()) {
    // No way leads to the first stop.
    if (selected_ > 0 || option.key == "hold") ui::option(option, stops[selected_]);
  }
}

void FilmEditor::draw_new_stop() {
  std::optional<View> added;
  const float third = ui::share_of_line(3);
  if (ui::button("Keep stop", "Keep this view as a stop, then go on to the next", third))
    added = navigation_.view();
  ImGui::SameLine();
  if (ui::button("Bookmark", "Pass through a bookmark on the way", third)) {
    bookmarks_ = load_bookmarks(bookmarks_folder()).bookmarks;
    ImGui::OpenPopup("bookmarks");
  }
  if (ImGui::BeginPopup("bookmarks")) {
    if (bookmarks_.empty()) ui::text("There are no bookmarks yet. B makes one.", theme::dim);
    for (size_t i = 0; i < bookmarks_.size(); ++i) {
      if (ui::list_item(fmt::format("film bookmark {}", i + 1), bookmarks_[i].name))
        added = bookmarks_[i].location.view;
    }
    ImGui::EndPopup();
  }
  if (!added) return;
  selected_ = plan.film.stops.size() - 1;
  plan.film.stops.insert(plan.film.stops.end() - 1, {added});
}

void FilmEditor::draw_timing(double seconds) {
  ImGui::Separator();
  for (const OptionOf<Film>& option : film_options()) ui::option(option, plan.film);
  ui::caption("Seconds");
  ImGui::SetNextItemWidth(ui::share_of_line(3));
  auto whole = static_cast<int>(std::lround(seconds));
  if (ui::number("Seconds", whole, 1, static_cast<int>(max_film_seconds)))
    plan.film.seconds = whole;
  ImGui::SameLine();
  if (ui::lit_button("Auto", !plan.film.seconds, "Let the length follow the distance"))
    plan.film.seconds.reset();
  ImGui::SameLine();
  ui::checkbox("Backward", plan.backward,
               "Zoom out: go through the stops from the last to the first");
  ui::choice("Frames/s", plan.film.fps,
             std::array<FrameRate, 5>{{{24}, {25}, {30'000, 1001}, {30}, {60}}},
             [](FrameRate fps) { return fmt::format("{:.4g}", fps.per_second()); }, {});
}

void FilmEditor::open(const std::filesystem::path& path) {
  Film film = load_film(path);
  const bool backward = !film.stops.back().view;
  if (backward) film = film.reversed();
  const std::optional<View>& end = film.stops.back().view;
  if (!end) throw InputError(path.string() + " has a place at neither of its ends");
  navigation_.go_to({*end, film.colouring});
  navigation_.offered_shader = std::exchange(film.offered_shader, {});
  plan.film = film;
  plan.backward = backward;
  selected_ = plan.film.stops.size() - 1;
}

void FilmEditor::draw_files() {
  const float third = ui::share_of_line(3);
  const bool has_sound = !plan.film.sound.empty();
  if (ui::lit_button(
          "Sound", has_sound,
          has_sound ? "Remove " + plan.film.sound.string() : "Add a sound track to an .mp4",
          third)) {
    plan.film.sound.clear();
    if (!has_sound) {
      chooser_.ask({"Choose a sound track",
                    {".mp3", ".ogg", ".opus", ".flac", ".wav", ".m4a"},
                    "",
                    [this](const auto& path) { plan.film.sound = path; }});
    }
  }
  ImGui::SameLine();
  if (ui::button("Open plan", "A film's stops and timing, from a text file", third)) {
    chooser_.ask({"Open a film's plan", {".film.toml", ".toml"}, "", [this](const auto& path) {
                    open(path);
                  }});
  }
  ImGui::SameLine();
  if (ui::button("Save plan", "A text file for mandelscope video --film", third)) {
    chooser_.ask_to_save(
        "Save the film's plan", {".film.toml"}, navigation_.view(),
        [this](const auto& path) { write_file_atomically(path, film_to_text(film()), true); });
  }
}

void FilmEditor::draw_scrubber(const Timeline& timeline, const Film& shown) {
  if (previewed_from_ && previewed_from_ != navigation_.view()) stop_preview();
  const auto length = static_cast<float>(timeline.seconds());
  if (playing_since_) {
    time_ += static_cast<float>(milliseconds_since(*playing_since_) / 1000);
    playing_since_ = time_ < length ? std::optional(Clock::now()) : std::nullopt;
  }
  time_ = std::min(time_, length);
  const bool scrubbed = ui::slider("Preview", time_, 0, length, "%.1f",
                                   "Shows that second of the film in the window");
  const float half = ui::share_of_line(2);
  if (ui::lit_button("Play", playing_since_.has_value(), "Play or pause the film in the window",
                     half)) {
    if (time_ >= length) time_ = 0;
    playing_since_ = playing_since_ ? std::nullopt : std::optional(Clock::now());
  }
  ImGui::SameLine();
  if (ui::button("End preview", "Show this view again", half)) stop_preview();
  if (scrubbed || playing_since_) previewed_from_ = navigation_.view();
  if (!previewed_from_) return;
  const Timeline::Moment moment = timeline.at(
      static_cast<int>(std::lround(static_cast<double>(time_ / length) * (timeline.frames() - 1))));
  navigation_.preview = {{timeline.view_at(moment), shown.colouring},
                         scrubbed || playing_since_.has_value()};
  navigation_.preview->location.colouring.offset = moment.palette_offset;
}

bool FilmEditor::draw(Size size) {
  draw_stops();
  const Film shown = film();
  std::optional<Timeline> timeline;
  std::string problem;
  try {
    timeline.emplace(shown, size);
  } catch (const InputError& error) {
    problem = error.what();
  }
  draw_timing(timeline ? timeline->seconds() : shown.seconds.value_or(1));
  draw_files();
  if (!timeline) {
    stop_preview();
    ui::paragraph(problem, theme::amber);
    return false;
  }
  draw_scrubber(*timeline, shown);
  ui::paragraph(fmt::format("It doubles {:.2g} times a second. One or two is easy to watch.",
                            timeline->distance() / timeline->seconds()),
                theme::dim);
  return true;
}

}  // namespace mscope
