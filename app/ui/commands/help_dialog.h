#pragma once

#include "app/ui/commands/commands.h"

namespace mscope {

/// Lists the mouse's gestures and every key. Returns false when the user has closed the dialog.
bool draw_help_dialog(const ui::Commands& commands);

}  // namespace mscope
