#include "app/ui/formula/parameter_control.h"

#include "app/ui/widgets/widgets.h"
#include "base/text.h"
#include "fractal/graph/functions.h"

namespace mscope {

namespace {

constexpr float caption_ems = 3.5F;

double part_value(const std::string& text) {
  return std::clamp(Decimal::parse(text).approximate().to_double(), -1e30, 1e30);
}

}  // namespace

double slider_reach(double largest_part) {
  if (largest_part < 1e-30 || (largest_part >= 0.1 && largest_part < 2)) return 2;
  return std::exp2(std::floor(std::log2(largest_part)) + (largest_part < 2 ? 2 : 1));
}

std::string dragged_text(double number, double reach) {
  const double step = std::pow(10, std::floor(std::log10(reach)) - 3);
  return fmt::format("{:.6g}", std::round(number / step) * step + 0.0);
}

std::optional<std::string> ParameterControl::draw(FormulaParameter parameter) {
  const std::string before = parameter.value;
  ImGui::PushID(parameter.name.c_str());
  if (parameter.is_function()) {
    ui::combo(parameter.name.c_str(), parameter.value,
              names_of(typed::functions(), &typed::Function::name),
              [](const std::string& name) { return name; }, {});
  } else {
    draw_number(parameter);
  }
  ImGui::PopID();
  return parameter.value == before ? std::nullopt : std::optional(parameter.value);
}

void ParameterControl::draw_number(FormulaParameter& parameter) {
  const std::string& name = parameter.name;
  const auto [exact_re, exact_im] = parameter.parts();
  std::string re = exact_re.text();
  std::string im = exact_im.text();
  has_pad_ |= part_value(im) != 0;
  // A drag that ends at the rim leaves room to go on, and any other leaves the scale alone.
  const double largest = std::max(std::abs(part_value(re)), std::abs(part_value(im)));
  if (parameter.value != shown_ || (!is_dragged_ && largest >= 0.999 * reach_)) {
    reach_ = slider_reach(largest * 1.002);
    entry_.forget_refusal();
  }
  shown_ = parameter.value;
  is_dragged_ = false;

  const ImVec2 gap = ImGui::GetStyle().ItemSpacing;
  const float row = ImGui::GetFrameHeight();
  const float side = has_pad_ ? 4 * row + 3 * gap.y : row;
  ImGui::BeginGroup();
  ui::caption(name.c_str(), caption_ems);
  const float width = ImGui::GetContentRegionAvail().x - side - gap.x;
  const float text_width = has_pad_ ? width : ui::em(5);
  ImGui::SetNextItemWidth(text_width);
  entry_.draw(name + " value", shown_, "RE or RE,IM, with any number of digits", {},
              [&](const std::string& text) {
                FormulaParameter typed{name, std::string(trimmed(text))};
                typed.parts();
                parameter = typed;
              });
  if (has_pad_) {
    ui::caption("  real", caption_ems);
    draw_slider(name + " slider", re, width);
    ui::caption("  imag", caption_ems);
    draw_slider(name + " im slider", im, width);
  } else {
    ImGui::SameLine();
    draw_slider(name + " slider", re, width - text_width - gap.x);
  }
  ImGui::EndGroup();
  ImGui::SameLine();
  if (has_pad_) {
    draw_pad(name + " pad", re, im, side);
  } else {
    has_pad_ = ui::button("i##", "Give it an imaginary part, and a pad", side);
    ui::mark(name + " complex");
  }
  if (re != exact_re.text() || im != exact_im.text())
    shown_ = parameter.value = part_value(im) == 0 ? re : re + "," + im;
}

void ParameterControl::draw_slider(const std::string& name, std::string& part, float width) {
  auto value = static_cast<float>(part_value(part));
  const auto reach = static_cast<float>(reach_);
  ImGui::SetNextItemWidth(width);
  if (ImGui::SliderFloat(("##" + name).c_str(), &value, -reach, reach, "##%g",
                         ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat)) {
    part = dragged_text(value, reach_);
  }
  is_dragged_ |= ImGui::IsItemActive();
  ui::mark(name);
  ui::tip(fmt::format("From {0:g} to {1:g}. Let go at an end to reach further.", -reach_, reach_));
}

void ParameterControl::draw_pad(const std::string& name, std::string& re, std::string& im,
                                float side) {
  const ImVec2 low = ImGui::GetCursorScreenPos();
  const ImVec2 high{low.x + side, low.y + side};
  const ImVec2 middle{low.x + side / 2, low.y + side / 2};
  const double scale = side / 2 / reach_;
  ImGui::InvisibleButton("pad", {side, side});
  ui::mark_area(name);
  ui::tip("Drag the point in the complex plane. With Shift it moves a tenth as far.");
  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsItemActive() && ImGui::IsMouseDown(0)) {
    is_dragged_ = true;
    const auto move = [&](std::string& part, float from_middle, float step) {
      const double to = io.KeyShift ? part_value(part) + step / scale / 10 : from_middle / scale;
      if (step != 0 || !io.KeyShift) part = dragged_text(std::clamp(to, -reach_, reach_), reach_);
    };
    move(re, io.MousePos.x - middle.x, io.MouseDelta.x);
    move(im, middle.y - io.MousePos.y, -io.MouseDelta.y);
  }
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImU32 line = ImGui::GetColorU32(ImGuiCol_Separator);
  list.AddRectFilled(low, high, theme::field, ImGui::GetStyle().FrameRounding);
  list.AddLine({low.x, middle.y}, {high.x, middle.y}, line);
  list.AddLine({middle.x, low.y}, {middle.x, high.y}, line);
  if (reach_ >= 1) list.AddCircle(middle, static_cast<float>(scale), line);
  list.AddCircleFilled(
      to_vec({middle.x + part_value(re) * scale, middle.y - part_value(im) * scale}), ui::em(0.28F),
      theme::accent);
}

}  // namespace mscope
