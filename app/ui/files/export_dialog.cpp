#include "app/ui/files/export_dialog.h"

#include <span>

#include "io/text.h"

namespace mscope {

namespace {

struct Preset {
  const char* name;
  Size size;
};

constexpr std::array poster_presets{
    Preset{"4K screen", {3840, 2160}},         Preset{"8K screen", {7680, 4320}},
    Preset{"A4 at 300 dpi", {3508, 2480}},     Preset{"A3 at 300 dpi", {4961, 3508}},
    Preset{"A2 at 300 dpi", {7016, 4961}},     Preset{"A1 at 300 dpi", {9933, 7016}},
    Preset{"Letter at 300 dpi", {3300, 2550}}, Preset{"36 × 24 in at 300 dpi", {10800, 7200}}};

constexpr std::array video_presets{Preset{"720p", {1280, 720}}, Preset{"1080p", {1920, 1080}},
                                   Preset{"4K", {3840, 2160}}};

void draw_size(Size& size, std::span<const Preset> presets) {
  std::vector<Size> sizes;
  for (const Preset& preset : presets) sizes.push_back(preset.size);
  const auto name = [&](Size of) {
    const auto found = std::ranges::find(presets, of, &Preset::size);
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

void draw_framing(Size& size, Size window) {
  const double ratio = static_cast<double>(size.width) * window.height / size.height / window.width;
  if (std::abs(ratio - 1) < 0.005) {
    ui::paragraph("It shows what the window shows.", theme::dim);
    return;
  }
  ui::paragraph(
      fmt::format("It shows the window's full height, and {:.0f}% of its width.", 100 * ratio),
      theme::dim);
  if (ui::button("Take the window's shape")) {
    size.height =
        std::clamp(static_cast<int>(std::lround(size.height * ratio)), 1, max_picture_side);
  }
}

}  // namespace

void ExportDialog::update() {
  if (dialogs_.is_open(poster_dialog_) || dialogs_.is_open(video_dialog_)) return;
  estimating_.cancel();
  estimated_.reset();
}

template <class Job>
void ExportDialog::draw_estimate(const Job& job, int frames) {
  const EstimateInputs inputs{navigation_.location(), devices_.selection, job.size, job.supersample,
                              frames};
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
void ExportDialog::draw_start(const char* label, const Job& job,
                              const std::vector<std::string>& endings) {
  if (!ui::lit_button(label, true, "You can keep exploring while it is made", ui::share_of_line(1)))
    return;
  estimating_.cancel();
  chooser_.ask({label, endings, chooser_.suggested_name(navigation_.view(), endings.front()),
                [this, job](const std::filesystem::path& path) {
                  Job named = job;
                  named.output = path;
                  exports_.start(named);
                  dialogs_.close();
                }});
}

bool ExportDialog::draw_poster() {
  const bool open = ui::begin_dialog("Poster", 24);
  draw_size(poster_size_, poster_presets);
  ui::choice("Anti-alias", poster_samples_, std::array{1, 2, 3, 4}, samples_text,
             "Samples for each pixel");
  draw_framing(poster_size_, panes_.pane_size());
  const PictureJob job{navigation_.shown(), poster_size_, poster_samples_,
                       devices_.selection.precision, "poster.png"};
  draw_estimate(job, 0);
  draw_start("Save the poster", job, {".png", ".exr"});
  ImGui::End();
  return open;
}

bool ExportDialog::draw_video() {
  const bool open = ui::begin_dialog("Zoom video", 24);
  draw_size(video_size_, video_presets);
  ui::caption("Seconds");
  ui::number("Seconds", seconds_, 1, static_cast<int>(max_video_seconds));
  ui::choice("Frames/s", fps_, std::array{24, 30, 60}, [](int fps) { return std::to_string(fps); },
             {});
  const double octaves =
      (View{}.radius.approximate() / navigation_.view().radius.approximate()).log2();
  ui::paragraph(octaves < 1
                    ? "It runs from the whole set to this view, so zoom in first."
                    : fmt::format("From the whole set to zoom {}, doubling {:.2g} times a second. "
                                  "One or two is easy to watch.",
                                  zoom_text(navigation_.view()), octaves / seconds_),
                octaves < 1 ? theme::amber : theme::dim);
  const VideoJob job{.location = navigation_.shown(),
                     .size = {video_size_.width + video_size_.width % 2,
                              video_size_.height + video_size_.height % 2},
                     .seconds = static_cast<double>(seconds_),
                     .fps = fps_,
                     .precision = devices_.selection.precision,
                     .output = "video.mp4"};
  draw_estimate(job, seconds_ * fps_);
  draw_start("Save the video", job, {".mp4", ".y4m"});
  ImGui::End();
  return open;
}

}  // namespace mscope
