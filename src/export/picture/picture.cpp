#include "export/picture/picture.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "base/error.h"
#include "base/files.h"
#include "base/parallel.h"
#include "base/system.h"
#include "export/picture/saved_bands.h"
#include "io/exr_file.h"
#include "io/text.h"

namespace mscope {

namespace {

/// The rate at which one core filters and deflates a PNG, for estimates.
constexpr double compressed_pixels_per_second = 25e6;

Goal request_for(const PictureJob& job) {
  return {job.location.view, job.location.colouring, job.size, job.supersample, job.precision};
}

static_assert(std::endian::native == std::endian::little, "counts and pixels are written as is");

/// The start of a NumPy file, version 1.0, of 64-bit counts. The rows follow as they lie in memory.
std::string npy_header(Size size) {
  // The description is padded so that the whole header has 128 bytes, which aligns the data.
  constexpr char length = 118;
  const std::string description = fmt::format(
      "{{'descr': '<i8', 'fortran_order': False, 'shape': ({}, {}), }}", size.height, size.width);
  return std::string{'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, length, 0} +
         fmt::format("{:{}}\n", description, length - 1);
}

template <class Pixel, class Quantise>
void add_quantised(PictureWriter& writer, int width, std::span<const Light> light,
                   const Quantise& quantise) {
  std::vector<Pixel> pixels(light.size());
  parallel_for(light.size() / width, [&](size_t row) {
    for (int x = 0; x < width; ++x) {
      const size_t i = row * width + x;
      pixels[i] = quantise(kernel::mean_colour(light[i], 1), x, static_cast<int>(row));
    }
  });
  writer.add_rows<Pixel>(pixels);
}

}  // namespace

void add_light(PictureWriter& writer, const PictureHeader& header, int first_row,
               std::span<const Light> light) {
  if (header.depth == 8) {
    add_quantised<uint32_t>(writer, header.size.width, light,
                            [&](kernel::Colour colour, int x, int y) {
                              return kernel::to_bytes(colour, x, first_row + y);
                            });
    return;
  }
  add_quantised<uint64_t>(writer, header.size.width, light, [](kernel::Colour colour, int, int) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): no level is negative, and lround is slow
    const auto word = [](float level) { return static_cast<uint64_t>(level * 65535 + 0.5F); };
    return word(colour.r) | word(colour.g) << 16U | word(colour.b) << 32U;
  });
}

void validate(const PictureJob& job) {
  const std::string extension = extension_of(job.output);
  if (!has_picture_writer(job.output) && extension != ".exr" && extension != ".npy") {
    throw InputError(fmt::format("{}: a picture's name must end in .png, .jpg, .tif, .exr or .npy",
                                 job.output.string()));
  }
  check_destination(job.output);
  validate(job.location.view);
  validate_picture_size(job.size, "the size");
  validate(PictureHeader{.size = job.size, .depth = job.depth}, job.output);
  if (job.supersample < 1 || job.supersample > max_supersample) {
    throw InputError(fmt::format("supersampling must be from 1 to {}", max_supersample));
  }
}

StillReport save_picture(StillRenderer& renderer, const PictureJob& job, const Progress& progress,
                         const std::stop_token& stop) {
  validate(job);
  const std::string extension = extension_of(job.output);
  Goal request = request_for(job);
  request.want_pixels = extension != ".npy";
  request.want_escape_data = !has_picture_writer(job.output);
  request.want_light = request.want_pixels && (extension == ".exr" || job.depth == 16);
  if (!request.want_pixels) request.supersample = 1;
  if (extension == ".exr") request.extra_traces = ExrWriter::traces;
  const PictureHeader header{
      job.size, location_to_text(job.location, {{job.size, job.supersample}}), job.depth, job.dpi};

  const auto render_into = [&](auto& writer, const StillSink& sink) {
    SavedBands saved(job.output, request);
    Clock::time_point band_start;
    const auto replay = [&](int first_row) {
      throw_if_stopped(stop);
      band_start = Clock::now();
      return saved.replay(first_row, sink.band);
    };
    const auto write_and_save = [&](const Band& band) {
      const bool is_last = band.first_row + band.rows == request.size.height;
      if (!is_last && milliseconds_since(band_start) >= job.save_band_after_ms) saved.save(band);
      sink.band(band);
    };
    StillReport report =
        renderer.render(request, {sink.begin, write_and_save, replay}, progress, stop);
    throw_if_stopped(stop);
    writer->commit();
    saved.remove();
    return report;
  };

  if (extension == ".exr") {
    std::optional<ExrWriter> exr;
    return render_into(exr,
                       {[&](const StillPlan& plan) { exr.emplace(job.output, header, plan.limit); },
                        [&](const Band& band) {
                          exr->add_rows({band.light, band.counts, band.fractions, band.angles,
                                         band.distances_x, band.distances_y});
                        }});
  }
  if (extension == ".npy") {
    const auto npy = std::make_unique<OutputFile>(job.output);
    const std::string start = npy_header(job.size);
    npy->reserve(start.size() + job.size.area() * sizeof(int64_t));
    npy->write(start);
    return render_into(npy, {.band = [&](const Band& band) { npy->write(band.counts); }});
  }
  const auto writer = make_picture_writer(job.output, header);
  const auto add_band = [&](const Band& band) {
    if (!request.want_light) return writer->add_rows(band.pixels);
    add_light(*writer, header, band.first_row, band.light);
  };
  return render_into(writer, {.band = add_band});
}

double estimate_render_seconds(StillRenderer& renderer, const PictureJob& job,
                               const std::stop_token& stop) {
  const auto area = static_cast<double>(job.size.area());
  Goal request = request_for(job);
  request.supersample = 1;
  // The reference orbit and the limit search are not timed, since they do not grow with the
  // picture. A GPU needs a large trial to reach its speed, and a slow device cannot afford one.
  double trial_ms = 0;
  double setup_ms = 0;
  for (int pixels = 1 << 14; trial_ms < 100 && pixels <= 1 << 24; pixels *= 4) {
    const double scale = std::min(1.0, std::sqrt(pixels / area));
    request.size = {static_cast<int>(std::ceil(job.size.width * scale)),
                    static_cast<int>(std::ceil(job.size.height * scale))};
    const Clock::time_point start = Clock::now();
    renderer.render(
        request,
        {[&](const StillPlan&) { setup_ms = milliseconds_since(start); }, [](const Band&) {}}, {},
        stop);
    trial_ms = milliseconds_since(start) - setup_ms;
    if (scale == 1) break;
  }
  const double samples = area * job.supersample * job.supersample;
  return (setup_ms + trial_ms * samples / static_cast<double>(request.size.area())) / 1000;
}

double estimate_seconds(StillRenderer& renderer, const PictureJob& job,
                        const std::stop_token& stop) {
  return estimate_render_seconds(renderer, job, stop) +
         static_cast<double>(job.size.area()) /
             (compressed_pixels_per_second * processor_threads());
}

}  // namespace mscope
