#include "export/video.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/system.h"
#include "export/ffmpeg.h"
#include "export/picture.h"
#include "export/video_parts.h"
#include "export/zoom_frames.h"
#include "io/output_file.h"
#include "io/text.h"
#include "supervisor/worker.h"

namespace mscope {

namespace {

/// Three keyframes and the counts of one are in memory at once, which takes 16 bytes a texel.
constexpr size_t max_keyframe_area = 150'000'000;

// The rates of one core, for estimates.
constexpr double mixed_pixels_per_second = 80e6;
constexpr double encoded_pixels_per_second = 8e6;

bool is_mp4(const std::filesystem::path& output) { return extension_of(output) == ".mp4"; }

void check_output(const std::filesystem::path& output) {
  if (!is_mp4(output) && extension_of(output) != ".y4m") {
    throw InputError(fmt::format("{}: a video's name must end in .mp4 or .y4m", output.string()));
  }
  check_destination(output);
  if (is_mp4(output)) require_ffmpeg(output);
}

void append_frames(std::vector<int>& frames, int first, int count) {
  for (int i = 0; i < count; ++i) frames.push_back(first + i);
}

void stream_video(StillRenderer& renderer, const VideoJob& job, const Progress& progress,
                  const std::stop_token& stop) {
  // Each frame is one piece of output, so a restarted worker knows where to carry on.
  const int first = outputs_already_written();
  const int count = path_of(job).frames();
  std::vector<int> wanted;
  append_frames(wanted, first, count - first);
  ZoomFrames frames(renderer, job, std::move(wanted), progress, stop);
  std::string piece;
  for (int i = first; i < count; ++i) {
    if (progress) progress("frames", static_cast<double>(i) / count);
    piece.assign(i == 0 ? y4m_header(job.size, job.fps) : "");
    write_output(piece.append(y4m_frame_mark).append(frames.next()));
  }
}

void make_parts(StillRenderer& renderer, const VideoJob& job, const VideoParts& parts, Shard shard,
                const Progress& progress, const std::stop_token& stop) {
  std::vector<int> missing;
  std::vector<int> wanted;
  int total = 0;
  // Shards take parts in turn, because deep parts cost far more than shallow ones.
  for (int part = shard.index - 1; part < parts.count(); part += shard.count) {
    total += parts.frames_in(part);
    if (std::filesystem::exists(parts.path(part))) continue;
    missing.push_back(part);
    append_frames(wanted, parts.first_frame(part), parts.frames_in(part));
  }
  if (missing.empty()) return;
  int done = total - static_cast<int>(wanted.size());
  ZoomFrames frames(renderer, job, std::move(wanted), progress, stop);
  const auto fill = [&](auto& file, int part, std::string_view mark) {
    for (int i = 0; i < parts.frames_in(part); ++i, ++done) {
      if (progress) progress("frames", static_cast<double>(done) / total);
      if (!mark.empty()) file.write(mark);
      file.write(frames.next());
    }
  };
  for (const int part : missing) {
    if (is_mp4(job.output)) {
      Mp4Encoder encoder(parts.path(part), job.size, job.fps, stop);
      fill(encoder, part, "");
      encoder.commit();
    } else {
      OutputFile file(parts.path(part));
      fill(file, part, y4m_frame_mark);
      file.commit(true);
    }
  }
}

}  // namespace

void validate(const VideoJob& job) {
  validate(job.location.view);
  validate_picture_size(job.size, "the size");
  const auto [width, height] = job.size;
  if (width % 2 != 0 || height % 2 != 0) {
    throw InputError(
        fmt::format("a video's width and height must be even, not {}x{}", width, height));
  }
  const size_t density = keyframe_density(job);
  if (job.supersample < 1 || job.size.area() * density * density > max_keyframe_area) {
    throw InputError(fmt::format(
        "{}x{} with supersampling {} is too large for a video; the limit is {} samples a frame",
        width, height, job.supersample, max_keyframe_area / 4));
  }
  const bool has_length = job.seconds > 0 && job.seconds <= max_video_seconds;
  if (!has_length || job.fps < 1 || job.fps > max_video_fps) {
    throw InputError(fmt::format("a video may last up to {} seconds, at 1 to {} frames a second",
                                 max_video_seconds, max_video_fps));
  }
  const ZoomPath path = path_of(job);
  try {
    validate(path.keyframe_view(path.keyframes() - 1));
  } catch (const InputError&) {
    throw InputError("the view is too far from the set to zoom to");
  }
  if (job.output != "-") check_output(job.output);
}

void save_video(StillRenderer& renderer, const VideoJob& job, const Progress& progress,
                const std::stop_token& stop) {
  validate(job);
  if (job.output == "-") return stream_video(renderer, job, progress, stop);
  const VideoParts parts(job);
  try {
    make_parts(renderer, job, parts, {}, progress, stop);
  } catch (...) {
    parts.remove_if_empty();
    throw;
  }
  parts.join(progress, stop);
}

void save_video_shard(StillRenderer& renderer, const VideoJob& job, Shard shard,
                      const Progress& progress, const std::stop_token& stop) {
  validate(job);
  if (shard.index < 1 || shard.index > shard.count) throw InputError("there is no such shard");
  make_parts(renderer, job, VideoParts(job), shard, progress, stop);
}

void join_video(const std::filesystem::path& output, const Progress& progress,
                const std::stop_token& stop) {
  check_output(output);
  VideoParts(output).join(progress, stop);
}

double estimate_seconds(StillRenderer& renderer, const VideoJob& job, const std::stop_token& stop) {
  constexpr int trials = 3;
  const ZoomPath path = path_of(job);
  const int density = keyframe_density(job);
  PictureJob keyframe{
      job.location, {job.size.width * density, job.size.height * density}, 1, job.precision};
  double trial_seconds = 0;
  for (int i = 0; i < trials; ++i) {
    const int height = (2 * i + 1) * path.keyframes() / (2 * trials);
    keyframe.location.view = path.keyframe_view(height);
    trial_seconds += estimate_render_seconds(renderer, keyframe, stop);
  }
  const double seconds_per_pixel =
      density * density / (4 * mixed_pixels_per_second) +
      (extension_of(job.output) == ".y4m" ? 0 : 1 / encoded_pixels_per_second);
  return trial_seconds / trials * path.keyframes_to_render() +
         seconds_per_pixel * static_cast<double>(job.size.area()) * path.frames() /
             processor_threads();
}

}  // namespace mscope
