#include <fmt/format.h>

#include "app/console.h"
#include "app/place_batch.h"
#include "base/error.h"
#include "base/files.h"
#include "io/formats.h"
#include "io/json.h"
#include "render/still_renderer.h"

namespace mscope {

namespace {

struct ConvertOptions {
  PictureOptions picture;
  std::filesystem::path output;
  bool json = false;
  bool line = false;
};

/// The limit that a render of this view would choose.
int64_t automatic_limit(const View& view, Size size) {
  ConsoleJob console;
  StillRenderer renderer({{native_device()}});
  const Size small{std::clamp(90 * size.width / size.height, 1, 1000), 90};
  return renderer.plan({.view = view, .size = small}, console.progress(), console.stop()).limit;
}

/// Returns notes on what the file cannot hold.
std::vector<std::string> save_converted(LoadedLocation loaded, Size size,
                                        const std::filesystem::path& output) {
  check_destination(output);
  if (is_named_for(Purpose::palette, output)) {
    save_palette(output, loaded.location.colouring.palette);
    return {};
  }
  View& view = loaded.location.view;
  if (!format_for(Purpose::location, output).holds_whole_location && !view.iterations &&
      !view.julia)
    view.iterations = automatic_limit(view, size);
  return save_location(output, loaded.location, loaded.picture);
}

std::string convert_place(const ConvertOptions& options, GivenPlace place,
                          const std::filesystem::path& output) {
  LoadedLocation& loaded = place.loaded;
  const PictureFormat format = options.picture.format(loaded.picture.value_or(PictureFormat()));
  if (options.picture.size || !options.picture.format_flags.empty()) loaded.picture = format;
  if (!output.empty()) {
    const std::vector<std::string> notes = save_converted(loaded, format.size, output);
    print_notes(notes);
    loaded.notes.insert(loaded.notes.end(), notes.begin(), notes.end());
  }
  if (options.json) {
    nlohmann::ordered_json json = place_json(place);
    if (!output.empty()) json["output"] = output.string();
    return json_text(json);
  }
  if (options.line) return view_to_line(loaded.location.view) + "\n";
  return output.empty() ? location_to_text(loaded.location, loaded.picture) : "";
}

int convert(const ConvertOptions& options) {
  if (options.json && options.line) throw InputError("give either --json or --line, not both");
  using enum PictureOptions::Part;
  const PictureOptions& picture = options.picture;
  if (is_named_for(Purpose::palette, options.output)) {
    picture.refuse_options_for({colours, size}, "only the palette is saved");
    if (!options.json && !options.line)
      picture.refuse_options_for({view, limit}, "only the palette is saved");
  } else if (options.output.empty() && options.line) {
    picture.refuse_options_for({palette, colours, size}, "--line prints only the view");
  } else if (options.output.empty() && options.json) {
    picture.refuse_options_for({colours, size},
                               "--json prints only the view and the palette's name");
  }
  const std::vector<GivenPlace> places = picture.resolve_all();
  if (places.size() > 1 && options.output.empty() && !options.json && !options.line)
    throw InputError("several places need --line, --json, or -o with {name} in it");
  return for_each_place(places, picture.inputs(), options.output,
                        [&](const GivenPlace& place, const auto& output) {
                          return convert_place(options, place, output);
                        });
}

}  // namespace

Command convert_command() {
  const auto options = std::make_shared<ConvertOptions>();
  options->picture.allows_shader = true;  // This command keeps a shader, and never runs it.
  options->picture.refuses_idle_colours = false;
  Command command{.name = "convert",
                  .summary = "Print a location, or save it for this or another program",
                  .examples =
                      "mandelscope convert picture.png\n"
                      "mandelscope convert place.kfr -o place.f3.toml\n"
                      "echo '-0.75 + 0.1i, zoom 50' | mandelscope convert - --json\n"
                      "mandelscope convert --location flake --palette ember -o flake.toml",
                  .run = [options] { return convert(*options); }};
  command.options.push_back(
      {"-o,--output", "OUT",
       fmt::format("A {} file, or a {} for the palette alone. {{name}} stands for each place's "
                   "name. Without it, or with -, our format is printed",
                   endings_text(Purpose::location), endings_text(Purpose::palette)),
       [options](const std::string& text) { options->output = text == "-" ? "" : text; }});
  command.options.push_back(
      switch_option("--json", "Print a line of JSON for each place", options->json));
  command.options.push_back(
      switch_option("--line", "Print each view as a line of options", options->line));
  options->picture.add_to(command.options);
  return command;
}

}  // namespace mscope
