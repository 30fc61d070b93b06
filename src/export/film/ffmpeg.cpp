#include "export/film/ffmpeg.h"

#include <fmt/format.h>

#include <cmath>
#include <system_error>

#include "base/error.h"
#include "base/text.h"

namespace mscope {

namespace {

namespace fs = std::filesystem;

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
        "an .mp4 needs the program ffmpeg, which is not on PATH. Install it (sudo apt-get install "
        "ffmpeg, brew install ffmpeg, or winget install ffmpeg), or write an uncompressed .y4m");
  }
}

void finish(Process& ffmpeg, const std::string& task, const std::stop_token& stop) {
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
  finish(*start({{"-version", {}}}), "start", {});
}

void require_sound(const fs::path& path) {
  const auto ffmpeg = start({{"-i", path}, {"-map 0:a:0 -t 0.1 -f null -", {}}});
  try {
    finish(*ffmpeg, "read sound from " + path.string(), {});
  } catch (const std::runtime_error& failure) {
    throw InputError(failure.what());
  }
}

Mp4Encoder::Mp4Encoder(const fs::path& path, Size size, FrameRate fps, std::stop_token stop)
    : path_(path), stop_(std::move(stop)), pending_(path) {
  // From version 7 on, ffmpeg converts frames unless the input is labelled as the output is.
  constexpr std::string_view colours =
      "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv "
      "-chroma_sample_location center";
  // x264's output depends on its number of threads, which must therefore not follow the host's.
  ffmpeg_ =
      start({{fmt::format("-f rawvideo -pixel_format yuv420p -video_size {}x{} -framerate {} "
                          "{} -i pipe:0 -c:v libx264 -preset fast -crf 18 -threads 12 {} -f mp4",
                          size.width, size.height, fps.text(), colours, colours),
              pending_.path()}});
}

void Mp4Encoder::write(std::string_view frame) {
  if (ffmpeg_->write(frame, stop_)) return;
  finish(*ffmpeg_, "write " + path_.string(), stop_);
  throw std::runtime_error("ffmpeg ended before the last frame of " + path_.string());
}

void Mp4Encoder::commit() {
  finish(*ffmpeg_, "write " + path_.string(), stop_);
  pending_.commit(true);
}

void join_mp4(const std::vector<Clip>& clips, FrameRate fps, const fs::path& sound,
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

  PendingFile pending(output);
  std::vector<std::pair<std::string, fs::path>> options{{"-f concat -safe 0 -i", list.path()}};
  if (!sound.empty()) {
    options.emplace_back("-i", sound);
    options.emplace_back(
        fmt::format("-map 0:v -map 1:a:0 -af apad,atrim=end={}us -c:a aac -b:a 256k",
                    microseconds()),
        "");
  }
  options.emplace_back("-c:v copy -movflags +faststart -f mp4", pending.path());
  finish(*start(options), "write " + output.string(), stop);
  pending.commit(true);
}

}  // namespace mscope
