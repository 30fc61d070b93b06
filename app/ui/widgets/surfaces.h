#pragma once

#include <imgui.h>

#include <functional>
#include <string_view>

#include "base/geometry.h"

/// The kinds of window that controls lie in.
namespace mscope::ui {

/// A part of the frame around the picture. Always end it with ImGui::End().
void begin_bar(const char* id, Rect rect, ImU32 colour, ImVec2 padding);

/// A region of a window that scrolls. A size of 0 takes the rest of the window, and a negative one
/// leaves that much. Always end it with ImGui::EndChild().
void begin_scroller(const char* id, ImVec2 size = {}, bool padded = false);

/// An undecorated window that fits its contents. `pivot` is the point of it that lies at `at`.
/// Always end it with ImGui::End().
void begin_overlay(const char* id, ImVec2 at, ImVec2 pivot, ImGuiWindowFlags flags = 0);

/// A titled window in the middle of the screen, which scrolls when the screen is too small for it.
/// Returns false once the user closes it. Always end it with ImGui::End().
bool begin_dialog(const char* title, float width_in_ems, float height_in_ems = 0);

/// Lifts the present window off what is behind it.
void draw_shadow();

/// Small messages over the picture, which stack upward from its foot.
class CardColumn {
 public:
  explicit CardColumn(Rect picture);

  /// A sentence, followed by whatever `controls` draws.
  void add(std::string_view id, std::string_view words, ImU32 colour,
           const std::function<void()>& controls = {});

  /// The widest that a card's text may be.
  float width() const { return width_; }

  bool above_dialogs = false;

 private:
  ImVec2 foot_;
  float width_;
};

}  // namespace mscope::ui
