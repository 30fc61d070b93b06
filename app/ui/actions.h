#pragma once

#include "app/ui/explorer.h"

/// What a key and a button may both do. Any may throw, with a message for the user, and then leaves
/// the view as it was.
namespace mscope::act {

/// Ends the autopilot and any flight, as every move of the user's own should.
void take_control(Explorer& explorer);

void go_to(Explorer& explorer, const Location& location);
void home(Explorer& explorer);
void back(Explorer& explorer);
void forward(Explorer& explorer);
void back_to_detail(Explorer& explorer);
void scale_limit(Explorer& explorer, double factor);
void toggle_autopilot(Explorer& explorer);
void find_minibrot_at(Explorer& explorer, Point point);
void fly_to_minibrot(Explorer& explorer, double share);

/// Shows or hides the preview, or leaves a Julia set for the place that it came from.
void toggle_julia(Explorer& explorer);
void open_julia(Explorer& explorer);

void set_palette(Explorer& explorer, const Palette& palette);
void step_palette(Explorer& explorer, int step);
void shuffle_palette(Explorer& explorer);
void toggle_lock(Explorer& explorer);

void next_device(Explorer& explorer);
void next_route(Explorer& explorer);
void next_precision(Explorer& explorer);
void toggle_side_by_side(Explorer& explorer);
void compare_devices(Explorer& explorer);

void bookmark(Explorer& explorer);
void copy_location(Explorer& explorer);
void paste_location(Explorer& explorer);
/// A location, or a palette.
void open_file(Explorer& explorer, const std::filesystem::path& path);
void ask_to_open(Explorer& explorer);
void ask_to_save_picture(Explorer& explorer);
void ask_to_save_location(Explorer& explorer);
/// "mandelbrot-1e45.png", or with a number added when the folder has that already.
std::string suggested_name(const Explorer& explorer, std::string_view ending);

void toggle_dialog(Explorer& explorer, Dialog dialog);
/// Closes what is open, or else stops what is running.
void escape(Explorer& explorer);
/// Asks first when a picture or video would be lost.
void quit(Explorer& explorer);

}  // namespace mscope::act
