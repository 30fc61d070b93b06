#include <fmt/format.h>

#include <memory>

#include "app/command.h"
#include "app/console.h"
#include "app/device_options.h"
#include "app/picture_options.h"
#include "app/ui/devices/device_selector.h"
#include "app/ui/window/main_window.h"
#include "base/error.h"
#include "base/files.h"
#include "io/values.h"
#include "supervisor/worker.h"

namespace mscope {

namespace {

constexpr int max_window_side = 16384;

struct WindowArguments {
  PictureOptions picture;
  DeviceOptions device;
  bool names_a_device = false;
  std::vector<DeviceSelection> panes;
  std::optional<double> scale;
  std::optional<Theme> theme;
  WindowPlan plan;
};

void add_window_options(WindowArguments& arguments, std::vector<Option>& options) {
  WindowPlan& plan = arguments.plan;
  options.push_back({"--side-by-side", "LIST",
                     "A pane for each device of a list such as cpu,cl:0.0+f32+copy, or for all",
                     [&](const std::string& text) {
                       plan.compare_all = lower_case(text) == "all";
                       if (!plan.compare_all) arguments.panes = parse_panes(text);
                     }});
  options.push_back(switch_option(
      "--difference", "Add a pane that shows where the first two disagree", plan.show_difference));
  options.push_back(switch_option("--compare", "Open Compare, and time every device at this view",
                                  plan.compare_speeds));
  options.push_back(
      {"--scale", "S", "The controls' scale, such as 2; by default the monitor's",
       [&](const std::string& text) { arguments.scale = parse_number(text, "--scale", 0.5, 4); }});
  options.push_back(
      {"--theme", "T", "The controls' colours: dark or light", [&](const std::string& text) {
         arguments.theme = static_cast<Theme>(index_among(theme_names, text, "--theme"));
       }});
  options.push_back(switch_option("--hide-panel", "Show the picture alone, until Tab is pressed",
                                  plan.hide_panel));
  options.push_back(text_option("--status-file", "F",
                                "Keep the window's state in this file, as JSON", plan.status_file));
  options.push_back(text_option(
      "--picture-log", "F", "Write a few pixels of every picture shown to this file, for checking",
      plan.picture_log));
  options.push_back(text_option("--screenshot", "F.png",
                                "Save the window, with its controls, once the picture is finished",
                                plan.screenshot));
  options.push_back(switch_option("--exit-when-done",
                                  "Quit once the picture is finished, and save no settings",
                                  plan.exit_when_done));
}

void choose_location(const PictureOptions& picture, WindowPlan& plan) {
  Settings& stored = plan.stored;
  if (stored.retreat) {
    if (!picture.names_a_place()) plan.avoided = stored.location;
    stored = {.location = *stored.retreat, .preferences = stored.preferences};
  }
  plan.initial = stored;
  // A named place starts from the defaults, so that the window shows what `render` would make.
  const LoadedLocation loaded =
      picture.resolve({picture.names_a_place() ? Location{} : stored.location});
  plan.offered_shader = loaded.offered_shader;
  plan.initial.location = loaded.location;
  plan.limit_is_users = picture.gives_a_limit();
  plan.notes = loaded.notes;
  print_notes(plan.notes);
  if (picture.file_to_list() != "-" && !plan.screenshot && !plan.hide_panel)
    plan.file = picture.file_to_list();
}

int run(WindowArguments& arguments) {
  WindowPlan& plan = arguments.plan;
  const std::optional<Size> size = arguments.picture.size;
  if (size && std::max(size->width, size->height) > max_window_side) {
    throw InputError(fmt::format("--size {}x{} is too large for a window: the limit is {} a side",
                                 size->width, size->height, max_window_side));
  }
  if (plan.show_difference && !plan.compare_all && arguments.panes.empty()) {
    throw InputError("--difference needs --side-by-side");
  }
  if (plan.screenshot && extension_of(*plan.screenshot) != ".png") {
    throw InputError(
        fmt::format("--screenshot {} must end in .png", in_quotes(plan.screenshot->string())));
  }
  for (const auto& output : {plan.screenshot, plan.status_file, plan.picture_log}) {
    if (!output) continue;
    check_destination(*output);
    for (const std::string& input : arguments.picture.inputs()) refuse_to_replace(input, *output);
  }
  LoadedSettings loaded = load_settings(settings_path());
  plan.stored = std::move(loaded.settings);
  if (loaded.problem) plan.warnings.push_back(*loaded.problem);
  print_notes(plan.warnings);  // Now, in case no window opens to say it.
  // By the time of a driver's fault the user may have changed the colours that the options relied
  // on.
  arguments.picture.refuses_idle_colours = earlier_faults().empty();
  choose_location(arguments.picture, plan);

  Settings& initial = plan.initial;
  if (arguments.names_a_device)
    initial.device = to_setting({arguments.device.requested, arguments.device.precision});
  if (arguments.names_a_device || plan.exit_when_done || !arguments.panes.empty())
    initial.panes.clear();
  for (const DeviceSelection& pane : arguments.panes) initial.panes.push_back(to_setting(pane));
  Preferences& preferences = initial.preferences;
  if (size) preferences.fullscreen = false;
  if (plan.hide_panel) preferences.panel_visible = false;
  if (plan.screenshot || plan.exit_when_done) preferences.hints.clear();
  preferences.theme = arguments.theme.value_or(preferences.theme);
  preferences.scale = arguments.scale.value_or(preferences.scale);
  preferences.supersample =
      arguments.picture.format({.supersample = preferences.supersample}).supersample;
  plan.size = size;
  if (const std::optional<std::string> state = recall(window_state_name)) {
    initial = settings_from_text(*state);
    plan.avoided.reset();
    plan.size.reset();
  }
  for (const auto& [use, reason] : earlier_faults()) {
    plan.warnings.push_back(fmt::format("The window was reopened without {}{}, because {}.",
                                        use.sharing ? "texture sharing on " : "", use.device_name,
                                        reason));
    print_notes({plan.warnings.back()});
  }
  plan.gl_api = arguments.device.gl_api;
  return run_window(plan);
}

}  // namespace

Command window_command() {
  const auto arguments = std::make_shared<WindowArguments>();
  Command command{.summary = "Explore the Mandelbrot set in a window. Press F1 there for the keys",
                  .examples =
                      "mandelscope\n"
                      "mandelscope --location seahorse-1e4 --palette ember\n"
                      "mandelscope --side-by-side all --screenshot devices.png --exit-when-done",
                  .run = [arguments] { return run(*arguments); },
                  .uses_drivers = [] { return true; }};
  arguments->picture.add_to(command.options);
  const size_t first = command.options.size();
  arguments->device.add_to(command.options);
  // Any of these sets the stored device aside, even when it says "auto".
  watch_options(command.options, first, [arguments](const std::string& name) {
    arguments->names_a_device |= name != "--gl-api";
  });
  add_window_options(*arguments, command.options);
  return command;
}

}  // namespace mscope
