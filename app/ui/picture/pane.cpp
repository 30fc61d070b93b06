#include "app/ui/picture/pane.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "app/ui/window/frame_pacer.h"
#include "supervisor/worker.h"

namespace mscope {

namespace {

bool same_picture(const Goal& a, const Goal& b) {
  return a.view == b.view && a.colouring == b.colouring && a.size == b.size &&
         a.supersample == b.supersample && a.want_escape_data == b.want_escape_data;
}

bool native_alone(const Choice& choice) {
  return choice.device.is_native() && choice.helpers.empty();
}

}  // namespace

// By now every file is written, and the supervisor has the exit status and does the cleaning up.
RendererPool::~RendererPool() {
  if (is_supervised() && KernelWarmer::any_at_work()) std::_Exit(0);
}

std::unique_ptr<LiveRenderer> RendererPool::borrow() {
  if (idle_.empty()) return std::make_unique<LiveRenderer>(context_, references_, wake_window);
  std::unique_ptr<LiveRenderer> renderer = std::move(idle_.back());
  idle_.pop_back();
  return renderer;
}

void RendererPool::give_back(std::unique_ptr<LiveRenderer> renderer) {
  renderer->clear();
  idle_.push_back(std::move(renderer));
}

void Pane::use(const DeviceSelection& selection, Ranking ranking) {
  // When the probe's choice is the native engine, which is already drawing, its work goes on.
  const bool unchanged = !ranking_.choices.empty() && selection.precision == selection_.precision &&
                         native_alone(ranking.choices.front()) &&
                         native_alone(ranking_.choices.front());
  selection_ = selection;
  ranking_ = std::move(ranking);
  if (unchanged) return;
  renderer_->use(ranking_.choices, selection.precision);
  resume();
}

void Pane::update(const Goal& request) {
  const bool changed = !same_picture(request, request_);
  if (changed) stopped_ = false;
  if (!stopped_ && (changed || !request_sent_ || request.moving != request_.moving)) {
    renderer_->show(request);
    request_sent_ = true;
    // A GPU recolours, or draws another Julia set, within a few milliseconds. That is quicker than
    // first showing a frame with the old picture, which no moving or scaling brings up to date.
    const bool shared = status_.choice && status_.choice->route != Route::copy;
    const bool recolours = request.colouring != request_.colouring && picture_.view == request.view;
    const bool morphs = request.moving && !same_fractal(request.view, request_.view);
    if (shared && picture_.complete && (recolours || morphs)) {
      renderer_->await_picture(picture_, std::chrono::milliseconds(4));
    }
  }
  const bool was_up_to_date = up_to_date();
  request_ = request;

  // The status is read before the picture, so that `done` never describes a picture that has not
  // been taken.
  const uint64_t frames = status_.frames;
  status_ = renderer_->status();
  take(renderer_->picture());
  if (was_up_to_date || new_picture_) awaited_since_ = Clock::now();
  new_time_ = status_.frames != frames;
  if (new_time_) times_.push_back(status_.time);
  if (times_.size() > max_times) times_.pop_front();
}

std::optional<Placement> Pane::placed(const LivePicture& picture) const {
  if (!picture.texture) return std::nullopt;
  return place(picture.view, picture.texture->size(), request_.view, rect.size());
}

void Pane::take(LivePicture picture) {
  new_picture_ = picture.texture && picture.texture != picture_.texture;
  if (!new_picture_) return;
  // The size on the screen of a picture's coarsest block.
  const auto blur = [&](const LivePicture& candidate) {
    const std::optional<Placement> placement = placed(candidate);
    if (!placement || candidate.block == 0) return 1e9;
    const double size = std::max(candidate.block * placement->magnification(), 1.0);
    return placement->covers(rect.size(), candidate.texture->size()) ? size : 4 * size;
  };
  if (blur(picture_) <= blur(backdrop_)) backdrop_ = picture_;
  picture_ = std::move(picture);
  if (picture_.complete && up_to_date()) backdrop_ = {};
}

bool Pane::stop() {
  if (stopped_ || done()) return false;
  stopped_ = true;
  renderer_->stop();
  return true;
}

void Pane::resume() {
  if (std::exchange(stopped_, false)) request_sent_ = false;
}

void Pane::draw(PicturePainter& painter) const {
  if (!picture_.texture) return;
  const Texture& texture = *picture_.texture;
  const std::optional<Placement> placement = placed(picture_);
  if (!placement) {
    // After a jump, the old picture stays until there is one of the new place. It is dimmed only
    // after a moment, or a formula's slider would make the window flicker.
    const Clock::time_point overdue = awaited_since_ + std::chrono::milliseconds(400);
    const bool is_dimmed = Clock::now() >= overdue;
    if (!is_dimmed) redraw_at(overdue);
    painter.draw(rect, {texture, fill(texture.size(), rect.size())}, nullptr, is_dimmed ? 0.4F : 1);
    return;
  }
  const bool enough = picture_.complete && placement->covers(rect.size(), texture.size());
  const std::optional<Placement> behind = enough ? std::nullopt : placed(backdrop_);
  if (!behind) {
    painter.draw(rect, {texture, *placement});
    return;
  }
  const PlacedTexture backdrop{*backdrop_.texture, *behind};
  painter.draw(rect, {texture, *placement}, &backdrop);
}

std::vector<Fallback> Pane::fallbacks() const {
  std::vector<Fallback> all = ranking_.fallbacks;
  all.insert(all.end(), status_.fallbacks.begin(), status_.fallbacks.end());
  return all;
}

std::string Pane::reason() const {
  // The renderer's own choice may be older than the ranking, when a new one changed nothing.
  const Choice& first = first_choice();
  if (status_.choice && !status_.fallbacks.empty() && status_.choice->device.id != first.device.id)
    return title_of(first.device) + " failed";
  return first.reason;
}

View Pane::view_with_limit() const {
  View view = request_.view;
  if (!view.iterations && status_.limit > 0) view.iterations = status_.limit;
  return view;
}

bool Pane::up_to_date() const { return picture_.texture && picture_.view == request_.view; }

}  // namespace mscope
