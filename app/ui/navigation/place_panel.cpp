#include "app/ui/navigation/place_panel.h"

#include "app/ui/widgets/widgets.h"

namespace mscope {

ShortcutGroup PlacePanel::shortcuts() {
  const auto pan = [this](int right, int down) {
    return [=, this] {
      const int step = panes_.pane_size().height / 10;
      navigation_.take_control().pan(-right * step, -down * step);
    };
  };
  const auto scale_limit = [this](double factor) {
    return [=, this] {
      navigation_.scale_limit(factor, panes_.first().status().limit);
      notices_.tell(limit_text(navigation_.view()));
    };
  };
  const Action in = [this] { navigation_.take_control().zoom(1, middle_of(panes_.pane_size())); };
  const Action out = [this] { navigation_.take_control().zoom(-1, middle_of(panes_.pane_size())); };
  const Action turn_left = [this] { navigation_.take_control().turn(15); };
  const Action turn_right = [this] { navigation_.take_control().turn(-15); };
  const Action home = [this] { navigation_.go_home(); };
  const Action back = [this] { navigation_.back(); };
  const Action forward = [this] { navigation_.forward(); };
  return {"Move",
          {{"Drag", "Pan"},
           {"Wheel", "Zoom about the pointer"},
           {"Hold right", "Fly in; with Shift, out"},
           {"Shift+drag", "Zoom to a box"},
           {"Ctrl+drag", "Rotate"},
           {"Arrows",
            "Pan",
            {{"Left", pan(-1, 0)}, {"Right", pan(1, 0)}, {"Up", pan(0, -1)}, {"Down", pan(0, 1)}},
            true},
           {"+  -",
            "Zoom in, out",
            {{"+", in}, {"=", in}, {"PgUp", in}, {"-", out}, {"PgDn", out}},
            true},
           {"[  ]", "Rotate", {{"[", turn_left}, {"]", turn_right}}, true},
           {"Home", "The whole set", {{"Home", home}, {"H", home}}},
           {"Ctrl+Z", "Back", {{"Ctrl+Z", back}, {"Backspace", back}, {"Alt+Left", back}}},
           {"Ctrl+Y",
            "Forward",
            {{"Ctrl+Y", forward}, {"Ctrl+Shift+Z", forward}, {"Alt+Right", forward}}},
           {"I, Shift+I",
            "Double, halve iterations",
            {{"I", scale_limit(2)}, {"Shift+I", scale_limit(0.5)}}}}};
}

void PlacePanel::draw() {
  const View view = navigation_.view();
  const auto coordinate = [](const char* part, const Decimal& number) {
    return fmt::format("The centre's {} part, {} characters long. Click to edit or copy all of it.",
                       part, count_text(std::ssize(number.text())));
  };
  fields_.draw("re", "Re", coordinate("real", view.re));
  fields_.draw("im", "Im", coordinate("imaginary", view.im));
  fields_.draw("zoom", "Zoom", "2 divided by the radius. Type 1e100, say.");
  fields_.draw("radius", "Radius", "Half the picture's height.");
  fields_.draw("rotation", "Rotation", "In degrees. Ctrl+drag or [ and ] turn the picture.");
  const int64_t limit = panes_.first().status().limit;
  fields_.draw("iterations", "Iterations",
               "The limit. Leave it empty, and it follows the picture. I doubles it.",
               limit > 0 && !view.iterations ? "auto: " + count_text(limit) : "auto");
  if (view.julia) {
    fields_.draw("julia.re", "Julia re", "The real part of this Julia set's constant.");
    fields_.draw("julia.im", "Julia im", "The imaginary part of its constant.");
  }
}

}  // namespace mscope
