#include "render/depth_warning.h"

#include "fractal/program/typed_job.h"

namespace mscope {

std::optional<std::string> depth_warning(const View& view, Size size) {
  if (!view.formula.reads_screen() || typed::can_iterate_directly(view, size, true)) return {};
  return "a formula that reads rand, whitesq or scrnpix has no meaning at this depth, since its "
         "values belong to pixels and not to points of the plane";
}

}  // namespace mscope
