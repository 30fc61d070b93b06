#pragma once

/// The keyboard moves the picture, until the user hands it to the panel or to a card.
namespace mscope::ui {

/// Adds the window that is about to begin to those that can take the keyboard.
void offer_keyboard_to(const char* window);
/// Hands the keyboard to the next of those windows, or after the last back to the picture.
void pass_keyboard_on();
/// Returns whether one of them had it.
bool return_keyboard_to_picture();
bool overlay_has_keyboard();

/// Whether the keyboard's highlight is on the last item.
bool keyboard_is_on_item();

/// Call at the start of each frame.
void update_keyboard_focus();

}  // namespace mscope::ui
