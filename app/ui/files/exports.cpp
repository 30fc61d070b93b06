#include "app/ui/files/exports.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "io/json.h"
#include "supervisor/worker.h"

namespace mscope {

namespace {

constexpr const char* exports_state_name = "exports";

/// One line of JSON.
template <class Job>
std::string describe_export(const Job& job) {
  // A path is kept as bytes, since it need not be UTF-8.
  const std::string path = job.output.string();
  nlohmann::json json{{"precision", job.precision},
                      {"output", std::vector<uint8_t>(path.begin(), path.end())}};
  if constexpr (std::is_same_v<Job, VideoJob>) {
    json.update({{"location", location_to_text({}, job.format)}, {"film", film_to_text(job.film)}});
  } else {
    json["location"] = location_to_text(job.location, job.format);
  }
  return json_text(json);
}

}  // namespace

void Exports::remember_running() const {
  std::string lines;
  for (const Export& running : running_) lines += running.description;
  remember(exports_state_name, lines);
}

void Exports::resume_remembered() {
  const std::string lines = recall(exports_state_name).value_or("");
  for (const std::string_view line : split(lines, "\n")) {
    notices_.attempt([&] {
      const auto json = nlohmann::json::parse(line);
      const auto precision = json.at("precision").get<Precision>();
      const auto bytes = json.at("output").get<std::vector<uint8_t>>();
      const std::string output(bytes.begin(), bytes.end());
      auto loaded = location_from_text(json.at("location").get<std::string>(), "an export");
      if (json.contains("film")) {
        Film film = film_from_text(json["film"].get<std::string>(), "an export", {});
        film.accept_shaders();
        start(VideoJob{film, loaded.picture.value(), precision, output});
      } else {
        start(PictureJob{loaded.accept_shader(), loaded.picture.value(), precision, output});
      }
    });
  }
}

template <class Job>
void Exports::start(const Job& job, const char* after_cancel, Save save) {
  validate(job);
  const std::filesystem::path& output = job.output;
  if (std::ranges::find(running_, output, &Export::output) != running_.end()) {
    throw InputError(output.string() + " is already being made");
  }
  running_.emplace_back().output = output;
  running_.back().description = describe_export(job);
  remember_running();
  work_.watch(output.filename().string(), running_.back().job);
  running_.back().job.start([&notices = notices_, &work = work_, save = std::move(save),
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
    return [&work, name, note] { work.note_saved(name, note); };
  });
}

void Exports::start(const PictureJob& job) {
  start(job, " Making the same picture again resumes it.",
        [job](auto& renderer, auto&... watch) { save_picture(renderer, job, watch...); });
}

void Exports::start(VideoJob job) {
  limit_frame_rate(job);
  start(job, " Making the same video again resumes it.",
        [job](auto& renderer, auto&... watch) { save_video(renderer, job, watch...); });
}

void Exports::save_pane(const Pane& pane, const std::filesystem::path& output) {
  const Goal& request = pane.request();
  const PictureJob job{{request.view, request.colouring},
                       {request.size, request.supersample},
                       pane.selection().precision,
                       output};
  if (!pane.done() || format_for(Purpose::picture, output).stores != Stores::colours) {
    start(job);
    return;
  }
  const Texture& texture = *pane.picture().texture;
  start(job, "", [job, size = texture.size(), pixels = texture.download()](auto&...) {
    save_pixels(job.output, size, pixels,
                location_to_text(job.location, {{size, job.format.supersample}}));
  });
}

void Exports::update() {
  if (!devices_.probing() && !std::exchange(resumed_, true)) resume_remembered();
  for (Export& running : running_) {
    notices_.attempt([&] { running.job.poll(); });
    if (!running.job.running()) work_.forget(running.job);
  }
  const auto has_ended = [](const Export& running) { return !running.job.running(); };
  if (running_.remove_if(has_ended) > 0) remember_running();
}

void Exports::draw_unfinished() const {
  for (const Export& running : running_) {
    ui::paragraph(running.output.filename().string() + " is not finished.");
  }
}

}  // namespace mscope
