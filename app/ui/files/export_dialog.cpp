#include "app/ui/files/export_dialog.h"

#include <span>

#include "app/ui/widgets/option_controls.h"
#include "export/film/needs.h"
#include "io/values.h"

namespace mscope {

namespace {

struct Preset {
  const char* name;
  Size size;
};

std::vector<Preset> poster_presets(int dpi) {
  std::vector<Preset> presets{{"4K screen", {3840, 2160}}, {"8K screen", {7680, 4320}}};
  for (const Paper& paper : papers) presets.push_back({paper.name, paper.pixels(dpi)});
  return presets;
}

constexpr std::array video_presets{Preset{"720p", {1280, 720}}, Preset{"1080p", {1920, 1080}},
                                   Preset{"4K", {3840, 2160}}};

void draw_size(Size& size, std::span<const Preset> presets) {
  std::vector<Size> sizes;
  for (const Preset& preset : presets) sizes.push_back(preset.size);
  const auto name = [&](Size of) {
    const Size landscape{std::max(of.width, of.height), std::min(of.width, of.height)};
    const auto found = std::ranges::find(presets, landscape, &Preset::size);
    return found == presets.end() ? "custom" : found->name;
  };
  ui::combo("Size", size, sizes, name, {});
  ui::caption("Pixels");
  const float third = ui::share_of_line(3);
  ImGui::SetNextItemWidth(third);
  ui::number("Width", size.width, 1, max_picture_side);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(third);
  ui::number("Height", size.height, 1, max_picture_side);
  ImGui::SameLine();
  if (ui::button("Swap", "Portrait or landscape", third)) std::swap(size.width, size.height);
}

}  // namespace

void ExportDialog::update() {
  if (dialogs_.is_open(poster_dialog_) || dialogs_.is_open(video_dialog_)) return;
  estimating_.cancel();
  estimated_.reset();
}

template <class Job>
void ExportDialog::draw_estimate(const Job& job, const Film& film) {
  const EstimateInputs inputs{navigation_.location(), devices_.selection, job.format, film};
  try {
    estimating_.poll();
  } catch (const std::exception& failure) {
    estimate_ = failure.what();
  }
  if (inputs != estimated_) {
    estimate_ = "Estimating the time…";
    estimating_.cancel();
  }
  // An estimate renders trial pictures, so only one runs at a time, and none while the view moves.
  if (inputs != estimated_ && !estimating_.running() && !navigation_.moving() &&
      !devices_.probing()) {
    estimated_ = inputs;
    estimating_.start([this, job, devices = devices_.export_choices()](
                          const Progress&, const std::stop_token& stop) -> BackgroundJob::Finish {
      StillRenderer renderer(devices);
      const std::string words = fmt::format(
          "It will take about {}.", time_text(1000 * estimate_seconds(renderer, job, stop)));
      return [this, words] { estimate_ = words; };
    });
  } else if (estimating_.cancelled()) {
    estimated_.reset();
  }
  ui::paragraph(estimate_);
  if (estimated_ && !estimating_.running()) ui::mark("estimate: " + estimate_);
}

template <class Job>
void ExportDialog::draw_start(const char* label, const Job& job, Purpose purpose) {
  if (!ui::lit_button(label, true, "You can keep exploring while it is made", ui::share_of_line(1)))
    return;
  estimating_.cancel();
  chooser_.ask_to_save(label, endings_for(purpose), navigation_.view(),
                       [this, job](const std::filesystem::path& path) {
                         Job named = job;
                         named.output = path;
                         exports_.start(named);
                         dialogs_.close();
                       });
}

void ExportDialog::draw_print_settings() {
  const int old_dpi = poster_.dpi;
  ui::choice(
      "DPI", poster_.dpi, std::array{150, 240, 300, 360, 600},
      [](int dpi) { return std::to_string(dpi); },
      "A paper size keeps its size on paper, and any other keeps its pixels");
  for (const Paper& paper : papers) {
    const auto upright = [](Size size) { return Size{size.height, size.width}; };
    if (poster_.size != paper.pixels(old_dpi) && poster_.size != upright(paper.pixels(old_dpi)))
      continue;
    poster_.size = poster_.size.width > poster_.size.height ? paper.pixels(poster_.dpi)
                                                            : upright(paper.pixels(poster_.dpi));
    break;
  }
  ui::choice(
      "Depth", poster_.depth, std::array{8, 16},
      [](int bits) { return fmt::format("{} bits", bits); },
      "16 bits a channel leave room for editing. A JPEG has 8");
  ui::paragraph(
      fmt::format("It prints at {:.1f} × {:.1f} cm, and holds the outlined part of the picture.",
                  2.54 * poster_.size.width / poster_.dpi,
                  2.54 * poster_.size.height / poster_.dpi),
      theme::dim);
}

Location ExportDialog::draw_crop() const {
  const Pane& pane = panes_.first();
  const Rect window = pane.rect;
  const double scale = std::min(static_cast<double>(window.width) / poster_.size.width,
                                static_cast<double>(window.height) / poster_.size.height);
  const Point middle{window.x + window.width / 2.0, window.y + window.height / 2.0};
  const Point half{scale * poster_.size.width / 2, scale * poster_.size.height / 2};
  ui::draw_outline(to_vec({middle.x - half.x, middle.y - half.y}),
                   to_vec({middle.x + half.x, middle.y + half.y}));

  Location location = navigation_.shown();
  if (const double share = 2 * half.y / window.height; share > 0 && share < 0.999) {
    location.view.radius = Decimal::from(location.view.radius.approximate() * share);
    location.colouring.edge_width = static_cast<float>(
        std::min(location.colouring.edge_width / share, Colouring::max_edge_width));
  }
  // A fit to the poster's own shape would change the colours that the user has chosen.
  if (pane.up_to_date()) location.colouring.locked_fit = pane.status().fit;
  return location;
}

bool ExportDialog::draw_poster() {
  draw_size(poster_.size, poster_presets(poster_.dpi));
  ui::choice("Supersample", poster_.supersample, std::array{1, 2, 3, 4}, samples_text,
             "Anti-aliasing samples for each pixel");
  draw_print_settings();
  if (ui::button("Take the picture's shape", {}, ui::share_of_line(1))) {
    const Size window = panes_.pane_size();
    const double height = static_cast<double>(poster_.size.width) * window.height / window.width;
    poster_.size.height = std::clamp(static_cast<int>(std::lround(height)), 1, max_picture_side);
  }
  const PictureJob job{draw_crop(), poster_, devices_.selection.precision};
  draw_estimate(job);
  draw_start("Save the poster", job, Purpose::picture);
  return true;
}

void ExportDialog::draw_film_settings(double seconds) {
  Film& film = timeline_.draft().film;
  ui::caption("Seconds");
  ImGui::SetNextItemWidth(ui::share_of_line(2));
  auto whole = static_cast<int>(std::lround(seconds));
  if (ui::number("Seconds", whole, 1, static_cast<int>(max_film_seconds))) {
    // The ways keep their proportions when they have times of their own.
    double holds = 0;
    for (const FilmStop& stop : film.stops) holds += stop.hold;
    for (FilmStop& stop : film.stops) {
      if (stop.seconds && std::min<double>(whole, seconds) > holds)
        *stop.seconds *= (whole - holds) / (seconds - holds);
    }
    film.seconds = whole;
  }
  ImGui::SameLine();
  if (ui::lit_button("Auto", !film.seconds, "Let the length follow the stops",
                     ui::share_of_line(1)))
    film.seconds.reset();
  ui::combo(
      "FPS", film.fps, std::array<FrameRate, 6>{{{24}, {25}, {30'000, 1001}, {30}, {50}, {60}}},
      [](FrameRate fps) { return fmt::format("{:.4g}", fps.per_second()); }, "Frames a second");
  for (const OptionOf<Film>& option : film_options()) ui::option(option, film);
  const bool has_sound = !film.sound.empty();
  if (ui::lit_button("Sound", has_sound,
                     has_sound ? "Remove " + film.sound.string() : "Add a sound track",
                     ui::share_of_line(2))) {
    film.sound.clear();
    if (!has_sound) {
      chooser_.ask({"Choose a sound track",
                    {".mp3", ".ogg", ".opus", ".flac", ".wav", ".m4a"},
                    "",
                    [&film](const auto& path) { film.sound = path; }});
    }
  }
  ImGui::SameLine();
  if (ui::lit_button("Timeline", timeline_.is_open(),
                     "Show the timeline, to add stops, time them and play the film (V)",
                     ui::share_of_line(1)))
    timeline_.toggle();
}

bool ExportDialog::draw_video() {
  draw_size(video_size_, video_presets);
  const VideoJob job{.film = timeline_.draft().ending_at(navigation_.shown()),
                     .format = {{video_size_.width + video_size_.width % 2,
                                 video_size_.height + video_size_.height % 2}},
                     .precision = devices_.selection.precision,
                     .output = "video.mp4"};
  std::optional<Timeline> timeline;
  std::string problem;
  try {
    timeline.emplace(job.film, job.format.size);
  } catch (const InputError& error) {
    problem = error.what();
  }
  draw_film_settings(timeline ? timeline->seconds() : job.film.seconds.value_or(1));
  if (timeline) {
    const size_t stops = timeline_.draft().film.stops.size();
    ui::paragraph(
        fmt::format(
            "It {}, and doubles {:.2g} times a second. One or two is easy to watch.",
            stops < 2 ? "ends on this view" : fmt::format("has the timeline's {} stops", stops),
            timeline->distance() / timeline->seconds()),
        theme::dim);
    // Cycling in the window shifts the colours in every frame, which must not restart the estimate.
    draw_estimate(job, timeline_.draft().film);
    draw_start("Save the video", job, Purpose::film);
  } else {
    ui::paragraph(problem, theme::amber);
  }
  return true;
}

}  // namespace mscope
