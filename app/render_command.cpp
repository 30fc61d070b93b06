#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "app/console.h"
#include "app/place_batch.h"
#include "base/error.h"
#include "base/files.h"
#include "base/temporary_files.h"
#include "export/picture/paper.h"
#include "export/picture/picture.h"
#include "io/text.h"
#include "supervisor/worker.h"

namespace mscope {

namespace {

struct RenderOptions {
  PictureOptions picture;
  DeviceOptions device;
  std::filesystem::path output;
  int depth = 8;
  std::optional<int> dpi;
  std::optional<Paper> paper;
  bool portrait = false;
  bool quiet = false;
  bool json = false;
};

std::string paper_names() {
  std::vector<std::string_view> names;
  names.reserve(papers.size());
  for (const Paper& paper : papers) names.emplace_back(paper.name);
  return fmt::format("{}", fmt::join(names, ", "));
}

Paper parse_paper(const std::string& text) {
  for (const Paper& paper : papers) {
    if (lower_case(paper.name) == lower_case(text)) return paper;
  }
  throw InputError(fmt::format("--paper {} must be one of {}", in_quotes(text), paper_names()));
}

PictureJob picture_job(const RenderOptions& options, const LoadedLocation& loaded,
                       const std::filesystem::path& output) {
  if (options.paper && options.picture.size)
    throw InputError("give either --paper or --size, not both");
  if (options.portrait && !options.paper) throw InputError("--portrait needs --paper");
  auto [size, supersample] = options.picture.format(loaded);
  const int dpi = options.dpi.value_or(options.paper ? usual_dpi : 0);
  if (options.paper) size = options.paper->pixels(dpi);
  if (options.portrait) std::swap(size.width, size.height);
  return {loaded.location, size, supersample, options.device.precision, output, options.depth, dpi};
}

/// Says why a picture is black where it may not be inside the set.
std::optional<std::string> note_on_black(const StillPlan& plan) {
  if (plan.undecided_share >= notable_undecided_share) {
    return fmt::format(
        "{:.0f}% of the picture is black because it had not escaped at the automatic limit, "
        "{}. It is not known to be inside the set; a higher --iterations may fill it",
        100 * plan.undecided_share, plan.limit);
  }
  if (plan.content == PictureContent::inside)
    return "no pixel escaped, since the view is inside the set";
  if (plan.content != PictureContent::out_of_iterations) return std::nullopt;
  return fmt::format(
      "no pixel escaped within {} iterations, so the picture is black. Try a higher "
      "--iterations, or --iterations auto",
      plan.limit);
}

/// Renders places in turn. The device is opened for the first that is valid, and is kept.
class PictureMaker {
 public:
  explicit PictureMaker(const RenderOptions& options) : options_(options) {}

  std::string make(GivenPlace place, const std::filesystem::path& output) {
    const Clock::time_point start = Clock::now();
    PictureJob job = picture_job(options_, place.loaded, output);
    const Size size = job.size;
    // The writers seek and rename, so a picture for standard output goes through a file.
    if (output == "-")
      job.output = new_temporary_name(std::filesystem::temp_directory_path()) += ".png";
    validate(job);
    prepare_for_shader(job.location.colouring, painter_);
    if (!renderer_) {
      std::vector<Choice> choices = options_.device.choices_without_display();
      console_.emplace(options_.quiet);
      renderer_.emplace(std::move(choices), console_->on_fallback());
    }
    const StillReport report =
        save_picture(*renderer_, job, console_->progress(), console_->stop());
    if (const std::optional<std::string> note = note_on_black(report.plan)) {
      console_->say("note: " + *note);
      place.loaded.notes.push_back(*note);
    }
    const double milliseconds = milliseconds_since(start);
    if (!options_.quiet) {
      console_->say(fmt::format("wrote {}: {}x{}, limit {}, {} on {} ({}), in {}", output.string(),
                                size.width, size.height, report.plan.limit,
                                name_of(report.precision), report.device.id,
                                title_of(report.device), duration_text(milliseconds / 1000)));
    }
    if (output == "-") return read_file(job.output, UINT32_MAX);
    if (!options_.json) return {};
    nlohmann::ordered_json json = place_json(place);
    json.update({{"output", output.string()},
                 {"width", size.width},
                 {"height", size.height},
                 {"supersample", job.supersample},
                 {"limit", report.plan.limit},
                 {"device", report.device.id},
                 {"device_name", report.device.name},
                 {"precision", name_of(report.precision)},
                 {"total_ms", milliseconds}});
    return json_line(json);
  }

 private:
  const RenderOptions& options_;
  std::unique_ptr<ShaderPainter> painter_;
  std::optional<ConsoleJob> console_;
  std::optional<StillRenderer> renderer_;
};

int render(const RenderOptions& options) {
  if (options.output.empty())
    throw InputError("render needs -o OUT: a .png, .jpg, .tif, .exr or .npy file");
  if (options.output == "-" && options.json)
    throw InputError("-o - and --json cannot both use standard output");
  PictureMaker maker(options);
  std::vector<GivenPlace> places = options.picture.resolve_all();
  for (GivenPlace& place : places) note_unused_shader(place.loaded);
  const int status = for_each_place(
      places, options.output,
      [&](const GivenPlace& place, const auto& output) { return maker.make(place, output); });
  report_finished(status);  // Report it now, because a driver may hang while it closes.
  return status;
}

}  // namespace

Command render_command() {
  const auto options = std::make_shared<RenderOptions>();
  Command command{
      .name = "render",
      .summary = "Make one picture of any size, with no display",
      .examples =
          "mandelscope render -o home.png\n"
          "mandelscope render --re -0.7436438870371587 --im 0.1318259042053120 --radius 1e-9 -o "
          "a.png\n"
          "mandelscope render place.kfr --size 7680x4320 --supersample 3 -o poster.png\n"
          "mandelscope render old.par --entry all --size 640x480 -o \"{name}.png\"\n"
          "mandelscope render place.toml --paper A3 --depth 16 -o print.tif\n"
          "mandelscope render --location 5e113 --device cpu -o counts.npy",
      .run = [options] { return render(*options); },
      .uses_drivers = [options] { return options->device.requested.device != "cpu"; }};
  command.options.push_back(
      {"-o,--output", "OUT",
       "A picture (.png, .jpg, .tif), escape counts (.npy), or both with distances (.exr). "
       "{name} stands for each place's name, and - writes a PNG to standard output",
       [options](const std::string& text) { options->output = text; }});
  options->picture.add_to(command.options);
  command.options.insert(
      command.options.end(),
      {depth_option(options->depth),
       {"--dpi", "N", "The dots an inch at which the picture prints",
        [options](const std::string& text) {
          options->dpi = parse_integer(text, "--dpi", 1, max_dpi);
        }},
       {"--paper", "NAME", "In place of --size, at 300 dpi or --dpi: " + paper_names(),
        [options](const std::string& text) { options->paper = parse_paper(text); }},
       switch_option("--portrait", "Stand the paper upright", options->portrait)});
  options->device.add_to(command.options);
  command.options.push_back(
      switch_option("-q,--quiet", "Print only notes and errors", options->quiet));
  command.options.push_back(
      switch_option("--json", "Print a line of JSON for each picture", options->json));
  return command;
}

}  // namespace mscope
