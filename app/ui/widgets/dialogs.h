#pragma once

#include <functional>
#include <utility>

namespace mscope {

struct Dialog {
  const char* name;            ///< As the status file reports it.
  std::function<bool()> draw;  ///< Returns false when the user has closed the dialog.
  /// A dialog with this title is a page of the side panel, which leaves the picture in view. It
  /// then draws only its contents, and any other begins and ends a window.
  const char* page_title = nullptr;
};

/// Knows which dialog is open. Opening one closes the other.
class Dialogs {
 public:
  void toggle(const Dialog& dialog) { open_ = is_open(dialog) ? nullptr : &dialog; }
  /// Returns whether one was open.
  bool close() { return std::exchange(open_, nullptr) != nullptr; }

  bool is_open(const Dialog& dialog) const { return open_ == &dialog; }
  const char* open_name() const { return open_ != nullptr ? open_->name : ""; }
  /// Null unless the open one is a page.
  const char* page_title() const { return open_ != nullptr ? open_->page_title : nullptr; }

  void draw() {
    if (const Dialog* drawn = open_; drawn != nullptr && !drawn->draw() && open_ == drawn) close();
  }

 private:
  const Dialog* open_ = nullptr;
};

}  // namespace mscope
