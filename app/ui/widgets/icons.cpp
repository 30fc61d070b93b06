#include "app/ui/widgets/icons.h"

#include <string>
#include <vector>

#include "app/ui/widgets/widgets.h"
#include "base/text.h"
#include "io/values.h"

namespace mscope {

void draw_icon(Icon icon, ImVec2 middle, ImU32 colour) {
  const float unit = ui::em(1.125F) / 24;
  const float thickness = 1.8F * unit;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  colour = ImGui::GetColorU32(colour);  // This dims it in a disabled control.
  for (const std::string_view stroke : split(icon.strokes, ";")) {
    const char kind = trimmed(stroke).front();
    std::vector<float> numbers;
    for (const std::string_view word : split(stroke, " ")) {
      if (word != "o" && word != ".")
        numbers.push_back(static_cast<float>(parse_number(word, "an icon")));
    }
    std::vector<ImVec2> points;
    for (size_t i = 0; i + 1 < numbers.size(); i += 2) {
      points.emplace_back(middle.x + (numbers[i] - 12) * unit,
                          middle.y + (numbers[i + 1] - 12) * unit);
    }
    if (kind == 'o') {
      list.AddCircle(points[0], numbers[2] * unit, colour, 20, thickness);
    } else if (kind == '.') {
      list.AddCircleFilled(points[0], 1.6F * unit, colour, 10);
    } else {
      const bool is_closed = points[0].x == points.back().x && points[0].y == points.back().y;
      list.AddPolyline(points.data(), static_cast<int>(points.size()) - (is_closed ? 1 : 0), colour,
                       is_closed ? ImDrawFlags_Closed : 0, thickness);
    }
  }
}

}  // namespace mscope
