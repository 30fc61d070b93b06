#include <fmt/format.h>

#include "app/common_options.h"
#include "app/console.h"
#include "base/error.h"
#include "export/film/video.h"
#include "io/text.h"
#include "supervisor/worker.h"

namespace mscope {

namespace {

struct VideoOptions {
  PictureOptions picture;
  DeviceOptions device;
  VideoJob job;
  std::optional<std::filesystem::path> film_file;
  std::optional<std::string> from;
  std::vector<std::function<void(Film&)>> film_changes;
  bool zoom_out = false;
  std::optional<Shard> shard;
  bool join = false;
  bool quiet = false;
};

Shard parse_shard(const std::string& text) {
  const auto parts = split(text, "/");
  if (parts.size() != 2) {
    throw InputError(fmt::format("--shard {} must be K/N, such as 3/8", in_quotes(text)));
  }
  const std::string what = fmt::format("--shard {}:", in_quotes(text));
  const int64_t count = parse_integer(parts[1], what + " N", 1, 100'000);
  return {static_cast<int>(parse_integer(parts[0], what + " K", 1, count)),
          static_cast<int>(count)};
}

/// The film's file or a dive to the place, with the options applied.
Film film_of(const VideoOptions& options) {
  if (options.film_file && (options.picture.names_a_place() || options.from)) {
    throw InputError("--film has its own stops, so it goes with no other place");
  }
  Film film = options.film_file ? load_film(*options.film_file) : Film::dive_to({});
  LoadedLocation loaded = options.picture.resolve(
      {.location = {.colouring = film.colouring}, .offered_shader = film.offered_shader});
  note_unused_shader(loaded);
  print_notes(loaded.notes);
  film.colouring = loaded.location.colouring;
  if (!options.film_file) film.stops.back().view = loaded.location.view;
  for (FilmStop& stop : film.stops) {
    if (stop.view && options.picture.gives_a_limit())
      stop.view->iterations = loaded.location.view.iterations;
  }
  if (options.from) film.stops.front().view = find_place(*options.from, {}, "--from").location.view;
  if (options.zoom_out) film = film.reversed();
  for (const auto& change : options.film_changes) change(film);
  return film;
}

void add_film_options(std::vector<Option>& list, VideoOptions& options) {
  // Each value is parsed at once, and is applied when the film has been read.
  const auto add = [&](const char* name, const char* value_name, const char* help, auto parse,
                       auto apply) {
    list.push_back({name, value_name, help, [=, &options](const std::string& text) {
                      options.film_changes.emplace_back(
                          [apply, value = parse(text, name)](Film& film) { apply(film, value); });
                    }});
  };
  const auto number = [](double least, double most) {
    return [=](const std::string& text, const char* name) {
      return parse_number(text, name, least, most);
    };
  };
  list.push_back({"--film", "F", "A film's file, which lists its stops, in place of FILE",
                  [&options](const std::string& text) { options.film_file = text; }});
  list.push_back({"--from", "PLACE",
                  "Start at a built-in place, a bookmark or a file, not the whole set",
                  [&options](const std::string& text) { options.from = text; }});
  list.push_back(switch_option("--zoom-out", "Go through the stops backward", options.zoom_out));
  add("--seconds", "S", "The video's length; by default it follows the depth",
      number(0.01, max_film_seconds), [](Film& film, double seconds) { film.seconds = seconds; });
  add("--fps", "N", "Frames a second, such as 29.97; 60 by default", parse_frame_rate,
      [](Film& film, FrameRate fps) { film.fps = fps; });
  add("--hold", "S", "Stand still at the end for this long", number(0, max_film_seconds),
      [](Film& film, double seconds) { film.stops.back().hold = seconds; });
  add("--spin", "TURNS", "Turn the view anticlockwise on the way to the end",
      number(-max_film_turns, max_film_turns),
      [](Film& film, double turns) { film.stops.back().spin = turns; });
  add("--cycle", "TURNS", "Let the colours flow through this many turns of the palette",
      number(-max_film_turns, max_film_turns),
      [](Film& film, double turns) { film.cycle = turns; });
  add("--easing", "E", "gentle (the default), linear or smooth", parse_easing,
      [](Film& film, Easing easing) {
        for (FilmStop& stop : film.stops) stop.easing = easing;
      });
  list.push_back({"--sound", "F", "A sound track for an .mp4, in any format that ffmpeg reads",
                  [&options](const std::string& text) {
                    options.film_changes.emplace_back([text](Film& film) { film.sound = text; });
                  }});
}

void make_frames(StillRenderer& renderer, const VideoOptions& options, const VideoJob& job,
                 ConsoleJob& console) {
  try {
    if (options.shard) {
      save_video_shard(renderer, job, *options.shard, console.progress(), console.stop());
    } else {
      save_video(renderer, job, console.progress(), console.stop());
    }
  } catch (const Cancelled&) {
    if (job.output != "-")
      console.say("note: any finished parts are kept; the same command resumes");
    throw;
  }
}

int video(const VideoOptions& options) {
  const Clock::time_point start = Clock::now();
  VideoJob job = options.job;
  if (job.output.empty())
    throw InputError("video needs -o OUT: an .mp4, .y4m, .png, .jpg or .tif file, or -");
  if (options.shard && (options.join || job.restart || job.output == "-")) {
    throw InputError("--shard goes with none of --join, --restart and -o -");
  }
  // A worker that was restarted after a fault must keep the parts that this run has already made.
  job.restart &= earlier_faults().empty();
  ConsoleJob console(options.quiet);
  std::unique_ptr<ShaderPainter> painter;
  std::optional<StillRenderer> renderer;
  if (options.join) {
    join_video(job.output, console.progress(), console.stop());
  } else {
    job.film = film_of(options);
    // A still's size and supersampling, which FILE may hold, would be wrong for a video.
    job.size = options.picture.size.value_or(job.size);
    job.supersample = options.picture.supersample.value_or(1);
    job.precision = options.device.precision;
    validate(job);
    prepare_for_shader(job.film.colouring, painter);
    renderer.emplace(options.device.choices_without_display(), console.on_fallback());
    make_frames(*renderer, options, job, console);
  }
  if (!options.quiet) {
    const auto& shard = options.shard;
    console.say(fmt::format("wrote {}{} in {}",
                            shard ? fmt::format("shard {}/{} of ", shard->index, shard->count) : "",
                            job.output == "-" ? "the frames" : job.output.string(),
                            duration_text(milliseconds_since(start) / 1000)));
  }
  report_finished(0);  // Report success now, because a driver may hang while it closes.
  return 0;
}

}  // namespace

Command video_command() {
  const auto options = std::make_shared<VideoOptions>();
  Command command{
      .name = "video",
      .summary = "Make a zoom to a view, or a film through several",
      .examples =
          "mandelscope video --location 5e113 --seconds 60 -o zoom.mp4\n"
          "mandelscope video --film tour.film.toml --sound music.ogg -o tour.mp4\n"
          "mandelscope video place.kfr --shard 3/8 -o zoom.mp4\n"
          "mandelscope video --join -o zoom.mp4\n"
          "mandelscope video place.toml -o - | ffmpeg -i - -c:v libsvtav1 zoom.mkv",
      .options = {{"-o,--output", "OUT",
                   "An .mp4 (needs ffmpeg), an uncompressed .y4m, - for .y4m on standard output, "
                   "or a .png, .jpg or .tif for numbered pictures",
                   [options](const std::string& text) { options->job.output = text; }},
                  depth_option(options->job.depth),
                  {"--keyframes", "DIR",
                   "Keep the counts here, so that other colours or timings need no iteration",
                   [options](const std::string& text) { options->job.keyframes = text; }},
                  {"--shard", "K/N", "Make only share K, from 1 to N, and leave it in OUT.parts",
                   [options](const std::string& text) { options->shard = parse_shard(text); }},
                  switch_option("--join", "Join the parts that all shards left. Needs only -o",
                                options->join),
                  switch_option("--restart",
                                "Discard the parts of an earlier job instead of resuming",
                                options->job.restart)},
      .run = [options] { return video(*options); },
      .uses_drivers =
          [options] { return !options->join && options->device.requested.device != "cpu"; }};
  add_film_options(command.options, *options);
  options->picture.add_to(command.options);
  options->device.add_to(command.options);
  command.options.push_back(
      switch_option("-q,--quiet", "Print only notes and errors", options->quiet));
  return command;
}

}  // namespace mscope
