#pragma once

#include <string>
#include <string_view>

/// The keyboard moves the picture, until the user hands it to a part of the window. Tab then goes
/// through that part's controls in the order in which they are drawn.
namespace mscope::ui {

/// Adds the window that is about to begin to those that can take the keyboard.
void offer_keyboard_to(const char* window);
/// Hands the keyboard to the next of those windows, or after the last back to the picture.
void pass_keyboard_on();
/// Hands it to the control of that name, or else the first, once that is drawn in the window.
void give_keyboard_to(const std::string& window, const std::string& control = {});
/// Returns whether one of those windows had it.
bool return_keyboard_to_picture();
bool window_has_keyboard();

/// Makes the last item a stop for Tab, if it is a control that can be used now.
void note_tab_stop(std::string_view name);
/// Puts the keyboard's highlight on the next control that is drawn.
void highlight_next_control();
/// Moves to the next stop, or with a `step` of -1 to the one before.
void go_to_tab_stop(int step);

/// Whether the keyboard's highlight is on the last item.
bool keyboard_is_on_item();

/// Call at the start of each frame.
void update_keyboard_focus();

}  // namespace mscope::ui
