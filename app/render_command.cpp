#include <fmt/format.h>

#include "app/console.h"
#include "app/device_options.h"
#include "app/place_batch.h"
#include "base/error.h"
#include "base/files.h"
#include "base/temporary_files.h"
#include "export/picture/paper.h"
#include "export/picture/picture.h"
#include "io/formats.h"
#include "io/json.h"
#include "render/depth_warning.h"
#include "render/handover.h"
#include "supervisor/worker.h"

namespace mscope {

namespace {

struct RenderOptions {
  PictureOptions picture;
  DeviceOptions device;
  std::filesystem::path output;
  std::optional<Paper> paper;
  bool portrait = false;
  bool quiet = false;
  bool json = false;
};

PictureJob picture_job(const RenderOptions& options, const LoadedLocation& loaded,
                       const std::filesystem::path& output) {
  if (options.paper && options.picture.size)
    throw InputError("give either --paper or --size, not both");
  if (options.portrait && !options.paper) throw InputError("--portrait needs --paper");
  PictureFormat format = loaded.picture.value_or(PictureFormat());
  const Format& kind = format_for(Purpose::picture, output);
  if (kind.stores != Stores::colours && options.picture.format_flags.has("depth"))
    throw idle_option("--depth", fmt::format("{} has its own", kind.name));
  if (kind.stores == Stores::counts) {
    using enum PictureOptions::Part;
    options.picture.refuse_options_for({palette, colours},
                                       fmt::format("{} has no colours", kind.name));
    const PictureFormat asked = options.picture.format({});
    if (asked.supersample != 1) throw idle_option("--supersample", "a pixel has one count");
    if (asked.dpi != 0 && !options.paper)
      throw idle_option("--dpi", fmt::format("{} has no size on paper", kind.name));
  }
  // The file's own depth is kept wherever the output can hold it.
  format.depth = std::min(format.depth, kind.most_depth);
  if (options.paper) format.dpi = usual_dpi;
  format = options.picture.format(format);
  if (options.paper) format.size = options.paper->pixels(format.dpi);
  if (options.portrait) std::swap(format.size.width, format.size.height);
  return {loaded.location, format, options.device.precision, output};
}

/// Says why a picture is black where it may not be inside the set.
std::optional<std::string> note_on_black(const StillPlan& plan, const Colouring& colouring) {
  if (plan.undecided_share > 0) {
    return fmt::format(
        "{:.1f}% of the picture is undecided, and is grey: the automatic limit gave up at {}. A "
        "higher --iterations may decide it",
        100 * plan.undecided_share, plan.limit);
  }
  if (colouring.shows_more_than_counts()) return std::nullopt;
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

  /// `later_pictures` is as for Handover::expect().
  std::string make(GivenPlace place, const std::filesystem::path& output, int later_pictures) {
    const Clock::time_point start = Clock::now();
    // The writers seek and rename, so a picture for standard output goes through a file.
    const PictureJob job = picture_job(
        options_, place.loaded,
        output == "-" ? new_temporary_name(std::filesystem::temp_directory_path()) += ".png"
                      : output);
    const Size size = job.format.size;
    validate(job);
    prepare_for_shader(job.location.colouring, painter_);
    if (!renderer_) {
      console_.emplace(options_.quiet);
      renderer_ = options_.device.renderer_without_display(*console_);
    }
    if (renderer_->handover()) renderer_->handover()->expect(later_pictures);
    const StillReport report =
        save_picture(*renderer_, job, console_->progress(), console_->stop());
    for (const auto& note : {note_on_black(report.plan, job.location.colouring),
                             depth_warning(job.location.view, size)}) {
      if (!note) continue;
      console_->say("note: " + *note);
      place.loaded.notes.push_back(*note);
    }
    const double milliseconds = milliseconds_since(start);
    if (!options_.quiet) {
      const std::string first_rows =
          report.native_rows > 0 ? fmt::format(" after {} rows on cpu", report.native_rows) : "";
      console_->say(fmt::format(
          "wrote {}: {}x{}, limit {}, {} on {} ({}){}, in {}", output.string(), size.width,
          size.height, report.plan.limit, name_of(report.precision), report.device.id,
          title_of(report.device), first_rows, duration_text(milliseconds / 1000)));
    }
    if (output == "-") return read_file(job.output, UINT32_MAX);
    if (!options_.json) return {};
    nlohmann::ordered_json json = place_json(place);
    json.update({{"output", output.string()},
                 {"width", size.width},
                 {"height", size.height},
                 {"supersample", job.format.supersample},
                 {"limit", report.plan.limit},
                 {"device", report.device.id},
                 {"device_name", report.device.name},
                 {"cpu_rows", report.device.is_native() ? size.height : report.native_rows},
                 {"precision", name_of(report.precision)},
                 {"total_ms", milliseconds}});
    return json_text(json);
  }

 private:
  const RenderOptions& options_;
  std::unique_ptr<ShaderPainter> painter_;
  std::optional<ConsoleJob> console_;
  std::unique_ptr<StillRenderer> renderer_;
};

int render(const RenderOptions& options) {
  if (options.output.empty())
    throw InputError("render needs -o OUT, which ends in " + endings_text(Purpose::picture));
  if (options.output == "-" && options.json)
    throw InputError("-o - and --json cannot both use standard output");
  PictureMaker maker(options);
  std::vector<GivenPlace> places = options.picture.resolve_all();
  for (GivenPlace& place : places) note_unused_shader(place.loaded);
  const auto make = [&](const GivenPlace& place, const auto& output) {
    const auto later = places.begin() + (&place - places.data()) + 1;
    const auto other = std::find_if(later, places.end(), [&](const GivenPlace& next) {
      return next.loaded.location.view.formula != place.loaded.location.view.formula;
    });
    return maker.make(place, output, static_cast<int>(other - later));
  };
  const int status = for_each_place(places, options.picture.inputs(), options.output, make);
  leave_drivers_open(status);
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
  command.options.push_back(text_option(
      "-o,--output", "OUT",
      fmt::format("A {} file. An .npy holds escape counts, and an .exr adds colours and distances. "
                  "{{name}} stands for each place's name, and - writes a PNG to standard output",
                  endings_text(Purpose::picture)),
      options->output));
  options->picture.add_to(command.options);
  options->picture.format_flags.add_to(command.options, {"depth", "dpi"});
  command.options.push_back(choice_option(
      "--paper", "NAME", "In place of --size, at 300 dpi or --dpi", names_of(papers, &Paper::name),
      [options](size_t index) { options->paper = papers.at(index); }));
  command.options.push_back(
      switch_option("--portrait", "Stand the paper upright", options->portrait));
  options->device.add_to(command.options);
  command.options.push_back(
      switch_option("-q,--quiet", "Print only notes and errors", options->quiet));
  command.options.push_back(
      switch_option("--json", "Print a line of JSON for each picture", options->json));
  return command;
}

}  // namespace mscope
