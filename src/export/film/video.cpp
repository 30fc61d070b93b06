#include "export/film/video.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/files.h"
#include "export/film/ffmpeg.h"
#include "export/film/film_engine.h"
#include "export/film/film_frames.h"
#include "export/film/needs.h"
#include "export/film/video_parts.h"
#include "render/handover.h"
#include "supervisor/worker.h"

namespace mscope {

namespace {

/// In a frame. The mixers count a keyframe's texels in 31 bits.
constexpr size_t max_samples = 37'500'000;

void check_output(const std::filesystem::path& output) {
  const Format& kind = film_format(output);
  check_destination(output);
  if (kind.stores == Stores::encoded_frames) require_ffmpeg(output);
}

void append_frames(std::vector<int>& frames, int first, int count) {
  for (int i = 0; i < count; ++i) frames.push_back(first + i);
}

FilmTimes stream_video(StillRenderer& renderer, const VideoJob& job, const Progress& progress,
                       const std::stop_token& stop) {
  const auto [first, end] = frames_of(job, Timeline(job.film, job.format.size));
  // Each frame is one piece of output, so a restarted worker knows where to carry on.
  const int next = first + outputs_already_written();
  std::vector<int> wanted;
  append_frames(wanted, next, end - next);
  choose_engine(renderer, job, progress, stop);
  FilmFrames frames(renderer, job, stop);
  frames.fit_colours(wanted, progress);
  const auto write = [&job, start = first](int frame, std::string_view bytes) {
    std::string head = frame == start ? y4m_header(job.format.size, job.film.fps) : "";
    write_output(head.append(y4m_frame_mark), bytes);
  };
  frames.make(wanted, write, progress);
  return frames.times();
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

/// Writes one part, from its frames in order.
class PartWriter {
 public:
  PartWriter(const VideoJob& job, const std::filesystem::path& path, const std::stop_token& stop)
      : job_(job), path_(path) {
    const Stores stores = film_format(job.output).stores;
    if (stores == Stores::encoded_frames) encoder_.emplace(path, job, stop);
    if (stores == Stores::raw_frames) file_.emplace(path);
  }

  void write(int frame, std::string_view bytes) {
    if (encoder_) return encoder_->write(bytes);
    if (file_) {
      file_->write(y4m_frame_mark);
      return file_->write(bytes);
    }
    const std::filesystem::path path = numbered_picture(job_.output, frame);
    const auto writer = film_format(path).write_picture(path, job_.format, "");
    writer->add_rows({.rows = job_.format.size.height, .light = light_of(bytes)});
    writer->commit();
  }

  void commit() {
    if (encoder_) return encoder_->commit();
    if (file_) return file_->commit(true);
    // The pictures are already in place, so the part only records that they are finished.
    write_file_atomically(path_, "");
  }

 private:
  const VideoJob& job_;
  std::filesystem::path path_;
  std::optional<PartEncoder> encoder_;
  std::optional<OutputFile> file_;
};

FilmTimes make_parts(StillRenderer& renderer, const VideoJob& job, const VideoParts& parts,
                     const Progress& progress, const std::stop_token& stop) {
  const Shard shard = job.shard.value_or(Shard());
  if (shard.index < 1 || shard.index > shard.count) throw InputError("there is no such shard");
  std::vector<int> wanted;
  int total = 0;
  // Shards take parts in turn, because deep parts cost far more than shallow ones.
  for (int part = shard.index - 1; part < parts.count(); part += shard.count) {
    total += parts.frames_in(part);
    if (std::filesystem::exists(parts.path(part))) continue;
    append_frames(wanted, parts.first_frame(part), parts.frames_in(part));
  }
  if (renderer.handover()) renderer.handover()->assume_threads(parts.first_threads());
  choose_engine(renderer, job, progress, stop);
  FilmFrames frames(renderer, job, stop);
  frames.fit_colours(wanted, progress);
  std::optional<PartWriter> writer;
  const auto write = [&](int frame, std::string_view bytes) {
    const int part = parts.part_of(frame);
    if (frame == parts.first_frame(part)) writer.emplace(job, parts.path(part), stop);
    writer.value().write(frame, bytes);
    if (frame + 1 == parts.first_frame(part + 1)) writer.value().commit();
  };
  frames.make(wanted, write, [&](std::string_view stage, double done) {
    if (progress) progress(stage, 1 - (1 - done) * static_cast<double>(wanted.size()) / total);
  });
  return frames.times();
}

bool is_gif(const std::filesystem::path& output) {
  return film_format(output).stores == Stores::encoded_frames && container_of(output).is_gif;
}

void check_encoding(const VideoJob& job) {
  const bool is_encoded = film_format(job.output).stores == Stores::encoded_frames;
  if (!is_encoded && (!job.encoder.codec.empty() || job.encoder.quality))
    throw InputError("--codec and --quality need a file that ffmpeg encodes, such as an .mkv");
  if (!job.film.sound.empty() && (!is_encoded || container_of(job.output).sound_encoder == nullptr))
    throw InputError(
        fmt::format("{} cannot have sound, as an .mp4 can", film_format(job.output).name));
  if (is_gif(job.output) && job.film.fps.per_second() > most_gif_fps)
    throw InputError(fmt::format("a GIF plays at most {} frames a second", most_gif_fps));
  if (job.output != "-") check_output(job.output);
  refuse_to_replace(job.film.sound, job.output);
  if (is_encoded) require_encoders(job);
}

}  // namespace

const Format& film_format(const std::filesystem::path& output) {
  return format_for(Purpose::film, output == "-" ? ".y4m" : output);
}

FrameFormat frame_format_of(const VideoJob& job) {
  const Stores stores = film_format(job.output).stores;
  if (stores == Stores::colours) return {job.format.size};
  if (stores == Stores::raw_frames) return {job.format.size, y4m_planes};
  return {job.format.size, encoding_for(job.output, job.encoder, job.format.depth).planes};
}

std::pair<int, int> frames_of(const VideoJob& job, const Timeline& timeline) {
  const auto frame_at = [&](double time) {
    return std::min(static_cast<int>(std::lround(time * job.film.fps.per_second())),
                    timeline.frames());
  };
  const std::pair frames(frame_at(job.range.first), frame_at(job.range.last));
  if (frames.first < frames.second) return frames;
  throw InputError(
      fmt::format("--range holds none of the film's frames; it lasts {:g} s", timeline.seconds()));
}

void limit_frame_rate(VideoJob& job) {
  if (is_gif(job.output) && job.film.fps.per_second() > most_gif_fps) job.film.fps = {most_gif_fps};
}

void validate(const VideoJob& job) {
  validate(job.format, film_format(job.output));
  const auto [width, height] = job.format.size;
  if (width % 2 != 0 || height % 2 != 0) {
    throw InputError(
        fmt::format("a video's width and height must be even, not {}x{}", width, height));
  }
  const size_t side = job.format.supersample;
  if (side < 1 || job.format.size.area() * side * side > max_samples) {
    throw InputError(fmt::format(
        "{}x{} with supersampling {} is too large for a video; the limit is {} samples a frame",
        width, height, job.format.supersample, max_samples));
  }
  const Timeline timeline(job.film, job.format.size);
  frames_of(job, timeline);
  KeyframePlan plan(job, timeline);
  for (const Leg& leg : timeline.legs()) {
    for (const double progress : {0.0, 0.5, 1.0}) {
      const double frame = (leg.start() + progress * leg.seconds()) * job.film.fps.per_second();
      const View view = plan.shots_of(static_cast<int>(frame)).front().outer.view;
      try {
        validate(view);
      } catch (const InputError&) {
        throw InputError("the view is too far from the set to zoom to");
      }
    }
  }
  check_encoding(job);
}

FilmTimes save_video(StillRenderer& renderer, const VideoJob& job, const Progress& progress,
                     const std::stop_token& stop) {
  require_room(job);
  if (job.output == "-") return stream_video(renderer, job, progress, stop);
  deal_with_later_pictures(job);
  const VideoParts parts(job);
  FilmTimes times;
  try {
    times = make_parts(renderer, job, parts, progress, stop);
  } catch (...) {
    if (!job.shard) parts.remove_if_empty();
    throw;
  }
  if (!job.shard) parts.join(progress, stop);
  return times;
}

void join_video(const std::filesystem::path& output, const Progress& progress,
                const std::stop_token& stop) {
  check_output(output);
  VideoParts(output).join(progress, stop);
}

}  // namespace mscope
