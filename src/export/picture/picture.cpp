#include "export/picture/picture.h"

#include <cmath>
#include <future>

#include "base/error.h"
#include "base/files.h"
#include "base/system.h"
#include "export/picture/saved_bands.h"
#include "io/formats.h"

namespace mscope {

namespace {

/// The rate at which one core filters and deflates a PNG, for estimates.
constexpr double compressed_pixels_per_second = 100e6;

Goal request_for(const PictureJob& job) {
  return {job.location.view, job.location.colouring, job.format.size, job.format.supersample,
          job.precision};
}

}  // namespace

void validate(const PictureJob& job) {
  validate(job.format, format_for(Purpose::picture, job.output));
  check_destination(job.output);
  validate(job.location.view);
}

StillReport save_picture(StillRenderer& renderer, const PictureJob& job, const Progress& progress,
                         const std::stop_token& stop) {
  validate(job);
  const Format& kind = format_for(Purpose::picture, job.output);
  Goal request = request_for(job);
  request.want_pixels = kind.stores != Stores::counts;
  request.want_escape_data = kind.stores != Stores::colours;
  request.want_light = request.want_pixels && (request.want_escape_data || job.format.depth == 16);
  if (!request.want_pixels) request.supersample = 1;
  if (kind.stores == Stores::light_and_channels)
    request.extra_traces = {.angle = true, .distance = true};

  const auto writer =
      kind.write_picture(job.output, job.format, location_to_text(job.location, job.format));
  SavedBands saved(job.output, request);
  Clock::time_point band_start;
  // A band is written while the next is drawn.
  std::future<void> writing;
  const auto finish_writing = [&] {
    if (writing.valid()) writing.get();
  };
  const auto write_and_save = [&](const Band& band) {
    const bool is_last = band.first_row + band.rows == request.size.height;
    if (!is_last && milliseconds_since(band_start) >= job.save_band_after_ms) saved.save(band);
    finish_writing();
    if (is_last) return writer->add_rows(band);
    writing = std::async(std::launch::async, [&writer, band] { writer->add_rows(band); });
  };
  const auto replay = [&](int first_row) {
    throw_if_stopped(stop);
    band_start = Clock::now();
    return saved.replay(first_row, [&](const Band& band) {
      finish_writing();
      writer->add_rows(band);
    });
  };
  const auto begin = [&](const StillPlan& plan) { writer->set_limit(plan.limit); };
  StillReport report = renderer.render(request, {begin, write_and_save, replay}, progress, stop);
  throw_if_stopped(stop);
  writer->commit();
  saved.remove();
  return report;
}

double estimate_render_seconds(StillRenderer& renderer, const PictureJob& job,
                               const std::stop_token& stop) {
  const auto area = static_cast<double>(job.format.size.area());
  Goal request = request_for(job);
  request.supersample = 1;
  // The reference orbit and the limit search are not timed, since they do not grow with the
  // picture. A GPU needs a large trial to reach its speed, and a slow device cannot afford one.
  double trial_ms = 0;
  double setup_ms = 0;
  for (int pixels = 1 << 14; trial_ms < 100 && pixels <= 1 << 24; pixels *= 4) {
    const double scale = std::min(1.0, std::sqrt(pixels / area));
    request.size = {static_cast<int>(std::ceil(job.format.size.width * scale)),
                    static_cast<int>(std::ceil(job.format.size.height * scale))};
    const Clock::time_point start = Clock::now();
    renderer.render(
        request,
        {[&](const StillPlan&) { setup_ms = milliseconds_since(start); }, [](const Band&) {}}, {},
        stop);
    trial_ms = milliseconds_since(start) - setup_ms;
    if (scale == 1) break;
  }
  const double samples = area * job.format.supersample * job.format.supersample;
  return (setup_ms + trial_ms * samples / static_cast<double>(request.size.area())) / 1000;
}

double estimate_seconds(StillRenderer& renderer, const PictureJob& job,
                        const std::stop_token& stop) {
  return estimate_render_seconds(renderer, job, stop) +
         static_cast<double>(job.format.size.area()) /
             (compressed_pixels_per_second * processor_threads());
}

}  // namespace mscope
