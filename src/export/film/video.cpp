#include "export/film/video.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/files.h"
#include "base/system.h"
#include "export/film/ffmpeg.h"
#include "export/film/film_frames.h"
#include "export/film/video_parts.h"
#include "export/picture/picture.h"
#include "supervisor/worker.h"

namespace mscope {

namespace {

/// Three keyframes are in memory at once, which takes from 12 to 96 bytes a texel.
constexpr size_t max_keyframe_area = 150'000'000;

// The rates of one core, for estimates.
constexpr double mixed_pixels_per_second = 30e6;
constexpr double encoded_pixels_per_second = 8e6;

void check_output(const std::filesystem::path& output) {
  const Format& kind = film_format(output);
  check_destination(output);
  if (kind.stores == Stores::encoded_frames) require_ffmpeg(output);
}

void append_frames(std::vector<int>& frames, int first, int count) {
  for (int i = 0; i < count; ++i) frames.push_back(first + i);
}

void stream_video(StillRenderer& renderer, const VideoJob& job, const Progress& progress,
                  const std::stop_token& stop) {
  // Each frame is one piece of output, so a restarted worker knows where to carry on.
  const int first = outputs_already_written();
  const int count = Timeline(job.film, job.format.size).frames();
  std::vector<int> wanted;
  append_frames(wanted, first, count - first);
  FilmFrames frames(renderer, job, std::move(wanted), progress, stop);
  std::string frame;
  std::string piece;
  for (int i = first; i < count; ++i) {
    if (progress) progress("frames", static_cast<double>(i) / count);
    piece.assign(i == 0 ? y4m_header(job.format.size, job.film.fps) : "");
    encode_video_frame(frames.next(), job.format.size, frame);
    write_output(piece.append(y4m_frame_mark).append(frame));
  }
}

/// Frame 0 of zoom.png is zoom-000001.png.
std::filesystem::path numbered_picture(std::filesystem::path output, int frame) {
  const std::string ending = output.extension().string();
  return output.replace_extension() += fmt::format("-{:06}{}", frame + 1, ending);
}

/// An editor would take the pictures that a longer film left for the rest of this one.
void deal_with_later_pictures(const VideoJob& job) {
  if (film_format(job.output).stores != Stores::colours) return;
  for (int frame = Timeline(job.film, job.format.size).frames();; ++frame) {
    const std::filesystem::path path = numbered_picture(job.output, frame);
    if (!std::filesystem::exists(path)) return;
    if (!job.restart) {
      throw InputError(
          fmt::format("{} is from a longer film, and would pass for a part of this one. Choose "
                      "another name, or discard that film with --restart",
                      path.string()));
    }
    std::filesystem::remove(path);
  }
}

void save_numbered_picture(const VideoJob& job, int frame, std::span<const Light> light) {
  const std::filesystem::path path = numbered_picture(job.output, frame);
  const auto writer = film_format(path).write_picture(path, job.format, "");
  writer->add_rows({.rows = job.format.size.height, .light = light});
  writer->commit();
}

void make_parts(StillRenderer& renderer, const VideoJob& job, const VideoParts& parts,
                const Progress& progress, const std::stop_token& stop) {
  const Shard shard = job.shard.value_or(Shard());
  if (shard.index < 1 || shard.index > shard.count) throw InputError("there is no such shard");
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
  FilmFrames frames(renderer, job, std::move(wanted), progress, stop);
  const auto next_frame = [&] {
    if (progress) progress("frames", static_cast<double>(done++) / total);
    return frames.next();
  };
  std::string bytes;
  const auto fill = [&](auto& file, int part, std::string_view mark) {
    for (int i = 0; i < parts.frames_in(part); ++i) {
      encode_video_frame(next_frame(), job.format.size, bytes);
      if (!mark.empty()) file.write(mark);
      file.write(bytes);
    }
  };
  const Stores stores = film_format(job.output).stores;
  for (const int part : missing) {
    if (stores == Stores::encoded_frames) {
      Mp4Encoder encoder(parts.path(part), job.format.size, job.film.fps, stop);
      fill(encoder, part, "");
      encoder.commit();
    } else if (stores == Stores::colours) {
      for (int frame = parts.first_frame(part); frame < parts.first_frame(part + 1); ++frame) {
        save_numbered_picture(job, frame, next_frame());
      }
      // The pictures are already in place, so the part only records that they are finished.
      write_file_atomically(parts.path(part), "");
    } else {
      OutputFile file(parts.path(part));
      fill(file, part, y4m_frame_mark);
      file.commit(true);
    }
  }
}

}  // namespace

const Format& film_format(const std::filesystem::path& output) {
  return format_for(Purpose::film, output == "-" ? ".y4m" : output);
}

void validate(const VideoJob& job) {
  validate(job.format, film_format(job.output));
  const auto [width, height] = job.format.size;
  if (width % 2 != 0 || height % 2 != 0) {
    throw InputError(
        fmt::format("a video's width and height must be even, not {}x{}", width, height));
  }
  const size_t density = keyframe_density(job);
  if (job.format.supersample < 1 ||
      job.format.size.area() * density * density > max_keyframe_area) {
    throw InputError(fmt::format(
        "{}x{} with supersampling {} is too large for a video; the limit is {} samples a frame",
        width, height, job.format.supersample, max_keyframe_area / 4));
  }
  const Timeline timeline(job.film, job.format.size);
  for (int leg = 0; leg < std::ssize(timeline.legs()); ++leg) {
    try {
      for (const double share : {0.0, 0.5, 1.0}) {
        const double distance = share * timeline.legs()[leg].flight.length();
        validate(keyframe_goal(job, timeline, sources_of(timeline, {leg, distance}).outer).view);
      }
    } catch (const InputError&) {
      throw InputError("the view is too far from the set to zoom to");
    }
  }
  if (!job.film.sound.empty() && film_format(job.output).stores != Stores::encoded_frames)
    throw InputError("only an .mp4 can have sound");
  if (job.output != "-") check_output(job.output);
  refuse_to_replace(job.film.sound, job.output);
  if (!job.film.sound.empty()) require_sound(job.film.sound);
}

void save_video(StillRenderer& renderer, const VideoJob& job, const Progress& progress,
                const std::stop_token& stop) {
  validate(job);
  if (job.output == "-") return stream_video(renderer, job, progress, stop);
  deal_with_later_pictures(job);
  const VideoParts parts(job);
  try {
    make_parts(renderer, job, parts, progress, stop);
  } catch (...) {
    if (!job.shard) parts.remove_if_empty();
    throw;
  }
  if (!job.shard) parts.join(progress, stop);
}

void join_video(const std::filesystem::path& output, const Progress& progress,
                const std::stop_token& stop) {
  check_output(output);
  VideoParts(output).join(progress, stop);
}

double estimate_seconds(StillRenderer& renderer, const VideoJob& job, const std::stop_token& stop) {
  constexpr int trials = 3;
  const Timeline timeline(job.film, job.format.size);
  double trial_seconds = 0;
  double trial_texels = 0;
  for (int i = 0; i < trials; ++i) {
    const Timeline::Moment moment = timeline.at((2 * i + 1) * timeline.frames() / (2 * trials));
    const Goal goal = keyframe_goal(job, timeline, sources_of(timeline, moment).inner);
    trial_seconds += estimate_render_seconds(
        renderer, {{goal.view, job.film.colouring}, {goal.size}, job.precision}, stop);
    trial_texels += static_cast<double>(goal.size.area());
  }
  const double core_seconds_per_frame =
      trial_texels / trials / (4 * mixed_pixels_per_second) +
      (film_format(job.output).stores == Stores::raw_frames
           ? 0
           : static_cast<double>(job.format.size.area()) / encoded_pixels_per_second);
  return trial_seconds / trials * count_keyframes(timeline) +
         core_seconds_per_frame * timeline.frames() / processor_threads();
}

}  // namespace mscope
