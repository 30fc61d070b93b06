#include "app/ui/navigation/location_panel.h"

#include "fractal/analysis/newton.h"

namespace mscope {

LocationPanel::LocationPanel(Navigation& navigation, const PaneGrid& panes, ui::Commands& commands,
                             WorkList& work, Notices& notices)
    : navigation_(navigation), panes_(panes), commands_(commands), notices_(notices) {
  work.watch("Unskewing", unskew_job_);
}

void LocationPanel::pan(int right, int down) {
  const int step = panes_.pane_size().height / 10;
  navigation_.take_control().pan(-right * step, -down * step);
}

void LocationPanel::zoom(double octaves) {
  navigation_.take_control().zoom(octaves, middle_of(panes_.pane_size()));
}

void LocationPanel::scale_limit(double factor) {
  navigation_.scale_limit(factor, panes_.first().status().limit);
  notices_.tell(limit_text(navigation_.view()));
}

void LocationPanel::reflect() {
  View view = navigation_.view();
  view.reflected = !view.reflected;
  navigation_.go_to(view);
}

void LocationPanel::unskew() {
  navigation_.stop();
  const View view = navigation_.view();
  const int64_t limit =
      view.iterations.value_or(std::max<int64_t>(panes_.first().status().limit, 1000));
  unskew_job_.start([this, view, limit](const Progress& progress, const std::stop_token& stop) {
    return [this, view, result = unskewed(view, limit, progress, stop)] {
      // The result says nothing about a view that the user has gone to meanwhile.
      if (navigation_.view() != view) return;
      if (result == view) notices_.tell("This view needs no other stretch.");
      navigation_.go_to(result);
    };
  });
}

void LocationPanel::remove_stretch() {
  View view = navigation_.view();
  view.stretch = {};
  navigation_.go_to(view);
}

void LocationPanel::update() {
  notices_.attempt([&] { unskew_job_.poll(); });
}

void LocationPanel::draw() {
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
}

void LocationPanel::draw_shape() {
  fields_.draw("stretch.factor", "Stretch",
               "The picture covers this many times as much of the plane along the angle below, and "
               "that much less across it.");
  fields_.draw("stretch.angle", "Stretch angle", "In degrees, anticlockwise from the real axis.");
  commands_.buttons({"Unskew", "No stretch", "Reflect"});
}

}  // namespace mscope
