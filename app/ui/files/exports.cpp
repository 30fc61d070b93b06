#include "app/ui/files/exports.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/error.h"
#include "io/png_file.h"
#include "io/text.h"
#include "supervisor/worker.h"

namespace mscope {

namespace {

constexpr const char* exports_state_name = "exports";

template <class Job>
std::string describe_export(const Job& job) {
  // A path is kept as bytes, since it need not be UTF-8.
  const std::string path = job.output.string();
  nlohmann::json json{{"size", {job.size.width, job.size.height}},
                      {"supersample", job.supersample},
                      {"depth", job.depth},
                      {"precision", job.precision},
                      {"output", std::vector<uint8_t>(path.begin(), path.end())}};
  if constexpr (std::is_same_v<Job, VideoJob>) {
    json["film"] = film_to_text(job.film);
  } else {
    json.update({{"location", location_to_text(job.location)}, {"dpi", job.dpi}});
  }
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

template <class Job>
Job described_export(const nlohmann::json& json) {
  const auto path = json.at("output").get<std::vector<uint8_t>>();
  Job job{.size = {json.at("size").at(0).get<int>(), json.at("size").at(1).get<int>()},
          .supersample = json.at("supersample").get<int>(),
          .precision = json.at("precision").get<Precision>(),
          .output = std::string(path.begin(), path.end()),
          .depth = json.at("depth").get<int>()};
  if constexpr (std::is_same_v<Job, VideoJob>) {
    job.film = film_from_text(json.at("film").get<std::string>(), "an export", {});
    job.film.colouring.shader = job.film.offered_shader;
  } else {
    job.location =
        location_from_text(json.at("location").get<std::string>(), "an export").accept_shader();
    json.at("dpi").get_to(job.dpi);
  }
  return job;
}

}  // namespace

void Exports::remember_running() const {
  std::string lines;
  for (const Export& running : running_) lines += running.description + '\n';
  remember(exports_state_name, lines);
}

void Exports::resume_remembered() {
  const std::string lines = recall(exports_state_name).value_or("");
  for (const std::string_view line : split(lines, "\n")) {
    notices_.attempt([&] {
      const auto json = nlohmann::json::parse(line);
      if (json.contains("film")) {
        start(described_export<VideoJob>(json));
      } else {
        start(described_export<PictureJob>(json));
      }
    });
  }
}

void Exports::start(const std::filesystem::path& output, std::string description, Save save,
                    const char* after_cancel) {
  if (std::ranges::find(running_, output, &Export::output) != running_.end()) {
    throw InputError(output.string() + " is already being made");
  }
  running_.emplace_back(output, std::move(description));
  remember_running();
  running_.back().job.start([&notices = notices_, save = std::move(save),
                             devices = devices_.export_choices(), name = output.string(),
                             after_cancel](const Progress& progress,
                                           const std::stop_token& stop) -> BackgroundJob::Finish {
    std::string note;
    StillRenderer renderer(devices, [&](const Fallback& fallback) {
      note += fmt::format(" {} was given up: {}", fallback.device, fallback.reason);
    });
    try {
      save(renderer, progress, stop);
    } catch (const Cancelled&) {
      return [&notices, name, after_cancel] {
        notices.tell(fmt::format("Cancelled {}.{}", name, after_cancel));
      };
    }
    return [&notices, name, note] { notices.tell(fmt::format("Saved {}.{}", name, note)); };
  });
}

void Exports::start(const PictureJob& job) {
  validate(job);
  start(
      job.output, describe_export(job),
      [job](auto& renderer, auto&... watch) { save_picture(renderer, job, watch...); },
      " Making the same picture again resumes it.");
}

void Exports::start(const VideoJob& job) {
  validate(job);
  start(
      job.output, describe_export(job),
      [job](auto& renderer, auto&... watch) { save_video(renderer, job, watch...); },
      " Making the same video again resumes it.");
}

void Exports::save_pane(const Pane& pane, const std::filesystem::path& output) {
  const Goal& request = pane.request();
  const PictureJob job{{request.view, request.colouring},
                       request.size,
                       request.supersample,
                       pane.selection().precision,
                       output};
  if (!pane.done() || extension_of(output) != ".png") {
    start(job);
    return;
  }
  validate(job);
  const Texture& texture = *pane.picture().texture;
  start(
      output, describe_export(job),
      [job, size = texture.size(), pixels = texture.download()](auto&...) {
        write_png(job.output, size, pixels,
                  location_to_text(job.location, {{size, job.supersample}}));
      },
      "");
}

void Exports::update() {
  if (!devices_.probing() && !std::exchange(resumed_, true)) resume_remembered();
  for (Export& running : running_) notices_.attempt([&] { running.job.poll(); });
  const auto has_ended = [](const Export& running) { return !running.job.running(); };
  if (running_.remove_if(has_ended) > 0) remember_running();
}

void Exports::cancel_all() {
  for (Export& running : running_) running.job.cancel();
}

void Exports::draw_cards(ui::CardColumn& cards) {
  int number = 0;
  for (auto& [output, description, job] : running_) {
    cards.add_progress(fmt::format("export {}", number++), output.filename().string(), job,
                       "Cancel export");
  }
}

void Exports::draw_unfinished() const {
  for (const Export& running : running_) {
    ui::paragraph(running.output.filename().string() + " is not finished.");
  }
}

}  // namespace mscope
