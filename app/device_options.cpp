#include "app/device_options.h"

#include <fmt/format.h>

#include "app/console.h"
#include "base/error.h"
#include "base/system.h"
#include "io/values.h"
#include "render/handover.h"
#include "render/still_renderer.h"

namespace mscope {

namespace {

/// `values` are in the order of `words`.
template <class Value>
Option value_choice(const char* name, const char* value_name, const char* help,
                    const std::vector<std::string>& words, const std::vector<Value>& values,
                    Value& target) {
  return choice_option(name, value_name, help, words,
                       [values, &target](size_t index) { target = values[index]; });
}

std::vector<Choice> choices_for(const DeviceOptions& options, ConsoleJob& console,
                                const std::stop_token& stop) {
  Ranking ranking = choose_without_display(options.requested, stop);
  std::ranges::for_each(ranking.fallbacks, console.on_fallback());
  if (options.precision == Precision::f64) {
    const DeviceFacts first = ranking.choices.at(0).device;
    std::erase_if(ranking.choices, [](const Choice& choice) { return !choice.device.fp64; });
    if (ranking.choices.empty()) {
      throw std::runtime_error(fmt::format("--precision f64 cannot be had: {} ({}) has no doubles",
                                           first.id, first.name));
    }
  }
  return ranking.choices;
}

double driver_start_ms() {
  constexpr const char* variable = "MANDELSCOPE_DRIVER_START_MS";
  const char* const text = std::getenv(variable);
  return text != nullptr ? parse_number(text, variable, 0, 1e6) : usual_driver_start_ms;
}

}  // namespace

void DeviceOptions::add_to(std::vector<Option>& options) {
  std::vector<std::optional<Route>> routes(all_routes.begin(), all_routes.end());
  routes.emplace(routes.begin());
  const auto route_names =
      names_of(routes, [](std::optional<Route> route) { return route ? name_of(*route) : "auto"; });
  options.insert(
      options.end(),
      {{"--device", "D", "auto, cpu (the processor), cl:P.D, all, or a part of a name",
        [this](const std::string& text) {
          if (trimmed(text).empty()) throw InputError("--device needs a name");
          requested.device = text;
        },
        false, [] { return std::vector<std::string>{"auto", "cpu", "all"}; }},
       value_choice("--precision", "P", "The device's numbers, where f32 uses no doubles",
                    {"auto", "f32", "f64"}, {Precision::automatic, Precision::f32, Precision::f64},
                    precision),
       value_choice("--route", "R", "The way to the display", route_names, routes, requested.route),
       value_choice("--gl-api", "A", "How OpenGL is opened", {"auto", "glx", "egl"},
                    {GlApi::automatic, GlApi::glx, GlApi::egl}, gl_api),
       {"--threads", "N", "The most cores that Mandelscope's own threads use",
        [](const std::string& text) {
          limit_threads(static_cast<int>(parse_integer(text, "--threads", 1, 65536)));
        }},
       switch_option("--keep-display-free",
                     "Compute on another GPU than the display's, where there is one",
                     requested.keep_display_free)});
}

std::unique_ptr<StillRenderer> DeviceOptions::renderer_without_display(ConsoleJob& console) const {
  const DeviceChooser choose = [options = *this, &console](const std::stop_token& stop) {
    return choices_for(options, console, stop);
  };
  // The ranking refuses any other route, which it must do for a short job too.
  const bool may_wait =
      requested.device == "auto" && requested.route.value_or(Route::copy) == Route::copy;
  const double start_ms = may_wait ? driver_start_ms() : 0;
  if (start_ms == 0)
    return std::make_unique<StillRenderer>(choose(console.stop()), console.on_fallback());
  return std::make_unique<StillRenderer>(std::make_unique<Handover>(choose, start_ms),
                                         console.on_fallback());
}

}  // namespace mscope
