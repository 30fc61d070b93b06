#include "app/ui/scripting/picture_log.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "colour/shading.h"

namespace mscope {

void PictureLog::add(const LivePicture& picture) {
  const kernel::ShadeParameters& parameters = picture.shading->parameters;
  const EscapeData& survey = *picture.survey;
  const Size size = picture.texture->size();
  // However coarse a picture is, the pixels of this lattice are computed and not filled in.
  const int spacing = std::max(picture.survey_step, coarsest_block);
  const int y = static_cast<int>(random_() % divide_up(size.height, spacing)) * spacing;
  const std::vector<uint32_t> row = picture.texture->download_row(y);
  const bool plain = parameters.samples == 0 && !picture.shading->needs_neighbours() &&
                     !picture.shading->traces.any();

  using Json = nlohmann::json;
  const auto hex = [](uint32_t colour) { return Json(fmt::format("{:06x}", colour & 0xffffff)); };
  Json samples = Json::array();
  for (int x = 0; x < size.width; x += spacing) {
    const size_t at = y / picture.survey_step * survey.size.width + x / picture.survey_step;
    const uint32_t due = kernel::to_bytes(
        picture.shading->flat_colour(survey.counts[at], survey.fractions[at]), x, y);
    samples.push_back({{"x", x},
                       {"y", y},
                       {"count", survey.counts[at]},
                       {"shown", hex(row[x])},
                       {"due", plain ? hex(due) : Json()}});
  }
  const double lowest = static_cast<double>(parameters.low) + parameters.low_fraction;
  const Json line{{"re", picture.view.re.text()},
                  {"im", picture.view.im.text()},
                  {"radius", picture.view.radius.text()},
                  {"formula", picture.view.formula.text()},
                  {"size", {size.width, size.height}},
                  {"limit", parameters.limit},
                  {"block", picture.block},
                  {"fit", {lowest, 1 / parameters.inverse_spread}},
                  {"samples", samples}};
  file_ << line << '\n' << std::flush;
  if (!file_) throw std::runtime_error("cannot write " + path_.string());
}

}  // namespace mscope
