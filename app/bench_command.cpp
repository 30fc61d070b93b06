#include <fmt/format.h>

#include "app/console.h"
#include "app/device_options.h"
#include "app/input_files.h"
#include "app/picture_options.h"
#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "bench/benchmark.h"
#include "fractal/analysis/whole_set.h"
#include "io/places/formula_library.h"
#include "io/store/own_looks.h"

namespace mscope {

namespace {

struct BenchOptions {
  BenchPlan plan;
  DeviceOptions device;
  std::string (*format)(const BenchReport&) = to_text;
  std::optional<std::string> old_json;
  bool quiet = false;
  std::optional<Formula> formula;
  std::optional<Stretch> stretch;
};

int bench(const BenchOptions& options) {
  BenchPlan plan = options.plan;
  plan.requested = options.device.requested;
  plan.precision = options.device.precision;
  if (plan.scenes.empty() && options.formula) {
    plan.scenes = {{"whole set", whole_set(*options.formula)}};
  }
  if (plan.scenes.empty()) plan.scenes = default_scenes();
  for (BenchScene& scene : plan.scenes) {
    const View before = scene.view;
    scene.view.formula = options.formula.value_or(before.formula);
    scene.view.stretch = options.stretch.value_or(before.stretch);
    if (scene.view != before) scene = {scene.name + " (changed)", scene.view};
  }

  const std::unique_ptr<GlContext> context = GlContext::open_hidden(options.device.gl_api);
  const Machine machine =
      Machine::probe(context ? std::optional(options.device.gl_api) : std::nullopt);
  BenchReport report;
  bool stopped = false;
  {
    ConsoleJob console(options.quiet);
    report = run_benchmark(plan, machine, context.get(), console.progress(), console.stop());
    stopped = console.stop().stop_requested();
  }
  fmt::print("{}", options.format(report));
  if (options.old_json) {
    fmt::print(options.format == to_text ? stdout : stderr, "\n{}",
               compare_with(report, *options.old_json));
  }
  if (stopped) throw Cancelled();
  const auto counted = [](const BenchRow& row) { return row.checked; };
  const bool sound = plan.requested.names_a_device() ? std::ranges::all_of(report.results, counted)
                                                     : std::ranges::any_of(report.results, counted);
  if (!sound) throw std::runtime_error("a row failed or drew a wrong picture; its remarks say why");
  return 0;
}

void add_plan_options(BenchPlan& plan, std::vector<Option>& options) {
  options.push_back({"--scene", "NAME",
                     "home, seahorse-1e4, 1e14, 1e50, 5e113, 5e227, 4e533, 1e1086, all of those, "
                     "another place of the gallery, or a location file; may be repeated (default: "
                     "home and 5e113)",
                     [&plan](const std::string& name) {
                       if (name == "all") {
                         plan.scenes = standard_scenes();
                       } else {
                         plan.scenes.push_back(find_scene(name));
                       }
                     },
                     true, [] { return names_of(standard_scenes(), &BenchScene::name); }});
  options.push_back({"--size", "WxH", "The picture's size (default: 960x540)",
                     [&plan](const std::string& text) { plan.size = parse_size(text); }});
  options.push_back({"--look", "NAME",
                     "Time frames in this look, with all that it needs of each orbit",
                     [&plan](const std::string& name) {
                       plan.colouring = colouring_of_look(name, "--look");
                       plan.colouring.shader.reset();
                     }});
  options.push_back(switch_option("--distance", "Compute analytic distance, whatever the look",
                                  plan.extra_traces.distance));
  options.push_back(switch_option(
      "--no-shortcuts", "Iterate every pixel in full, and report the share of the fma peak",
      plan.shortcuts, false));
  options.push_back(switch_option("--baseline", "Add the textbook kernel's rows, on OpenCL devices",
                                  plan.baseline));
  options.push_back(
      switch_option("--no-transfers", "Leave out the transfer rates", plan.transfers, false));
  options.push_back(switch_option("--long",
                                  "Give each row 2 s instead of 0.5 s, for steadier figures",
                                  plan.row_budget_ms, 2000));
}

void add_output_options(BenchOptions& state, std::vector<Option>& options) {
  options.push_back(switch_option("--json", "Print the report as JSON", state.format, to_json));
  options.push_back(switch_option("--csv", "Print the frame times as CSV", state.format, to_csv));
  options.push_back(
      switch_option("--markdown", "Print the report as Markdown", state.format, to_markdown));
  options.push_back({"--compare", "OLD.json",
                     "Show how each row changed since an earlier --json report",
                     [&state](const std::string& path) {
                       state.old_json = plain_text(read_file(path, max_text_bytes), path);
                       compare_with({}, *state.old_json);  // Rejects a bad file before the run.
                     }});
  options.push_back(switch_option("-q,--quiet", "Show no progress", state.quiet));
}

}  // namespace

Command bench_command() {
  const auto options = std::make_shared<BenchOptions>();
  Command command{.name = "bench",
                  .summary = "Time each device, route and precision, and its transfers",
                  .examples =
                      "mandelscope bench\n"
                      "mandelscope bench --scene home --size 3840x2160 --baseline\n"
                      "mandelscope bench --scene all --device cpu --json > before.json\n"
                      "mandelscope bench --scene all --device cpu --compare before.json",
                  .run = [options] { return bench(*options); },
                  .uses_drivers = [] { return true; }};
  add_plan_options(options->plan, command.options);
  command.options.push_back(
      {"--formula", "F", "Replaces each scene's formula. With no scene, its whole set is timed",
       [options](const std::string& text) {
         std::vector<std::string> files;
         const std::optional<Formula> entry = formula_in_file(text, files);
         options->formula = entry ? *entry : formula_from_text(text, "--formula");
       }});
  command.options.push_back(
      {"--stretch", "FACTOR,DEG", "Replaces each scene's stretch",
       [options](const std::string& text) { options->stretch = parse_stretch(text); }});
  options->device.add_to(command.options);
  add_output_options(*options, command.options);
  return command;
}

}  // namespace mscope
