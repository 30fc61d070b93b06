#include <fmt/format.h>

#include "app/console.h"
#include "app/device_options.h"
#include "app/picture_options.h"
#include "base/error.h"
#include "base/files.h"
#include "export/film/needs.h"
#include "io/places/place_finder.h"
#include "io/values.h"
#include "supervisor/worker.h"

namespace mscope {

namespace {

struct VideoOptions {
  PictureOptions picture;
  DeviceOptions device;
  VideoJob job{.output = {}};
  std::optional<std::filesystem::path> film_file;
  std::optional<std::string> from;
  TableFlags<Film> film{film_options()};
  TableFlags<FilmStop> last_stop{stop_options()};
  std::optional<std::filesystem::path> sound;
  bool zoom_out = false;
  bool join = false;
  bool dry_run = false;
  std::string frame_option;  ///< One of the options given for making frames, if any is.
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

TimeRange parse_range(const std::string& text) {
  const size_t colon = text.find(':');
  if (colon == std::string::npos)
    throw InputError(
        fmt::format("--range {} must be A:B in seconds, such as 10:12.5", in_quotes(text)));
  const auto seconds = [&](const std::string& part, double otherwise) {
    return part.empty() ? otherwise : parse_number(part, "--range", 0, max_film_seconds);
  };
  return {seconds(text.substr(0, colon), 0), seconds(text.substr(colon + 1), max_film_seconds)};
}

/// Applies the options of the colours to each stop that has its own.
void recolour_stops(const PictureOptions& options, Film& film) {
  for (FilmStop& stop : film.stops) {
    if (!stop.colouring) continue;
    const LoadedLocation loaded = options.recoloured(
        {.location = {.colouring = *stop.colouring}, .offered_shader = stop.offered_shader});
    stop.colouring = loaded.location.colouring;
    stop.offered_shader = loaded.offered_shader;
  }
}

/// The film's file or a dive to the place, with the options of the place and its colours applied.
Film stops_of(const VideoOptions& options) {
  if (options.film_file && (options.picture.names_a_place() || options.from)) {
    throw InputError("--film has its own stops, so it goes with no other place");
  }
  if (options.film_file)
    options.picture.refuse_options_for({PictureOptions::Part::view}, "--film has its own views");
  Film film = options.film_file ? load_film(*options.film_file) : Film::dive_to({});
  // Options are judged by the last place, which is also the one that --lock fits to.
  const auto last =
      std::ranges::find_if(film.stops.rbegin(), film.stops.rend(),
                           [](const FilmStop& stop) { return stop.view.has_value(); });
  LoadedLocation base{.location = {.colouring = film.colouring},
                      .offered_shader = film.offered_shader};
  if (options.film_file && last != film.stops.rend()) {
    base.has_colouring = true;
    base.location.view = *last->view;
    base.location.colouring = last->colouring.value_or(film.colouring);
    if (last->colouring) base.offered_shader = last->offered_shader;
  }
  LoadedLocation loaded = options.picture.resolve(base);
  if (options.film_file) {
    film.colouring = options.picture
                         .recoloured({.location = {.colouring = film.colouring},
                                      .offered_shader = film.offered_shader})
                         .location.colouring;
  } else {
    film = Film::dive_to(loaded.location);
  }
  if (options.from) {
    const LoadedLocation start = PlaceFinder().find(*options.from, "--from");
    film.stops.front() = {.view = start.location.view, .offered_shader = start.offered_shader};
    if (start.has_colouring) film.stops.front().colouring = start.location.colouring;
  } else if (!options.film_file && options.last_stop.has("julia_path")) {
    film.stops.front().view = loaded.location.view;
  }
  recolour_stops(options.picture, film);
  for (const FilmStop& stop : film.stops) {
    if (stop.offered_shader) loaded.offered_shader = stop.offered_shader;
  }
  note_unused_shader(loaded);
  print_notes(loaded.notes);
  if (options.picture.gives_a_limit()) film.limit = loaded.location.view.iterations;
  if (options.picture.locks()) {
    film.for_each_colouring([&](Colouring& colouring, auto&) {
      colouring.locked_fit = loaded.location.colouring.locked_fit;
    });
  }
  return film;
}

Film film_of(const VideoOptions& options) {
  Film film = stops_of(options);
  if (options.zoom_out) film = film.reversed();
  film.stops.back() = options.last_stop.applied_to(film.stops.back());
  if (options.last_stop.has("easing")) {
    for (FilmStop& stop : film.stops) stop.easing = film.stops.back().easing;
  }
  film.sound = options.sound.value_or(film.sound);
  return options.film.applied_to(film);
}

void print_needs(StillRenderer& renderer, const VideoJob& job, const std::stop_token& stop) {
  const FilmNeeds needs = needs_of(job);
  const bool is_exact = film_format(job.output).stores == Stores::raw_frames;
  write_output(fmt::format(
      "length  {:.4g} s, in {} frames of {}x{} from about {} keyframes\nmemory  about {}\n"
      "disk    {}{}, for {} of output\n",
      needs.frames / job.film.fps.per_second(), needs.frames, job.format.size.width,
      job.format.size.height, needs.keyframes, bytes_text(needs.memory), is_exact ? "" : "about ",
      bytes_text(needs.disk), bytes_text(needs.file)));
  require_room(job);
  write_output(
      fmt::format("time    about {}\n", duration_text(estimate_seconds(renderer, job, stop))));
}

/// The shares of the time, which tell what would make the film faster.
std::string profile_text(const FilmTimes& times, double seconds) {
  const auto share = [&](double part) { return std::lround(100 * part / seconds); };
  return fmt::format(": {}% fitting colours, {}% keyframes, {}% mixing, {}% waiting for the output",
                     share(times.colours), share(times.keyframes), share(times.mixing),
                     share(times.writing));
}

void add_film_options(std::vector<Option>& list, VideoOptions& options) {
  list.insert(
      list.end(),
      {text_option("--film", "F", "A film's file, which lists its stops, in place of FILE",
                   options.film_file),
       text_option("--from", "PLACE",
                   "Start at a built-in place, a bookmark or a file, not the whole set",
                   options.from),
       switch_option("--zoom-out", "Go through the stops backward", options.zoom_out),
       text_option("--sound", "F", "A sound track, in any format that ffmpeg reads", options.sound),
       text_option("--codec", "NAME",
                   "Another of ffmpeg's encoders, such as libsvtav1 or hevc_nvenc",
                   options.job.encoder.codec),
       {"--quality", "N", "On the encoder's own scale, such as a CRF, where less is better",
        [&options](const std::string& text) {
          options.job.encoder.quality = parse_integer(text, "--quality", 0, 255);
        }},
       {"--range", "A:B", "Make only the frames between these seconds. Either may be left out",
        [&options](const std::string& text) { options.job.range = parse_range(text); }},
       switch_option("--dry-run", "Only print the length, memory, disk and time that it needs",
                     options.dry_run)});
  options.film.add_to(list);
  options.last_stop.add_to(list);
  options.picture.format_flags.add_to(list, {"depth"});
}

int video(const VideoOptions& options) {
  const Clock::time_point start = Clock::now();
  VideoJob job = options.job;
  if (job.output.empty() && options.dry_run) job.output = "-";
  if (job.output.empty())
    throw InputError("video needs -o OUT, which is - or ends in " + endings_text(Purpose::film));
  if (job.shard && (options.join || job.restart || job.output == "-")) {
    throw InputError("--shard goes with none of --join, --restart and -o -");
  }
  // A worker that was restarted after a fault must keep the parts that this run has already made.
  job.restart &= earlier_faults().empty();
  ConsoleJob console(options.quiet);
  std::unique_ptr<ShaderPainter> painter;
  std::unique_ptr<StillRenderer> renderer;
  std::optional<FilmTimes> times;
  if (options.join) {
    if (!options.frame_option.empty())
      throw idle_option(options.frame_option, "--join only joins the parts as they were made");
    join_video(job.output, console.progress(), console.stop());
  } else {
    job.film = film_of(options);
    if (film_format(job.output).stores != Stores::colours) {
      for (const std::string& input : options.picture.inputs())
        refuse_to_replace(input, job.output);
      if (options.film_file) refuse_to_replace(*options.film_file, job.output);
    }
    // A still's size and supersampling, which FILE may hold, would be wrong for a video.
    job.format = options.picture.format({});
    job.precision = options.device.precision;
    if (!options.film.has("fps")) limit_frame_rate(job);
    validate(job);
    job.film.for_each_colouring(
        [&](Colouring& colouring, auto&) { prepare_for_shader(colouring, painter); });
    renderer = options.device.renderer_without_display(console);
    try {
      if (options.dry_run) print_needs(*renderer, job, console.stop());
      if (!options.dry_run) times = save_video(*renderer, job, console.progress(), console.stop());
    } catch (const Cancelled&) {
      if (job.output != "-" && !options.dry_run)
        console.say("note: any finished parts are kept; the same command resumes");
      throw;
    }
  }
  if (!options.quiet && !options.dry_run) {
    const double seconds = milliseconds_since(start) / 1000;
    const auto& shard = job.shard;
    console.say(fmt::format("wrote {}{} in {}{}",
                            shard ? fmt::format("shard {}/{} of ", shard->index, shard->count) : "",
                            job.output == "-" ? "the frames" : job.output.string(),
                            duration_text(seconds), times ? profile_text(*times, seconds) : ""));
  }
  leave_drivers_open(0);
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
          "mandelscope video --julia 0.7885,0 --julia-path circle --size 640x360 -o loop.gif\n"
          "mandelscope video place.toml --codec libsvtav1 --shutter 180 -o zoom.mkv",
      .options =
          {text_option(
               "-o,--output", "OUT",
               fmt::format("A {} file, or - for .y4m on standard output. A picture's ending gives "
                           "numbered pictures, and the others but .y4m need ffmpeg",
                           endings_text(Purpose::film)),
               options->job.output),
           text_option("--keyframes", "DIR",
                       "Keep the counts here, so that other colours or timings need no iteration",
                       options->job.keyframes),
           {"--shard", "K/N", "Make only share K, from 1 to N, and leave it in OUT.parts",
            [options](const std::string& text) { options->job.shard = parse_shard(text); }},
           switch_option("--join", "Join the parts that all shards left. Needs only -o",
                         options->join),
           switch_option("--restart", "Discard the parts of an earlier job instead of resuming",
                         options->job.restart)},
      .run = [options] { return video(*options); },
      .uses_drivers =
          [options] { return !options->join && options->device.requested.device != "cpu"; }};
  add_film_options(command.options, *options);
  options->picture.add_to(command.options);
  options->device.add_to(command.options);
  watch_options(command.options, 0, [options](const std::string& name) {
    if (name != "-o,--output" && name != "--join") options->frame_option = name;
  });
  command.options.push_back(
      switch_option("-q,--quiet", "Print only notes and errors", options->quiet));
  return command;
}

}  // namespace mscope
