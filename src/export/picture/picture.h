#pragma once

#include <filesystem>
#include <stop_token>

#include "base/progress.h"
#include "io/location.h"
#include "render/still_renderer.h"

namespace mscope {

/// One picture of any size. The name's ending chooses the kind of file.
struct PictureJob {
  Location location;
  PictureFormat format;
  Precision precision = Precision::automatic;
  std::filesystem::path output;
  /// A band that took this long is saved for resuming. Quicker ones are not worth the disk.
  double save_band_after_ms = 250;
};

/// Throws InputError for a job that cannot be done. Quick, and needs no device.
void validate(const PictureJob& job);

/// Renders in bounded memory, and replaces the output only when the picture is whole. After an
/// interruption, the same job resumes. Throws InputError, Cancelled, or std::runtime_error.
StillReport save_picture(StillRenderer& renderer, const PictureJob& job,
                         const Progress& progress = {}, const std::stop_token& stop = {});

/// About how long save_picture() will take, from timing small renders. It may need the view's
/// reference orbit first, so call it off the window's thread. The output's name is not used.
double estimate_seconds(StillRenderer& renderer, const PictureJob& job,
                        const std::stop_token& stop = {});

/// The same without the time to write the file.
double estimate_render_seconds(StillRenderer& renderer, const PictureJob& job,
                               const std::stop_token& stop);

}  // namespace mscope
