#include "app/ui/status_file.h"

#include <nlohmann/json.hpp>

#include "app/ui/widgets.h"
#include "base/files.h"

namespace mscope {

namespace {

using Json = nlohmann::json;
using namespace std::chrono_literals;

template <class Enum>
const char* pick(Enum value, std::initializer_list<const char*> names) {
  return names.begin()[static_cast<size_t>(value)];
}

Json describe(Rect rect) { return {rect.x, rect.y, rect.width, rect.height}; }

Json describe(const View& view) {
  return {
      {"re", view.re.text()},
      {"im", view.im.text()},
      {"radius", view.radius.text()},
      {"rotation", view.rotation},
      {"iterations", view.iterations ? Json(*view.iterations) : Json()},
      {"julia", view.julia ? Json::array({view.julia->re.text(), view.julia->im.text()}) : Json()}};
}

Json describe(const Colouring& colouring) {
  return {{"palette", colouring.palette.name},
          {"stops", colouring.palette.stops.size()},
          {"mapping", pick(colouring.mapping, {"smooth", "log", "histogram"})},
          {"density", colouring.density},
          {"offset", colouring.offset},
          {"edges", colouring.edges},
          {"lighting", colouring.lighting},
          {"locked", colouring.locked_fit.has_value()}};
}

Json describe(const Pane& pane) {
  const LiveStatus& status = pane.status();
  Json fallbacks = Json::array();
  for (const auto& [device, route, reason] : pane.fallbacks()) {
    fallbacks.push_back({{"device", device}, {"route", route}, {"reason", reason}});
  }
  const DeviceSetting wish = to_setting(pane.selection());
  const Choice choice = status.choice.value_or(Choice{{.id = "cpu"}});
  Json helpers = Json::array();
  for (const DeviceFacts& helper : choice.helpers) helpers.push_back(helper.id);
  return {{"device", choice.device.id},
          {"device_name", choice.device.name},
          {"helpers", helpers},
          {"route", name_of(choice.route)},
          {"precision", name_of(status.precision)},
          {"method", status.method},
          {"wish", {{"device", wish.device}, {"route", wish.route}, {"precision", wish.precision}}},
          {"phase", pick(status.phase, {"starting", "reference", "computing", "smoothing", "done",
                                        "stopped", "failed"})},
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

Json describe(const LoopFacts& facts) {
  const Fluidity& fluidity = facts.fluidity;
  return {{"done", facts.done},
          {"idle", facts.idle},
          {"frames", facts.frames},
          {"keys", facts.keys},
          {"clicks", facts.clicks},
          {"pointer", {facts.pointer.x, facts.pointer.y}},
          {"typing", facts.typing},
          {"first_picture_ms", facts.first_picture_ms},
          {"moving_frames", fluidity.display_ms.size()},
          {"display_p99_ms", fluidity.display_ms.percentile(0.99)},
          {"display_median_ms", fluidity.display_ms.percentile(0.5)},
          {"display_max_ms", fluidity.display_ms.percentile(1)},
          {"draw_p99_ms", fluidity.draw_ms.percentile(0.99)},
          {"picture_age_ms", fluidity.age_ms.percentile(0.99)},
          {"picture_age_max_ms", fluidity.age_ms.percentile(1)}};
}

Json describe_tools(const Explorer& explorer) {
  Json tools{{"autopilot", explorer.autopilot.has_value()},
             {"cycling", explorer.cycle.has_value()},
             {"searching", explorer.finder.task.running()},
             {"measuring", explorer.measurer.task.running()},
             {"device_ms", explorer.measurer.latest_ms},
             {"exports", explorer.exports.jobs.size()},
             {"dialog", explorer.file_request
                            ? "file"
                            : pick(explorer.dialog, {"", "help", "places", "gradient", "doctor",
                                                     "compare", "poster", "video", "quit"})},
             {"scenery", pick(explorer.scenery, {"detail", "sparse", "computing", "inside",
                                                 "out of iterations", "empty"})}};
  if (const auto& found = explorer.finder.found) {
    tools["minibrot"] = {
        {"re", found->re.text()}, {"im", found->im.text()}, {"period", found->period}};
  }
  if (const auto& preview = explorer.julia_preview) {
    tools["julia_preview"] = {{"view", describe(preview->request().view)},
                              {"rect", describe(preview->rect)},
                              {"done", preview->done()}};
  }
  if (const auto& difference = explorer.stage.difference()) {
    tools["difference"] = {{"by_one", difference->by_one}, {"by_more", difference->by_more}};
  }
  if (const auto& report = explorer.measurer.report) tools["verdict"] = verdict(*report);
  return tools;
}

}  // namespace

void StatusFile::update(const Explorer& explorer, const LoopFacts& facts) {
  if (!facts.idle && facts.done == written_done_ && Clock::now() < next_write_) return;
  next_write_ = Clock::now() + 50ms;
  written_done_ = facts.done;

  const Stage& stage = explorer.stage;
  Json status = describe(stage.first());
  status.update(describe(facts));
  status.update(describe_tools(explorer));
  status.update({{"view", describe(explorer.view())},
                 {"colouring", describe(explorer.shown().colouring)},
                 {"moving", explorer.moving()},
                 {"settled", explorer.journey.settled()},
                 {"probing", stage.probing()},
                 {"renderers", stage.panes().size() + facts.retiring},
                 {"notices", Json::array()},
                 {"widgets", Json::object()}});
  for (const auto& pane : stage.panes()) status["panes"].push_back(describe(*pane));
  for (const Notice& notice : explorer.notices.all()) status["notices"].push_back(notice.text);
  for (const auto& [name, rect] : ui::marks()) status["widgets"][name] = describe(rect);

  scribe_.submit([path = path_, status = std::move(status)] {
    write_file_atomically(path, status.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n");
  });
  scribe_.check();
}

}  // namespace mscope
