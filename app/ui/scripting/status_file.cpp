#include "app/ui/scripting/status_file.h"

#include "app/ui/devices/comparison_words.h"
#include "app/ui/widgets/fonts.h"
#include "app/ui/widgets/widgets.h"
#include "base/files.h"
#include "io/json.h"
#include "io/options/options.h"

namespace mscope {

namespace {

using Json = nlohmann::json;
using namespace std::chrono_literals;

template <class Enum>
const char* pick(Enum value, std::initializer_list<const char*> names) {
  return names.begin()[static_cast<size_t>(value)];
}

Json describe(Rect rect) { return {rect.x, rect.y, rect.width, rect.height}; }

Json describe(const Colouring& colouring) {
  Json json{{"palette", colouring.palette.name},
            {"stops", colouring.palette.stops.size()},
            {"shader", colouring.shader ? Json(colouring.shader->name) : Json()},
            {"locked", colouring.locked_fit.has_value()}};
  for (const OptionOf<Colouring>& option : colour_options()) {
    if (option.value_name == nullptr) continue;
    const std::string text = option.get(colouring);
    json[option.key] = option.type <= OptionType::whole_number ? Json::parse(text) : Json(text);
  }
  return json;
}

Json describe(const Pane& pane) {
  const LiveStatus& status = pane.status();
  Json fallbacks = Json::array();
  for (const auto& [device, route, reason] : pane.fallbacks()) {
    fallbacks.push_back({{"device", device}, {"route", route}, {"reason", reason}});
  }
  const Choice choice = status.choice.value_or(Choice{{.id = "cpu"}});
  Json helpers = Json::array();
  for (const DeviceFacts& helper : choice.helpers) helpers.push_back(helper.id);
  return {{"device", choice.device.id},
          {"device_name", choice.device.name},
          {"helpers", helpers},
          {"route", name_of(choice.route)},
          {"precision", name_of(status.precision)},
          {"method", status.method},
          {"phase", pick(status.phase, {"starting", "reference", "computing", "smoothing", "done",
                                        "stopped", "failed"})},
          {"compiling", status.compiling},
          {"progress", status.progress},
          {"limit", status.limit},
          {"block", pane.picture().block},
          {"frame_ms", status.time.frame_ms},
          {"kernel_ms", status.time.kernel_ms},
          {"handover_ms", status.time.handover_ms},
          {"reference_ms", status.time.reference_ms},
          {"recolour_ms", status.recolour_ms},
          {"pictures", status.frames},
          {"reused", status.reused},
          {"fallbacks", fallbacks},
          {"size", {pane.rect.width, pane.rect.height}},
          {"rect", describe(pane.rect)}};
}

Json describe(const LoopStatus& loop) {
  const MotionTiming& timing = loop.timing;
  return {{"done", loop.done},
          {"idle", loop.idle},
          {"frames", loop.frames},
          {"keys", loop.keys},
          {"clicks", loop.clicks},
          {"pointer", {loop.pointer.x, loop.pointer.y}},
          {"typing", loop.typing},
          {"first_picture_ms", loop.first_picture_ms},
          {"moving_frames", timing.display_ms.size()},
          {"display_p99_ms", timing.display_ms.percentile(0.99)},
          {"display_median_ms", timing.display_ms.percentile(0.5)},
          {"display_max_ms", timing.display_ms.percentile(1)},
          {"draw_p99_ms", timing.draw_ms.percentile(0.99)},
          {"picture_age_ms", timing.age_ms.percentile(0.99)},
          {"picture_age_max_ms", timing.age_ms.percentile(1)}};
}

Json describe(const DeviceTimer& timer) {
  const BenchScene& scene = timer.report_plan.scenes.front();
  const std::vector<DeviceTime> times = timer.times(scene);
  const Size size = timer.report_plan.size;
  Json json{{"view", view_title(scene.view)},
            {"size", {size.width, size.height}},
            {"outdated", timer.report_is_outdated()},
            {"why", explain(times, size, timer.report_plan.sweep)},
            {"plot", pick(timer.report_plan.sweep, {"none", "size", "depth"})},
            {"crossover", crossover_text(times, size, timer.report_plan.sweep)},
            {"devices", Json::array()}};
  for (const DeviceTime& time : times) {
    Json device{{"id", time.id},
                {"frame_ms", time.milliseconds},
                {"spread", time.spread},
                {"estimated", time.estimated},
                {"curve", Json::array()}};
    for (const FramePart& part : frame_parts) device["parts"][part.key] = time.parts.*part.ms;
    for (const CurvePoint& point : time.curve)
      device["curve"].push_back({point.at, point.frame_ms});
    json["devices"].push_back(device);
  }
  return json;
}

Json describe(const Controls& controls) {
  Json tools{
      {"cycling", controls.colour().cycling()},
      {"searching", controls.find().minibrots().job.running()},
      {"measuring", controls.timer().job.running()},
      {"device_ms", controls.timer().latest_ms},
      {"exports", controls.exports().count()},
      {"work", names_of(controls.work().running(), &WorkList::Work::title)},
      {"last_command", controls.commands().last_run()},
      {"dialog", controls.open_dialog()},
      {"scenery", pick(controls.find().picture_content(),
                       {"detail", "sparse", "computing", "inside", "out of iterations", "empty"})}};
  if (const CommandPalette& palette = controls.command_palette(); palette.is_open()) {
    tools["command_palette"] = {{"query", palette.query()}, {"matches", palette.matches()}};
    for (const ui::CommandGroup& group : controls.commands().groups) {
      for (const ui::Command& command : group.commands)
        tools["commands"].push_back(command.full_name());
    }
  }
  if (const TimelinePanel& timeline = controls.timeline(); timeline.is_open()) {
    tools["timeline"] = {{"stops", timeline.draft().film.stops.size()},
                         {"time", timeline.playhead()},
                         {"playing", timeline.playing()}};
  }
  if (const auto& found = controls.find().minibrots().found) {
    tools["minibrot"] = {
        {"re", found->re.text()}, {"im", found->im.text()}, {"period", found->period}};
  }
  if (const Pane* preview = controls.find().julia_preview()) {
    tools["julia_preview"] = {{"view", view_json<Json>(preview->request().view)},
                              {"rect", describe(preview->rect)},
                              {"done", preview->done()}};
  }
  if (const auto& report = controls.timer().report) tools["verdict"] = verdict(*report);
  if (controls.timer().report) tools["comparison"] = describe(controls.timer());
  tools["plain_verdict"] = controls.devices_panel().verdict();
  if (const auto& reading = controls.inspector().reading()) {
    tools["inspected"] = {{"re", reading->re.text()},
                          {"im", reading->im.text()},
                          {"count", reading->orbit.count},
                          {"period", reading->orbit.period}};
  }
  return tools;
}

}  // namespace

void StatusFile::update(const LoopStatus& loop, const Navigation& navigation,
                        const DeviceSelector& devices, const PaneGrid& panes,
                        const Controls& controls, const Notices& notices) {
  if (!loop.idle && loop.done == written_done_ && Clock::now() < next_write_) return;
  next_write_ = Clock::now() + 50ms;
  written_done_ = loop.done;

  Json status = describe(panes.first());
  status.update(describe(loop));
  status.update(describe(controls));
  status.update({{"view", view_json<Json>(navigation.view())},
                 {"colouring", describe(navigation.shown().colouring)},
                 {"moving", navigation.moving()},
                 {"settled", navigation.committed()},
                 {"autopilot", navigation.autopilot_on()},
                 {"probing", devices.probing()},
                 {"renderers", panes.all().size()},
                 {"explanation", controls.devices_panel().explanation(panes.first())},
                 {"focus", ui::focused_mark()},
                 {"missing_glyphs", loop.frames > 0 ? missing_glyphs() : 0},
                 {"notices", Json::array()},
                 {"widgets", Json::object()}});
  for (const auto& pane : panes.all()) status["panes"].push_back(describe(*pane));
  if (const auto& difference = panes.difference()) {
    status["difference"] = {{"by_one", difference->by_one}, {"by_more", difference->by_more}};
  }
  for (const Notice& notice : notices.all()) status["notices"].push_back(notice.text);
  for (const auto& [name, rect] : ui::marks()) status["widgets"][name] = describe(rect);

  writer_.submit([path = path_, status = std::move(status)] {
    write_file_atomically(path, json_text(status));
  });
  writer_.check();
}

}  // namespace mscope
