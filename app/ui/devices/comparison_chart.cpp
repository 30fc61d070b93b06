#include "app/ui/devices/comparison_chart.h"

#include <algorithm>
#include <cmath>

#include "app/ui/devices/comparison_words.h"
#include "app/ui/widgets/fonts.h"
#include "app/ui/widgets/offscreen.h"
#include "app/ui/widgets/widgets.h"
#include "base/text.h"
#include "io/formats.h"

namespace mscope {

namespace {

/// A longer bar than this many of the shortest is cut, so that the parts of the shortest show.
constexpr double longest_bar = 5;

/// Paints with a draw list alone, so that the same chart can go to the window or to a file.
class ChartPainter {
 public:
  /// A rectangle that has a name for scripts, and perhaps a tooltip.
  struct Spot {
    std::string name;
    ImVec2 corner;
    ImVec2 size;
    std::string tip;
  };

  ChartPainter(ImDrawList& list, ImVec2 corner, float width)
      : list_(list), left_(corner.x), width_(width), y_(corner.y) {}

  /// The plot shrinks, as far as it can, to end the chart within `room`.
  void paint(const ComparisonChart& chart, float room) {
    const float top = y_;
    const std::string limit = chart.view.iterations ? ", " + limit_text(chart.view) : "";
    add_paragraph("timed view",
                  fmt::format("{}{}, {}×{} pixels", view_title(chart.view), limit, chart.size.width,
                              chart.size.height),
                  theme::dim);
    add_paragraph("verdict", plain_verdict(chart.times), theme::accent);
    add_paragraph("why", explain(chart.times, chart.size, chart.sweep), theme::text);
    for (const DeviceTime& time : chart.times) add_bar(time, chart.times);
    if (!chart.has_plot ||
        std::ranges::none_of(chart.times, [](const DeviceTime& t) { return t.curve.size() > 1; }))
      return;
    y_ += ui::em(0.3F);
    add_paragraph("crossover",
                  fmt::format("Time against {}, with any orbit reused. {}",
                              chart.sweep == Sweep::size ? "the picture's size" : "zoom",
                              crossover_text(chart.times, chart.size, chart.sweep)),
                  theme::dim);
    add_plot(chart, std::clamp(room - (y_ - top), ui::em(7), ui::em(13)));
  }

  float bottom() const { return y_; }
  const std::vector<Spot>& spots() const { return spots_; }

 private:
  /// `align` is 0 for a text that starts at the point, and 1 for one that ends there. Returns its
  /// width.
  float label(ImVec2 at, const std::string& text, ImU32 colour, float align = 0) {
    request_glyphs(text);
    const float width = ImGui::CalcTextSize(text.c_str()).x;
    list_.AddText({std::round(at.x - align * width), std::round(at.y)}, colour, text.c_str());
    return width;
  }

  void add_paragraph(const char* name, const std::string& text, ImU32 colour) {
    if (text.empty()) return;
    // Dear ImGui would break a line inside "1.5" or "4,000", so lines are broken at spaces here.
    const float top = y_;
    std::string line;
    for (const std::string_view word : split(text, " ")) {
      const std::string longer =
          line.empty() ? std::string(word) : fmt::format("{} {}", line, word);
      if (line.empty() || ImGui::CalcTextSize(longer.c_str()).x <= width_) {
        line = longer;
        continue;
      }
      label({left_, y_}, ui::fitted(line, width_), colour);
      y_ += ui::em(1.1F);
      line = word;
    }
    label({left_, y_}, ui::fitted(line, width_), colour);
    y_ += ui::em(1.4F);
    spots_.push_back({name, {left_, top}, {width_, y_ - top}});
  }

  void add_bar(const DeviceTime& time, std::span<const DeviceTime> all) {
    const DeviceTime& fastest = all.front();
    const float start = left_ + std::min(ui::em(12.5F), 0.27F * width_);
    const float right = left_ + width_;
    const float room = std::max(right - ui::em(8) - start, ui::em());
    const float height = ui::em(1.05F);
    const float second_line = y_ + ui::em(1.15F);
    label({left_, y_}, ui::fitted(time.title, start - left_ - ui::em(0.5F)), theme::text);
    label({left_, second_line},
          ui::fitted(fmt::format("{}, {}",
                                 time.paired    ? "float pairs"
                                 : time.doubles ? "doubles"
                                                : "floats",
                                 time.route == "copy" ? "copied" : "shared"),
                     start - left_ - ui::em(0.5F)),
          theme::dim);

    const double full_ms = std::min(all.back().milliseconds, longest_bar * fastest.milliseconds);
    const auto length = static_cast<float>(room * std::min(time.milliseconds / full_ms, 1.0));
    std::string tip = fmt::format("{}, which scripts call {}", time.title, time.id);
    float x = start;
    float key_x = start;
    for (size_t i = 0; i < frame_parts.size(); ++i) {
      const double part_ms = time.parts.*frame_parts[i].ms;
      if (part_ms <= 0) continue;
      const auto end = x + static_cast<float>(length * part_ms / time.parts.sum());
      list_.AddRectFilled({std::round(x), y_}, {std::round(end), y_ + height}, theme::series[i]);
      x = end;
      const std::string key = fmt::format("{} {}", frame_parts[i].name, time_text(part_ms));
      tip += "\n" + key;
      if (key_x + ui::em(0.8F) + ImGui::CalcTextSize(key.c_str()).x > right) continue;
      list_.AddRectFilled({key_x, second_line + ui::em(0.27F)},
                          {key_x + ui::em(0.55F), second_line + ui::em(0.82F)}, theme::series[i]);
      key_x += ui::em(1.5F) + label({key_x + ui::em(0.8F), second_line}, key, theme::dim);
    }
    if (time.milliseconds > full_ms) {
      for (const float cut : {start + 0.5F * room, start + 0.5F * room + ui::em(0.45F)}) {
        list_.AddLine({cut + ui::em(0.25F), y_ - 1}, {cut - ui::em(0.25F), y_ + height + 1},
                      theme::surface | IM_COL32_A_MASK, ui::em(0.2F));
      }
      tip += "\nThe bar is cut to fit.";
    }
    tip +=
        fmt::format("\nHalf of its frames were within {:.0f}% of each other.", 100 * time.spread);
    if (time.estimated) tip += "\nIt drew a smaller picture, and its time was scaled up.";

    const bool tied = all.size() > 1 && is_tie(fastest, &time == &fastest ? all[1] : time);
    label({right - ui::em(3.2F), y_}, (time.estimated ? "~" : "") + time_text(time.milliseconds),
          theme::text, 1);
    label({right, y_},
          tied                ? "tie"
          : &time == &fastest ? "fastest"
                              : "×" + ratio_text(time.milliseconds / fastest.milliseconds),
          tied || &time == &fastest ? theme::accent : theme::dim, 1);
    spots_.push_back({"bar " + time.id, {start, y_}, {room, ui::em(2.2F)}, tip});
    y_ += ui::em(2.55F);
  }

  /// Both axes are logarithmic.
  void add_plot(const ComparisonChart& chart, float height) {
    const ImVec2 low{left_ + ui::em(3.8F), y_ + ui::em(0.4F)};
    const ImVec2 high{left_ + width_ - std::min(ui::em(12.5F), 0.27F * width_),
                      y_ + height - ui::em(1.6F)};
    std::vector<double> places;
    double least_ms = HUGE_VAL;
    double most_ms = 0;
    for (const DeviceTime& time : chart.times) {
      for (const CurvePoint& point : time.curve) {
        if (std::ranges::count(places, point.at) == 0) places.push_back(point.at);
        least_ms = std::min(least_ms, point.frame_ms / 1.3);
        most_ms = std::max(most_ms, point.frame_ms * 1.3);
      }
    }
    std::ranges::sort(places);
    const auto x_of = [&](double at) {
      const double first = places.front() + 1;
      return std::lerp(
          low.x + ui::em(0.6F), high.x - ui::em(0.6F),
          static_cast<float>(std::log((at + 1) / first) / std::log((places.back() + 1) / first)));
    };
    const auto y_of = [&](double ms) {
      return std::lerp(high.y, low.y,
                       static_cast<float>(std::log(ms / least_ms) / std::log(most_ms / least_ms)));
    };

    list_.AddRectFilled(low, high, theme::field);
    const double range = most_ms / least_ms;
    float labelled_y = high.y + ui::em(2);
    for (int decade = -3; decade < 8; ++decade) {
      for (const int digit : {1, 2, 5}) {
        const double ms = digit * std::pow(10, decade);
        if (ms < least_ms || ms > most_ms || (digit > 1 && range > 30)) continue;
        const float y = std::round(y_of(ms));
        list_.AddLine({low.x, y}, {high.x, y}, theme::field);
        if (labelled_y - y < ui::em()) continue;
        label({low.x - ui::em(0.4F), y - ui::em(0.5F)}, time_text(ms), theme::dim, 1);
        labelled_y = y;
      }
    }
    float labelled_x = left_;
    for (const double at : places) {
      const float x = std::round(x_of(at));
      const bool is_own =
          chart.sweep == Sweep::size ? at == chart.size.height : at == places.back();
      list_.AddLine({x, low.y}, {x, high.y}, is_own ? theme::dim : theme::field);
      const std::string text = curve_place_text(at, chart.size, chart.sweep);
      const float half = ImGui::CalcTextSize(text.c_str()).x / 2;
      if (x - half < labelled_x) continue;
      label({x, high.y + ui::em(0.2F)}, text, is_own ? theme::text : theme::dim, 0.5F);
      labelled_x = x + half + ui::em(0.4F);
    }

    // The parts have the series' colours, so devices take others, and each has a shape too.
    const std::array colours{theme::text, IM_COL32(236, 96, 120, 255), IM_COL32(32, 176, 184, 255),
                             theme::dim};
    float key_y = low.y;
    for (size_t i = 0; i < chart.times.size(); ++i) {
      const DeviceTime& time = chart.times[i];
      if (time.curve.empty()) continue;
      const ImU32 colour = colours[i % colours.size()];
      const auto dot = [&](ImVec2 at) {
        const int corners = std::array{12, 4, 3}[i % 3];
        list_.AddNgonFilled(at, ui::em(corners == 12 ? 0.2F : 0.28F), colour, corners);
      };
      std::vector<ImVec2> line;
      for (const CurvePoint& point : time.curve) {
        const ImVec2 at = line.emplace_back(x_of(point.at), y_of(point.frame_ms));
        dot(at);
        const std::string place = curve_place_text(point.at, chart.size, chart.sweep);
        spots_.push_back(
            {fmt::format("point {} {}", time.id, place),
             {at.x - ui::em(0.4F), at.y - ui::em(0.4F)},
             {ui::em(0.8F), ui::em(0.8F)},
             fmt::format("{} at {}: {}", time.title, place, time_text(point.frame_ms))});
      }
      for (size_t k = 1; k < line.size(); ++k)
        list_.AddLine(line[k - 1], line[k], colour, ui::em(0.1F));
      if (key_y + ui::em() > high.y) continue;
      dot({high.x + ui::em(0.9F), key_y + ui::em(0.55F)});
      label({high.x + ui::em(1.5F), key_y},
            ui::fitted(time.title, left_ + width_ - high.x - ui::em(1.5F)), colour);
      key_y += ui::em(1.2F);
    }
    spots_.push_back({"plot", low, {high.x - low.x, high.y - low.y}});
    y_ += height;
  }

  ImDrawList& list_;
  float left_;
  float width_;
  float y_;
  std::vector<Spot> spots_;
};

}  // namespace

void draw_chart(const ComparisonChart& chart) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  ChartPainter painter(*ImGui::GetWindowDrawList(), corner, width);
  // The rest of the dialog and the window's bars need about this much.
  painter.paint(chart, ImGui::GetIO().DisplaySize.y - ui::em(14));
  for (const ChartPainter::Spot& spot : painter.spots()) {
    ImGui::SetCursorScreenPos(spot.corner);
    ImGui::Dummy(spot.size);
    ui::mark_area(spot.name);
    ui::tip(spot.tip);
  }
  ImGui::SetCursorScreenPos(corner);
  ImGui::Dummy({width, painter.bottom() - corner.y});
}

void save_charts(std::span<const ComparisonChart> charts, const std::filesystem::path& path) {
  const float margin = std::round(ui::em(1.2F));
  const float width = std::round(ui::em(52));
  const Image image = ui::paint_offscreen(theme::surface, [&](ImDrawList& list) {
    ChartPainter painter(list, {margin, margin}, width);
    for (const ComparisonChart& chart : charts) painter.paint(chart, ui::em(100));
    return Size{static_cast<int>(width + 2 * margin), static_cast<int>(painter.bottom() + margin)};
  });
  save_pixels(path, image.size, image.pixels);
}

}  // namespace mscope
