#include "export/film/ffmpeg.h"

#include <fmt/format.h>

#include <cmath>
#include <system_error>

#include "base/error.h"
#include "base/text.h"

namespace mscope {

namespace {

namespace fs = std::filesystem;

/// Without this, a Matroska file gets a random identifier.
constexpr std::string_view repeatable = "-fflags +bitexact";

/// Spells a path so that ffmpeg cannot take it for an option or a protocol.
std::string url_of(const fs::path& path) { return "file:" + fs::absolute(path).string(); }

std::string quoted_for_list(const std::string& name) {
  std::string text = "'";
  for (const char letter : name) text += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return text + "'";
}

/// Each of `options` is split at its spaces, and is followed by the file beside it, if any.
std::unique_ptr<Process> start(const std::vector<std::pair<std::string, fs::path>>& options) {
  ProcessPlan plan{"ffmpeg", {"-nostdin", "-loglevel", "error", "-xerror", "-y"}};
  for (const auto& [words, file] : options) {
    for (const std::string_view word : split(words, " ")) plan.arguments.emplace_back(word);
    if (!file.empty()) plan.arguments.push_back(url_of(file));
  }
  try {
    return std::make_unique<Process>(plan);
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::no_such_file_or_directory) throw;
    throw std::runtime_error(
        "this kind of film needs the program ffmpeg, which is not on PATH. Install it (sudo "
        "apt-get install "
        "ffmpeg, brew install ffmpeg, or winget install ffmpeg), or write an uncompressed .y4m");
  }
}

void run_to_end(Process& ffmpeg, const std::string& task, const std::stop_token& stop) {
  ffmpeg.close_input();
  const ProcessEnd end = ffmpeg.wait(Clock::time_point::max(), stop).value();
  if (!end.succeeded()) {
    throw std::runtime_error(
        fmt::format("ffmpeg could not {} ({}): {}", task, end.describe(), trimmed(ffmpeg.log())));
  }
}

}  // namespace

void require_ffmpeg(const fs::path& output) {
  if (url_of(output).find_first_of("\r\n") != std::string::npos) {
    throw InputError(fmt::format("{}: ffmpeg cannot join files whose path has a line break",
                                 in_quotes(output.string())));
  }
  run_to_end(*start({{"-version", {}}}), "start", {});
}

void require_encoders(const VideoJob& job) {
  const Encoding encoding = encoding_for(job.output, job.encoder, job.format.depth);
  try {
    PartEncoder trial(job.output, job, {});
    trial.write(std::string(frame_format_of(job).bytes(), 1));
    trial.finish();
  } catch (const std::runtime_error& failure) {
    const std::string message = fmt::format(
        "the encoder {} cannot make this film. `ffmpeg -encoders` lists those that --codec takes. "
        "{}",
        encoding.encoder, failure.what());
    if (job.encoder.codec.empty()) throw std::runtime_error(message);
    throw InputError(message);
  }
  if (job.film.sound.empty()) return;
  const auto ffmpeg = start(
      {{"-i", job.film.sound},
       {fmt::format("-map 0:a:0 -t 0.1 -c:a {} -f null -", container_of(job.output).sound_encoder),
        {}}});
  try {
    run_to_end(*ffmpeg, "take sound from " + job.film.sound.string(), {});
  } catch (const std::runtime_error& failure) {
    throw InputError(failure.what());
  }
}

PartEncoder::PartEncoder(const fs::path& path, const VideoJob& job, std::stop_token stop)
    : task_("write " + path.string()),
      stop_(std::move(stop)),
      format_(frame_format_of(job)),
      pending_(path) {
  const Encoding encoding = encoding_for(job.output, job.encoder, job.format.depth);
  // From version 7 on, ffmpeg converts frames unless the input is labelled as the output is.
  const std::string_view colours =
      encoding.planes ? "-colorspace bt709 -color_primaries bt709 -color_trc bt709 "
                        "-color_range tv -chroma_sample_location center"
                      : "";
  ffmpeg_ = start(
      {{fmt::format("-f rawvideo -pixel_format {} -video_size {}x{} -framerate {} {} -i pipe:0 "
                    "-c:v {} {} {} {} -f {}",
                    encoding.pixel_format, format_.size.width, format_.size.height,
                    job.film.fps.text(), colours, encoding.encoder, encoding.options, colours,
                    repeatable, container_of(job.output).part_muxer),
        pending_.path()}});
}

void PartEncoder::write(std::string_view frame) {
  std::vector<uint32_t> pixels;
  if (!format_.planes) {
    const std::vector<Light> light = light_of(frame);
    for (int i = 0; i < std::ssize(light); ++i) {
      pixels.push_back(kernel::to_bytes(kernel::mean_colour(light[i], 1), i % format_.size.width,
                                        i / format_.size.width));
    }
    frame = {reinterpret_cast<const char*>(pixels.data()), std::span(pixels).size_bytes()};
  }
  if (ffmpeg_->write(frame, stop_)) return;
  finish();
  throw std::runtime_error("ffmpeg ended before it could " + task_);
}

void PartEncoder::finish() { run_to_end(*ffmpeg_, task_, stop_); }

void PartEncoder::commit() {
  finish();
  pending_.commit(true);
}

void join_clips(const std::vector<Clip>& clips, FrameRate fps, const SoundTrack& sound,
                const fs::path& output, const std::stop_token& stop) {
  // Names are absolute, because ffmpeg resolves others as URLs, and cuts a folder's name at # or ?.
  // Lengths are given, because an .mp4 rounds its own to milliseconds, and playback would stutter.
  std::string text = "ffconcat version 1.0\n";
  int frames = 0;
  const auto microseconds = [&] { return std::llround(1e6 * frames / fps.per_second()); };
  for (const Clip& clip : clips) {
    const auto begin = microseconds();
    frames += clip.frames;
    text += fmt::format("file {}\nduration {}us\n", quoted_for_list(url_of(clip.path)),
                        microseconds() - begin);
  }
  const PendingFile list(fs::path(output) += ".ffconcat");  // Never committed, so it is removed.
  write_file_atomically(list.path(), text);

  const Container& container = container_of(output);
  const std::string task = "write " + output.string();
  const std::pair<std::string, fs::path> frames_in{"-f concat -safe 0 -i", list.path()};
  std::vector options{frames_in};
  const PendingFile palette(fs::path(output) += ".png");
  if (container.is_gif) {
    // One palette for all frames, and an ordered dither, keep still parts from flickering.
    run_to_end(*start({frames_in, {"-vf palettegen -f image2pipe -c:v png", palette.path()}}), task,
               stop);
    options.emplace_back("-f png_pipe -i", palette.path());
    options.emplace_back("-lavfi paletteuse=dither=bayer:bayer_scale=4", "");
  } else if (!sound.path.empty()) {
    options.emplace_back("-i", sound.path);
    options.emplace_back(
        fmt::format(
            "-map 0:v -map 1:a:0 -af apad,atrim=start={}us:duration={}us,asetpts=N/SR/TB -c:a {}",
            std::llround(1e6 * sound.start), microseconds(), container.sound_encoder),
        "");
  }
  PendingFile pending(output);
  options.emplace_back(
      fmt::format("{} {} -f {}", container.is_gif ? "" : "-c:v copy", repeatable, container.muxer),
      pending.path());
  run_to_end(*start(options), task, stop);
  pending.commit(true);
}

}  // namespace mscope
