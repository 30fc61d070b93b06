#include "app/ui/window/main_window.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/ui/scripting/picture_log.h"
#include "app/ui/scripting/status_file.h"
#include "app/ui/widgets/imgui_session.h"
#include "app/ui/window/controls.h"
#include "app/ui/window/desktop_window.h"
#include "app/ui/window/frame_pacer.h"
#include "app/ui/window/gl.h"
#include "app/ui/window/settings_saver.h"
#include "supervisor/worker.h"

namespace mscope {

namespace {

using namespace std::chrono_literals;

bool draws_in_software() {
  const std::string renderer = GlContext::display().value_or(DisplayFacts{}).renderer;
  return std::ranges::any_of(
      std::array{"llvmpipe", "softpipe", "Software", "Basic Render"},
      [&](const char* name) { return renderer.find(name) != std::string::npos; });
}

std::unique_ptr<GlContext> open_context(const WindowPlan& plan) {
  const Size size = plan.initial.preferences.window;
  try {
    return GlContext::open_window(size.width, size.height, "Mandelscope", plan.gl_api);
  } catch (const std::runtime_error& failure) {
    throw std::runtime_error(fmt::format(
        "{}. For a picture without a window: mandelscope render -o picture.png", failure.what()));
  }
}

/// Owns the window's state and runs the main loop: input, then movement, then drawing.
class MainWindow {
 public:
  explicit MainWindow(const WindowPlan& plan);

  void run();

  /// Cancels all work and writes the last files. It does not wait for threads, which may be hung.
  void close();

 private:
  float scale() const {
    return affordable_scale(desktop_.framebuffer(), desktop_.scale(preferences_));
  }
  void step();
  void update(double seconds);
  void update_shader();
  void draw(Size framebuffer);
  bool picture_done() const;
  void finish_if_done();
  Settings settings() const;
  void write_files();

  const WindowPlan& plan_;
  const std::unique_ptr<GlContext> context_ = open_context(plan_);
  GLFWwindow* window_ = context_->window();
  Input input_{window_};
  std::optional<ShaderPainter> shader_painter_;  ///< It outlasts every thread that draws.
  RendererPool renderers_{*context_};
  DesktopWindow desktop_{window_, plan_.size};
  Preferences preferences_ = plan_.initial.preferences;
  Notices notices_;
  Navigation navigation_{plan_.stored.location};
  DeviceSelector devices_{plan_.initial, plan_.gl_api, notices_};
  PaneGrid panes_{renderers_, devices_, notices_};
  Controls controls_{*context_, renderers_, navigation_, devices_, panes_, preferences_, notices_};

  FramePacer pacer_{draws_in_software()};
  std::optional<PicturePainter> painter_;
  std::optional<ImGuiSession> gui_;
  std::optional<SettingsSaver> settings_saver_;
  std::optional<StatusFile> status_file_;
  std::optional<PictureLog> picture_log_;
  std::optional<Settings> remembered_;
  LoopStatus loop_;
  std::optional<std::filesystem::path> screenshot_ = plan_.screenshot;
  bool panes_from_option_ = plan_.compare_all;
  bool awaits_comparison_ = plan_.compare_speeds;
  int frames_done_ = 0;
  bool animating_ = false;
  bool quitting_ = false;
  Clock::time_point last_frame_;
};

MainWindow::MainWindow(const WindowPlan& plan) : plan_(plan) {
  if (plan.status_file) status_file_.emplace(*plan.status_file);
  if (plan.picture_log) picture_log_.emplace(*plan.picture_log);
  if (!plan.exit_when_done) settings_saver_.emplace(plan.stored, plan.initial);
  if (!plan.exit_when_done) controls_.keep_work();
  if (plan.compare_all) devices_.compare_all();
  panes_.show_difference = plan.show_difference;
  navigation_.open(plan.initial.location);
  navigation_.offered_shader = plan.offered_shader;
  if (plan.limit_is_users) navigation_.set_limit(plan.initial.location.view.iterations);
  notices_.tell_notes(plan.notes);
  if (plan.file) notices_.attempt([&] { controls_.list_file(*plan.file); });
  for (const std::string& warning : plan.warnings) notices_.warn(warning);
  if (display_was_lost())
    notices_.warn("The graphics driver was reset, so the window was reopened.");
  if (!preferences_.panel_visible && !plan.hide_panel && !plan.screenshot) {
    notices_.tell("Tab shows the controls.");
  }
  if (plan.avoided) {
    notices_.warn(
        "The last view never finished, so this is the one before it, on the automatic device.",
        "Try it again", [this] { navigation_.go_to(*plan_.avoided); });
  }
}

void MainWindow::run() {
  // The first picture is computed while the shaders and the font are made.
  controls_.arrange(desktop_.framebuffer(), scale());
  update(0);
  painter_.emplace(draws_in_software());
  desktop_.show();
  while (!quitting_) {
    pacer_.wait([&] { return input_.pending(); });
    step();
  }
}

void MainWindow::step() {
  if (GlContext::current_is_lost()) restart_for_lost_display();
  const Clock::time_point began = Clock::now();
  const std::chrono::duration<double> elapsed = animating_ ? began - last_frame_ : 16ms;
  const double seconds = std::min(elapsed.count(), 0.1);
  last_frame_ = began;

  const InputFrame input = input_.next_frame(!gui_ || !ui::is_awaiting_text_field());
  if (glfwWindowShouldClose(window_) != 0) {
    glfwSetWindowShouldClose(window_, GLFW_FALSE);
    controls_.request_quit();
  }
  desktop_.synchronise(preferences_);
  const Size framebuffer = desktop_.framebuffer();
  const bool visible = framebuffer.area() > 0;
  if (visible) {
    if (!gui_ || gui_->scale() != scale()) gui_.emplace(window_, scale());
    gui_->begin_frame(input, framebuffer, preferences_.theme, controls_.navigating());
    loop_.keys += controls_.handle(input, seconds);
    loop_.clicks += std::ranges::count_if(input.events, [](const InputEvent& event) {
      return event.kind == InputEvent::Kind::button && event.action == GLFW_RELEASE;
    });
    loop_.pointer = input.pointer;
    controls_.arrange(framebuffer, gui_->scale());
  }
  // A minimised window finishes its picture, but its view stands still.
  update(visible ? seconds : 0);
  if (visible) {
    draw(framebuffer);
  } else if (!screenshot_) {
    finish_if_done();
  }
  navigation_.commit_after_pause(input.held[0] || controls_.formula_editor().is_in_use());
  quitting_ |= controls_.quitting();

  const Pane& pane = panes_.first();
  const auto outdated = pane.up_to_date() ? std::nullopt : std::optional(pane.picture().requested);
  loop_.timing.add({began, Clock::now(), visible && navigation_.moving(), outdated});
  if (loop_.first_picture_ms == 0 && pane.picture().texture) {
    loop_.first_picture_ms = milliseconds_since(plan_.launched);
  }
  animating_ = visible && (navigation_.moving() || controls_.colour().cycling());
  pacer_.frame_shown(began, animating_);
  write_files();
}

void MainWindow::update_shader() {
  if (!controls_.update_shader() && plan_.exit_when_done)
    throw std::runtime_error("the shader cannot be used");
  // After a driver's fault, exports resume, and they may have shaders of their own.
  const bool restarted = !earlier_faults().empty() || display_was_lost();
  if (!shader_painter_ &&
      (navigation_.colouring().shader || controls_.timeline().draft().has_shader() || restarted))
    shader_painter_.emplace(context_->make_shared_context());
}

void MainWindow::update(double seconds) {
  update_shader();
  const bool awaited_all = devices_.awaits_all();
  panes_.arrange();
  if (awaited_all && !devices_.awaits_all() && std::exchange(panes_from_option_, false) &&
      settings_saver_)
    settings_saver_->set_initial_panes(settings().panes);
  const Size size = panes_.pane_size();
  navigation_.advance(size, seconds, controls_.dragging());
  // The supervisor must know the view before a driver has the chance to crash on it.
  if (Settings current = settings(); current != remembered_) {
    remember(window_state_name, settings_to_text(current));
    remembered_ = std::move(current);
  }
  const Location location = navigation_.shown();
  panes_.update({.view = location.view,
                 .colouring = location.colouring,
                 .supersample = controls_.colour().cycling() ? 1 : preferences_.supersample,
                 .focus = navigation_.destination(size).value_or(controls_.gestures().focus()),
                 .moving = navigation_.moving()});
  const LivePicture& picture = panes_.first().picture();
  Autopilot* autopilot = navigation_.autopilot();
  if (autopilot != nullptr && picture.texture &&
      (panes_.first().has_new_picture() || !autopilot->target(location.view, size))) {
    autopilot->choose_target(picture);
  }
  controls_.update(seconds);
  if (awaits_comparison_ && !devices_.probing() && panes_.done()) {
    controls_.compare_devices();
    awaits_comparison_ = false;
  }
}

void MainWindow::draw(Size framebuffer) {
  const Pane& first = panes_.first();
  painter_->begin_frame(framebuffer,
                        first.rect != controls_.layout().picture || !first.picture().texture);
  panes_.draw(*painter_);
  if (const Pane* preview = controls_.find().julia_preview()) preview->draw(*painter_);
  // With --hide-panel a script gets the picture alone, so notices wait until a key is pressed.
  controls_.draw(!plan_.hide_panel || loop_.keys > 0);
  loop_.typing = ImGuiSession::typing();
  gui_->draw();
  finish_if_done();
  glfwSwapBuffers(window_);
  // A worker may write a texture as soon as its pane releases it, so drawing must end first.
  glFinish();
  ++loop_.frames;
}

bool MainWindow::picture_done() const {
  const Goal& request = panes_.first().request();
  if (controls_.is_busy()) return false;
  if (plan_.compare_speeds && (awaits_comparison_ || controls_.timer().job.running())) return false;
  const Location shown = navigation_.shown();
  return panes_.done() && !controls_.colour().cycling() && !navigation_.has_pending_motion() &&
         request.view == shown.view && request.colouring == shown.colouring &&
         request.supersample == preferences_.supersample;
}

void MainWindow::finish_if_done() {
  loop_.done = picture_done();
  if (!screenshot_ && !plan_.exit_when_done) return;
  for (const auto& pane : panes_.all()) {
    if (plan_.exit_when_done && pane->status().phase == LivePhase::failed && !devices_.probing()) {
      throw std::runtime_error(pane->status().problem);
    }
  }
  // The panels take two more frames to resize to their final text.
  frames_done_ = loop_.done ? frames_done_ + 1 : 0;
  if (frames_done_ < 3) {
    if (loop_.done) redraw_at(Clock::now());
    loop_.done = false;
    return;
  }
  if (screenshot_) desktop_.save_screenshot(*screenshot_, navigation_.shown());
  screenshot_.reset();
  quitting_ |= plan_.exit_when_done;
}

Settings MainWindow::settings() const {
  Settings current{navigation_.location(), to_setting(devices_.selection), {}, preferences_};
  for (const DeviceSelection& pane : devices_.side_by_side)
    current.panes.push_back(to_setting(pane));
  return current;
}

void MainWindow::write_files() {
  loop_.idle = quitting_ || (!pacer_.busy() && !input_.pending());
  notices_.attempt([&] {
    const Pane& pane = panes_.first();
    if (status_file_)
      status_file_->update(loop_, navigation_, devices_, panes_, controls_, notices_);
    if (settings_saver_) settings_saver_->update(settings(), pane);
    if (picture_log_ && pane.has_new_picture()) picture_log_->add(pane.picture());
  });
}

void MainWindow::close() {
  glfwHideWindow(window_);
  if (settings_saver_ && !panes_.all().empty()) settings_saver_->close(settings(), panes_.first());
  settings_saver_.reset();
  status_file_.reset();
  controls_.shut_down();
  BackgroundJob::cancel_all();
  panes_.shut_down();
}

}  // namespace

int run_window(const WindowPlan& plan) {
  MainWindow window(plan);
  int status = 0;
  try {
    window.run();
  } catch (const std::exception& failure) {
    if (is_supervised() && GlContext::current_is_lost()) restart_for_lost_display();
    fmt::print(stderr, "mandelscope: {}\n", failure.what());
    status = 1;
  }
  window.close();
  report_finished(status);  // The destructors wait for threads, which a driver may have hung.
  return status;
}

}  // namespace mscope
