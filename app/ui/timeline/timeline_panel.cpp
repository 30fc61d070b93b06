#include "app/ui/timeline/timeline_panel.h"

#include "app/ui/widgets/option_controls.h"
#include "base/error.h"
#include "base/files.h"

namespace mscope {

namespace {

float padding() { return std::round(ui::em(0.5F)); }

/// A button that opens a menu above itself. When it returns true, end it with ImGui::EndPopup().
bool begin_menu(const char* label, std::string_view explanation) {
  ImGui::SameLine();
  if (ui::button(label, explanation)) ImGui::OpenPopup(label);
  const ImVec2 corner = ImGui::GetItemRectMin();
  const float width = ui::em(21);
  ImGui::SetNextWindowPos(
      {std::min(corner.x, ImGui::GetIO().DisplaySize.x - width), corner.y - padding()},
      ImGuiCond_Always, {0, 1});
  ImGui::SetNextWindowSizeConstraints({width, 0},
                                      {width, std::max(corner.y - 2 * padding(), ui::em(3))});
  return ImGui::BeginPopup(label);
}

/// A button that takes half of a menu's line, and closes the menu.
bool menu_button(const char* label, std::string_view explanation, bool starts_line) {
  if (!starts_line) ImGui::SameLine();
  const bool pressed = ui::button(label, explanation, ui::share_of_line(starts_line ? 2 : 1));
  if (pressed) ImGui::CloseCurrentPopup();
  return pressed;
}

void draw_julia_path(FilmStop& stop) {
  using Path = std::optional<JuliaPath>;
  const auto name = [](Path path) {
    return path ? julia_path_names.at(static_cast<size_t>(*path)) : "line";
  };
  if (!ui::choice("Julia path", stop.julia_path,
                  std::array<Path, 3>{{{}, JuliaPath::circle, JuliaPath::cardioid}}, name,
                  find_option(stop_options(), "julia_path").help))
    return;
  if (stop.julia_path != JuliaPath::circle) stop.julia_centre.reset();
  if (!stop.julia_path) stop.julia_laps.reset();
}

}  // namespace

void TimelinePanel::toggle() {
  pause();
  open_ = !open_;
}

const Timeline* TimelinePanel::timeline() {
  if (Film film = draft_.ending_at(navigation_.location()); film != planned_) {
    planned_ = std::move(film);
    try {
      timeline_.emplace(planned_, PictureFormat().size);
      playhead_ = std::min(playhead_, timeline_->seconds());
    } catch (const InputError& error) {
      problem_ = error.what();
    }
  }
  return timeline_ ? &*timeline_ : nullptr;
}

void TimelinePanel::add_stop(const Location& location) {
  open_ = true;
  chosen_ = draft_.add_stop(std::min(chosen_, draft_.film.stops.size() - 1), location);
  if (const Timeline* film = timeline()) playhead_ = arrival_at(*film, chosen_);
}

void TimelinePanel::toggle_playing() {
  if (pause()) return;
  open_ = true;
  const Timeline* film = timeline();
  if (film == nullptr) return;
  playing_since_ = Clock::now();
  show(playhead_ < film->seconds() ? playhead_ : 0);
}

void TimelinePanel::show(double time) {
  // The window is about to leave its location, which would otherwise take the film's end along.
  draft_.complete(navigation_.location());
  const Timeline* film = timeline();
  if (film == nullptr) return;
  if (!navigation_.preview) navigation_.stop();
  playhead_ = time;
  const Timeline::Moment moment = film->at_time(time);
  Location location{film->view_at(moment), film->colouring_at(moment)};
  location.colouring.locked_fit =
      film->legs().at(moment.leg).end(moment.progress < 0.5 ? 0 : 1).location.colouring.locked_fit;
  navigation_.preview = {location, true};
  previewed_from_ = navigation_.view();
}

bool TimelinePanel::pause() {
  if (const auto preview = std::exchange(navigation_.preview, {}))
    notices_.attempt([&] { navigation_.go_to(preview->location); });
  return std::exchange(playing_since_, {}).has_value();
}

void TimelinePanel::update() {
  if (const auto& shader = navigation_.colouring().shader)
    draft_.film.accept_shader(shader->source);
  if (navigation_.preview && navigation_.view() != previewed_from_) {
    navigation_.preview.reset();
    playing_since_.reset();
  }
  if (!playing_since_) return;
  // The clock sets the pace, so a slow device shows coarser pictures and the film keeps its speed.
  const double time = playhead_ + milliseconds_since(*playing_since_) / 1000;
  playing_since_ = Clock::now();
  const Timeline* film = timeline();
  const bool goes_on =
      film != nullptr && film->seconds() > 0 && (film->loops() || time < film->seconds());
  if (film != nullptr) show(goes_on ? std::fmod(time, film->seconds()) : film->seconds());
  if (!goes_on) pause();
}

void TimelinePanel::act_on(const FilmTrack::Gesture& gesture) {
  using Kind = FilmTrack::Gesture::Kind;
  if (gesture.kind == Kind::none) {
    if (!playing()) pause();
    return;
  }
  if (gesture.kind == Kind::scrub) {
    playing_since_.reset();
    return show(gesture.time);
  }
  draft_.complete(navigation_.location());
  chosen_ = gesture.stop;
  if (gesture.kind == Kind::move_stop)
    return draft_.move_stop(timeline_.value(), chosen_, gesture.time);
  if (gesture.kind == Kind::move_hold)
    return draft_.move_hold(timeline_.value(), chosen_, gesture.time);
  pause();
  playhead_ = gesture.time;
  navigation_.go_to(timeline_.value().stop(chosen_));
  const FilmStop& stop = draft_.film.stops.at(chosen_);
  navigation_.offered_shader = stop.colouring ? stop.offered_shader : draft_.film.offered_shader;
}

void TimelinePanel::show_film(Film film) {
  const Timeline checked(film, PictureFormat().size);
  open_ = true;
  draft_.film = std::move(film);
  timeline();
  act_on({FilmTrack::Gesture::Kind::choose_stop, checked.legs().size(),
          arrival_at(checked, checked.legs().size())});
}

void TimelinePanel::step(double seconds) {
  open_ = true;
  pause();
  if (const Timeline* film = timeline())
    show(std::clamp(playhead_ + seconds, 0.0, film->seconds()));
  pause();
}

void TimelinePanel::close_loop() {
  open_ = true;
  draft_.complete(navigation_.location());
  if (const Timeline* film = timeline()) chosen_ = draft_.close_loop(*film);
}

void TimelinePanel::reverse() {
  open_ = true;
  draft_.film = draft_.ending_at(navigation_.location()).reversed();
}

void TimelinePanel::even_pace() {
  open_ = true;
  for (FilmStop& stop : draft_.film.stops) stop.seconds.reset();
  draft_.film.seconds.reset();
}

void TimelinePanel::start_again() {
  open_ = true;
  draft_.film = FilmDraft().film;
}

void TimelinePanel::ask_to_open() {
  chooser_.ask({"Open a film", {".film.toml", ".toml"}, "", [this](const auto& path) {
                  show_film(load_film(path));
                }});
}

void TimelinePanel::ask_to_save() {
  const auto save = [this](const auto& path) {
    Film film = draft_.ending_at(navigation_.location());
    // A shader that the user has not run stays in the file, which asks again when it is opened.
    film.accept_shaders();
    write_file_atomically(path, film_to_text(film), true);
  };
  chooser_.ask_to_save("Save the film", {".film.toml"}, navigation_.view(), save);
}

void TimelinePanel::draw_stop_menu() {
  FilmStop& stop = draft_.film.stops.at(chosen_);
  ui::text(fmt::format("Stop {}", chosen_ + 1), theme::dim);
  if (chosen_ > 0 && timeline() != nullptr) {
    auto arrival = static_cast<float>(arrival_at(timeline_.value(), chosen_));
    if (ui::slider("Time", arrival, 0, std::max(60.F, std::ceil(arrival / 60 + 0.1F) * 60), "%.1f",
                   "The second at which the film arrives here"))
      draft_.move_stop(timeline_.value(), chosen_, arrival);
  }
  for (const OptionOf<FilmStop>& option : stop_options()) {
    // No way leads to the first stop.
    if (chosen_ > 0 || option.key == "hold") ui::option(option, stop);
  }
  if (chosen_ > 0 && stop.view && stop.view->julia) draw_julia_path(stop);
  if (menu_button("Replace", "Give it the window's view and colours", true))
    draft_.replace_stop(chosen_, navigation_.shown());
  if (menu_button("Remove", "Take it out of the film", false))
    chosen_ = draft_.remove_stop(chosen_);
}

void TimelinePanel::draw_film_menu() {
  bool starts_line = false;
  for (const char* name : {"Open film", "Save film", "Loop", "Reverse", "Even pace", "New film"}) {
    const ui::Command& command = commands_.named(name);
    starts_line = !starts_line;
    if (menu_button(name, command.help, starts_line)) commands_.run(command);
  }
}

void TimelinePanel::draw_bookmarks() {
  if (ImGui::IsWindowAppearing()) bookmarks_ = load_bookmarks(bookmarks_folder()).bookmarks;
  if (bookmarks_.empty()) ui::text("There are no bookmarks yet. B makes one.", theme::dim);
  for (size_t i = 0; i < bookmarks_.size(); ++i) {
    if (ui::list_item(fmt::format("film bookmark {}", i + 1), bookmarks_[i].name))
      notices_.attempt([&] { add_stop(bookmarks_[i].location); });
  }
}

void TimelinePanel::draw_buttons() {
  commands_.button("Play");
  ImGui::SameLine();
  commands_.button("Add stop");
  const auto menu = [this](const char* label, const char* explanation,
                           void (TimelinePanel::*contents)()) {
    if (!begin_menu(label, explanation)) return;
    (this->*contents)();
    ImGui::EndPopup();
  };
  menu("Add bookmark", "Add a bookmark, after the chosen stop", &TimelinePanel::draw_bookmarks);
  menu("Edit stop", "The chosen stop, and the way to it", &TimelinePanel::draw_stop_menu);
  menu("Film", "Open, save, loop or reverse it", &TimelinePanel::draw_film_menu);
  const auto history = [](const char* name, Icon icon, const char* explanation, bool enabled) {
    ImGui::SameLine();
    ImGui::BeginDisabled(!enabled);
    const bool pressed = ui::icon_button(name, icon, explanation);
    ImGui::EndDisabled();
    return pressed;
  };
  if (history("Undo edit", icons::undo, "Take back the last change to the film", draft_.can_undo()))
    draft_.undo();
  if (history("Redo edit", icons::redo, "Make it again", draft_.can_redo())) draft_.redo();
  ImGui::SameLine();
  commands_.button("Video");
}

void TimelinePanel::draw(Rect rect) {
  if (!ImGui::IsAnyItemActive()) draft_.commit();
  if (rect.height == 0) return;
  ui::begin_bar("timeline", rect, theme::surface, {padding(), padding()});
  ImGui::GetWindowDrawList()->AddLine(ImVec2(0, rect.y), ImVec2(rect.width, rect.y), theme::line);
  chosen_ = std::min(chosen_, draft_.film.stops.size() - 1);
  draw_buttons();
  if (const Timeline* film = timeline()) {
    ImGui::SameLine();
    ui::text(fmt::format("{:.1f} of {:.1f} s{}", playhead_, film->seconds(),
                         film->loops() ? ", looping" : ""),
             theme::dim);
    const FilmTrack::Gesture gesture = track_.draw(*film, chosen_, playhead_);
    notices_.attempt([&] { act_on(gesture); });
  } else {
    ui::paragraph("This film cannot be made: " + problem_ + ".", theme::amber);
    pause();
  }
  ImGui::End();
}

}  // namespace mscope
