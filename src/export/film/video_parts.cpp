#include "export/film/video_parts.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fstream>

#include "base/files.h"
#include "base/system.h"
#include "export/film/ffmpeg.h"
#include "io/options/options.h"

namespace mscope {

namespace {

namespace fs = std::filesystem;

constexpr const char* job_name = "job.toml";
constexpr const char* threads_name = "threads";

/// A part lasts two seconds. In a fast zoom it is cut to about 16 keyframes, so that an
/// interruption loses little work.
int frames_per_part(const Timeline& timeline, FrameRate fps) {
  constexpr double doublings_per_part = 16;
  const double frames = doublings_per_part * timeline.frames() / (timeline.distance() + 2);
  return static_cast<int>(std::lround(std::min(2 * fps.per_second(), std::max(8.0, frames))));
}

}  // namespace

std::string y4m_header(Size size, FrameRate fps) {
  return fmt::format("YUV4MPEG2 W{} H{} F{}:{} Ip A1:1 C420jpeg XCOLORRANGE=LIMITED\n", size.width,
                     size.height, fps.numerator, fps.denominator);
}

VideoParts::VideoParts(const VideoJob& job)
    : output_(job.output),
      folder_(fs::path(job.output) += ".parts"),
      size_(job.format.size),
      fps_(job.film.fps),
      sound_(job.film.sound) {
  const Timeline timeline(job.film, job.format.size);
  const auto [first, end] = frames_of(job, timeline);
  first_frame_ = first;
  frames_ = end - first;
  frames_per_part_ = frames_per_part(timeline, fps_);
  TomlWriter file;
  file.table("picture");
  write_options(picture_options(), job.format, file);
  file.table("video");
  file.set("program", MANDELSCOPE_VERSION);
  file.set("first_frame", first_frame_);
  file.set("frames", frames_);
  file.set("frames_per_part", frames_per_part_);
  file.set("precision", std::string(name_of(job.precision)));
  if (job.film.limit) file.set("iterations", *job.film.limit);
  if (!job.encoder.codec.empty()) file.set("codec", job.encoder.codec);
  if (job.encoder.quality) file.set("quality", *job.encoder.quality);
  const std::string description = film_to_text(job.film) + file.text();
  if (job.restart) remove();
  std::error_code error;
  fs::create_directory(folder_, error);
  if (error) {
    throw std::runtime_error(fmt::format("cannot make {}: {}", folder_.string(), error.message()));
  }
  if (!fs::exists(folder_ / job_name)) write_file_atomically(folder_ / job_name, description, true);
  if (read_file(folder_ / job_name, max_text_bytes) != description) {
    throw InputError(fmt::format(
        "{} belongs to another video, which its {} describes. Repeat that job to finish it, or "
        "discard it with --restart or by deleting the folder",
        folder_.string(), job_name));
  }
}

VideoParts::VideoParts(const fs::path& output)
    : output_(output), folder_(fs::path(output) += ".parts") {
  const std::string source = (folder_ / job_name).string();
  if (!fs::exists(source)) throw InputError(fmt::format("nothing to join: there is no {}", source));
  const Fields fields =
      Fields::from_toml(plain_text(read_file(source, max_text_bytes), source), source);
  const auto number = [&](const char* key, int least = 1) {
    return static_cast<int>(*fields.require(key).integer(key, least, 100'000'000));
  };
  size_ = read_options(picture_options(), fields, "picture.").size;
  validate_picture_size(size_, fields.describe("picture"));
  fps_ = read_options(film_options(), fields.require("fps"), "").fps;
  sound_ = fields.text("sound").value_or("");
  first_frame_ = number("video.first_frame", 0);
  frames_ = number("video.frames");
  frames_per_part_ = number("video.frames_per_part");
}

fs::path VideoParts::path(int part) const {
  return folder_ / fmt::format("part-{:06}{}", part + 1, extension_of(output_));
}

int VideoParts::first_threads() const {
  const fs::path path = folder_ / threads_name;
  const PendingFile own(path);
  std::ofstream(own.path()) << processor_threads() << '\n';
  // Of shards that start together, only one can make the link. Some file systems have no links.
  std::error_code error;
  fs::create_hard_link(own.path(), path, error);
  if (error) fs::copy_file(own.path(), path, error);
  int threads = 0;
  std::ifstream(path) >> threads;
  return threads > 0 ? threads : processor_threads();
}

void VideoParts::require_all() const {
  std::vector<int> missing;
  for (int part = 0; part < count(); ++part) {
    if (!fs::exists(path(part))) missing.push_back(part + 1);
  }
  if (missing.empty()) return;
  const size_t total = missing.size();
  missing.resize(std::min<size_t>(total, 12));
  throw std::runtime_error(fmt::format(
      "{} lacks {} of its {} parts ({}{}). Run their shards again, or the job without --shard",
      folder_.string(), total, count(), fmt::join(missing, ", "),
      total > missing.size() ? ", ..." : ""));
}

void VideoParts::join(const Progress& progress, const std::stop_token& stop) const {
  require_all();
  const Stores stores = film_format(output_).stores;
  if (stores == Stores::raw_frames) {
    join_y4m(progress, stop);
  } else if (stores == Stores::encoded_frames) {
    std::vector<Clip> clips;
    clips.reserve(count());
    for (int part = 0; part < count(); ++part) clips.push_back({path(part), frames_in(part)});
    if (progress) progress("joining", 0);
    join_clips(clips, fps_, {sound_, first_frame_ / fps_.per_second()}, output_, stop);
  }
  remove();
}

void VideoParts::join_y4m(const Progress& progress, const std::stop_token& stop) const {
  OutputFile output(output_);
  output.write(y4m_header(size_, fps_));
  std::string frame(y4m_frame_mark.size() + size_.area() * 3 / 2, '\0');
  for (int part = 0; part < count(); ++part) {
    if (progress) progress("joining", static_cast<double>(part) / count());
    std::ifstream file(path(part), std::ios::binary);
    for (int i = 0; i < frames_in(part); ++i) {
      throw_if_stopped(stop);
      if (!file.read(frame.data(), std::ssize(frame))) {
        throw std::runtime_error(path(part).string() +
                                 " is cut short; delete it and resume the job");
      }
      output.write(frame);
    }
  }
  output.commit(true);
}

void VideoParts::remove_if_empty() const {
  std::error_code ignored;
  for (int part = 0; part < count(); ++part) {
    if (fs::exists(path(part), ignored)) return;
  }
  remove();
}

// Only our own files are removed. If the user has put others there, the folder stays.
void VideoParts::remove() const {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, ignored)) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with("part-") || name.starts_with(".mandelscope-")) {
      fs::remove(entry.path(), ignored);
    }
  }
  fs::remove(folder_ / threads_name, ignored);
  fs::remove(folder_ / job_name, ignored);
  if (fs::is_directory(folder_, ignored)) fs::remove(folder_, ignored);
}

}  // namespace mscope
