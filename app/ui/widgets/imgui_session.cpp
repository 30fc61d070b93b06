#include "app/ui/widgets/imgui_session.h"

#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <cfloat>
#include <utility>

#include "app/ui/widgets/fonts.h"
#include "app/ui/widgets/keyboard_focus.h"
#include "app/ui/widgets/theme.h"
#include "app/ui/widgets/widgets.h"
#include "app/ui/window/frame_pacer.h"
#include "app/ui/window/gl.h"

namespace mscope {

namespace {

/// Old versions press a control only with Space, so Enter becomes that.
int key_for_imgui(const InputEvent& event, bool navigating) {
  const bool is_enter = event.code == GLFW_KEY_ENTER || event.code == GLFW_KEY_KP_ENTER;
  return is_enter && navigating && IMGUI_VERSION_NUM < 18940 ? GLFW_KEY_SPACE : event.code;
}

/// Overrides the back end, which reads the system's current state and so runs ahead of the queued
/// events.
void set_pointer_and_modifiers(const InputFrame& input) {
  ImGuiIO& io = ImGui::GetIO();
  const bool known = input.pointer_inside || input.held[0];
  const ImVec2 pointer = known ? to_vec(input.pointer) : ImVec2(-FLT_MAX, -FLT_MAX);
  const auto held = [&](int modifier) { return (input.mods & modifier) != 0; };
#if IMGUI_VERSION_NUM >= 18900
  io.AddMousePosEvent(pointer.x, pointer.y);
  for (int button = 0; button < 3; ++button) io.AddMouseButtonEvent(button, input.held[button]);
  io.AddKeyEvent(ImGuiMod_Ctrl, held(GLFW_MOD_CONTROL));
  io.AddKeyEvent(ImGuiMod_Shift, held(GLFW_MOD_SHIFT));
  io.AddKeyEvent(ImGuiMod_Alt, held(GLFW_MOD_ALT));
  io.AddKeyEvent(ImGuiMod_Super, held(GLFW_MOD_SUPER));
#else
  io.MousePos = pointer;
  for (int button = 0; button < 3; ++button) io.MouseDown[button] = input.held[button];
  io.KeyCtrl = held(GLFW_MOD_CONTROL);
  io.KeyShift = held(GLFW_MOD_SHIFT);
  io.KeyAlt = held(GLFW_MOD_ALT);
  io.KeySuper = held(GLFW_MOD_SUPER);
#endif
}

}  // namespace

ImGuiSession::ImGuiSession(GLFWwindow* window, float scale) : window_(window), scale_(scale) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.ConfigInputTextCursorBlink = false;  // Blinking would keep an idle window drawing.
#if IMGUI_VERSION_NUM >= 18900
  io.ConfigInputTrickleEventQueue = false;  // Input already spreads events over frames.
#endif
  add_fonts(scale);
  ImGui_ImplGlfw_InitForOpenGL(window, false);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

ImGuiSession::~ImGuiSession() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

void ImGuiSession::forward(const InputEvent& event) {
  switch (event.kind) {
    case InputEvent::Kind::key:
      // Dear ImGui gets Tab only to go from one text field to the next.
      if (event.code == GLFW_KEY_TAB && event.action != GLFW_RELEASE && (!typing() || navigating_))
        break;
      if (event.code == GLFW_KEY_SPACE && event.action == GLFW_PRESS)
        space_presses_ = navigating_ && !typing();
      if (event.action == GLFW_PRESS)
        pressed_as_[event.code] = key_for_imgui(event, navigating_ && !typing());
      ImGui_ImplGlfw_KeyCallback(window_,
                                 pressed_as_.try_emplace(event.code, event.code).first->second,
                                 event.scancode, event.action, event.mods);
      break;
    case InputEvent::Kind::character:
      // A space that has just entered a field must not replace its text.
      if (!space_presses_ || event.code != ' ') ImGui_ImplGlfw_CharCallback(window_, event.code);
      break;
    case InputEvent::Kind::scroll:
      ImGui_ImplGlfw_ScrollCallback(window_, event.scroll.x, event.scroll.y);
      break;
    case InputEvent::Kind::button:
      break;
  }
}

void ImGuiSession::begin_frame(const InputFrame& input, Size framebuffer, Theme chosen,
                               bool navigating) {
  if (std::exchange(theme_, chosen) != chosen) theme::apply(chosen, scale_);
  navigating_ = navigating;
  ImGuiConfigFlags& flags = ImGui::GetIO().ConfigFlags;
  flags = navigating ? flags | ImGuiConfigFlags_NavEnableKeyboard
                     : flags & ~ImGuiConfigFlags_NavEnableKeyboard;
  if (add_requested_glyphs(scale_)) {
#if IMGUI_VERSION_NUM < 19200
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    ImGui_ImplOpenGL3_CreateFontsTexture();
#endif
  }
  for (const InputEvent& event : input.events) forward(event);
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  set_pointer_and_modifiers(input);
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = ImVec2(framebuffer.width, framebuffer.height);
  io.DisplayFramebufferScale = {1, 1};
  ImGui::NewFrame();
  ui::forget_marks();
  ui::update_keyboard_focus();
}

void ImGuiSession::draw() {
  // A field that has just been activated reports that only in the next frame, so one is requested.
  if (std::exchange(had_active_item_, ImGui::IsAnyItemActive()) != ImGui::IsAnyItemActive())
    wake_window();
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

bool ImGuiSession::has_pointer() { return ImGui::GetIO().WantCaptureMouse; }

bool ImGuiSession::typing() { return ImGui::GetIO().WantTextInput && ImGui::IsAnyItemActive(); }

}  // namespace mscope
