#include "app/ui/model/journey.h"

namespace mscope {

void Journey::advance(Size size, double seconds) {
  if (motion.active()) location_.view = motion.advance(location_.view, size, seconds);
}

void Journey::settle() {
  if (settled()) return;
  past_.push_back(settled_);
  if (past_.size() > max_steps) past_.pop_front();
  future_.clear();
  settled_ = location_;
}

void Journey::go_to(const Location& location) {
  validate(location.view);
  motion.stop();
  settle();
  location_ = location;
  settle();
}

void Journey::recolour(const Colouring& colouring) {
  settle();
  adjust(colouring);
  settle();
}

void Journey::fly_to(const View& view) {
  validate(view);
  settle();
  motion.fly(location_.view, view);
}

void Journey::step(std::deque<Location>& from, std::deque<Location>& to) {
  motion.stop();
  settle();
  if (from.empty()) return;
  to.push_back(location_);
  location_ = settled_ = from.back();
  from.pop_back();
}

}  // namespace mscope
