#include "export/film/needs.h"

#include <fmt/format.h>

#include "base/memory.h"
#include "base/system.h"
#include "export/film/film_engine.h"
#include "export/film/film_frames.h"

namespace mscope {

namespace {

namespace fs = std::filesystem;

/// The program itself.
constexpr uint64_t other_memory = 60'000'000;
/// The most pixels that an engine iterates at once.
constexpr size_t band_area = size_t{8} << 20U;
/// An encoder looks ahead by about this many frames, and keeps their motion too.
constexpr uint64_t frames_in_encoder = 130;
constexpr double compressed_picture_bits = 12;
/// A plain film may be this many times smaller than a typical one, so it must not be refused.
constexpr uint64_t doubt_about_compression = 10;
/// The rates of one core.
constexpr double encoded_pixels_per_second = 8e6;
constexpr double written_bytes_per_second = 1e9;

uint64_t bytes_in(const fs::path& folder) {
  uint64_t bytes = 0;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const uint64_t size = entry.file_size(error);
    if (!error) bytes += size;
  }
  return bytes;
}

/// The seconds for a texel of a keyframe, and for a pixel of an exposure.
std::pair<double, double> time_a_frame(StillRenderer& renderer, VideoJob job, int frame,
                                       const std::stop_token& stop) {
  // Locked colours need no surveys, and cost as much to paint.
  job.film.for_each_colouring([](Colouring& colouring, auto&) { colouring.locked_fit = Fit(); });
  job.film.shutter = 0;
  job.keyframes.clear();
  const Size full = job.format.size;
  // A GPU needs a large trial to reach its speed, and a slow device cannot afford one.
  for (int pixels = 1 << 13;; pixels *= 4) {
    const double scale = std::min(1.0, std::sqrt(pixels / static_cast<double>(full.area())));
    job.format.size = {2 * static_cast<int>(std::ceil(full.width * scale / 2)),
                       2 * static_cast<int>(std::ceil(full.height * scale / 2))};
    FilmFrames frames(renderer, job, stop);
    const auto ignore = [](int, std::string_view) {};
    frames.make(std::array{frame}, ignore);
    const FilmTimes first = frames.times();
    // The first trial also starts the device, and computes the reference orbit.
    if (scale < 1 && pixels < 1 << 21 && (pixels == 1 << 13 || first.keyframes < 0.1)) continue;
    frames.make(std::array{frame, frame}, ignore);
    return {first.keyframes / first.texels, (frames.times().mixing - first.mixing) / 2 /
                                                static_cast<double>(job.format.size.area())};
  }
}

}  // namespace

std::string bytes_text(uint64_t bytes) {
  const auto size = static_cast<double>(bytes);
  if (size < 1e6) return fmt::format("{:.0f} kB", std::ceil(size / 1e3));
  return size < 1e9 ? fmt::format("{:.0f} MB", size / 1e6) : fmt::format("{:.1f} GB", size / 1e9);
}

FilmNeeds needs_of(const VideoJob& job) {
  const Timeline timeline(job.film, job.format.size);
  const KeyframePlan::Totals totals = KeyframePlan(job, timeline).totals();
  const MixerLoad& load = totals.load;
  const auto [first, end] = frames_of(job, timeline);
  FilmNeeds needs{end - first, static_cast<int>(std::ceil(totals.keyframes + 0.5))};
  // A GPU may take the keyframes, but most GPUs' memory is the machine's own.
  needs.memory = other_memory + NativeMixer::bytes_for(load);
  needs.memory +=
      (job.keyframes.empty() ? std::min(load.keyframe_area, band_area) : load.keyframe_area) *
      std::max(load.channel_bytes, channel_bytes({}));

  const auto of_all_frames = [&](double bits_per_pixel) {
    return static_cast<uint64_t>(bits_per_pixel / 8 * static_cast<double>(job.format.size.area()) *
                                 needs.frames);
  };
  const Stores stores = film_format(job.output).stores;
  if (stores == Stores::colours) needs.memory += job.format.size.area() * 2 * sizeof(Light);
  needs.own_memory = needs.memory;
  if (stores == Stores::colours) {
    needs.disk = needs.file = of_all_frames(compressed_picture_bits * job.format.depth / 8);
  } else if (stores == Stores::raw_frames) {
    needs.file = load.format.bytes() * needs.frames;
    needs.disk = job.output == "-" ? 0 : 2 * needs.file;
  } else {
    const Encoding encoding = encoding_for(job.output, job.encoder, job.format.depth);
    if (encoding.bits_per_pixel < 1)
      needs.memory +=
          load.format.bytes() * std::min<uint64_t>(frames_in_encoder, 30 + needs.frames);
    needs.file = of_all_frames(encoding.bits_per_pixel);
    needs.disk = 2 * needs.file;
  }
  return needs;
}

void require_room(const VideoJob& job) {
  const FilmNeeds needs = needs_of(job);
  for (const auto& [needed, there] : {std::pair(needs.own_memory, address_space_left()),
                                      std::pair(needs.memory, machine_memory())}) {
    if (needed <= there) continue;
    throw InputError(fmt::format(
        "this film needs {} of memory, and {} can be had. Make it smaller{}", bytes_text(needed),
        bytes_text(there), job.format.supersample > 1 ? ", or supersample it less" : ""));
  }
  const Stores stores = film_format(job.output).stores;
  // Pictures take the place of any earlier ones, so a job that resumes may need no more room.
  const fs::path parts = fs::path(job.output) += ".parts";
  if (job.output == "-" || (stores == Stores::colours && fs::exists(parts))) return;
  std::error_code error;
  const fs::path folder = fs::absolute(job.output).parent_path();
  const uint64_t room = fs::space(folder, error).available;
  const uint64_t least = needs.disk / (stores == Stores::raw_frames ? 1 : doubt_about_compression);
  if (error || least <= room + bytes_in(parts)) return;
  throw InputError(fmt::format(
      "this film needs about {} of disk, and {} has {} free. Make it smaller, or a --range of it",
      bytes_text(needs.disk), folder.string(), bytes_text(room)));
}

double estimate_seconds(StillRenderer& renderer, const VideoJob& job, const std::stop_token& stop) {
  const Timeline timeline(job.film, job.format.size);
  const KeyframePlan::Totals totals = KeyframePlan(job, timeline).totals();
  const auto [first, end] = frames_of(job, timeline);
  const auto area = static_cast<double>(job.format.size.area());
  choose_engine(renderer, job, {}, stop);
  constexpr int trials = 5;
  double seconds = 0;
  for (int i = 0; i < trials; ++i) {
    const auto [texel, pixel] =
        time_a_frame(renderer, job, first + (2 * i + 1) * (end - first) / (2 * trials), stop);
    seconds += (texel * totals.texels + pixel * area * totals.exposures) / trials;
  }
  const double output =
      film_format(job.output).stores == Stores::raw_frames
          ? static_cast<double>(totals.load.format.bytes()) / written_bytes_per_second
          : area / encoded_pixels_per_second;
  return seconds + output * (end - first) / processor_threads();
}

}  // namespace mscope
