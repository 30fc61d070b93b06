#pragma once

#include <map>

#include "app/ui/navigation/navigation.h"
#include "app/ui/widgets/notices.h"

namespace mscope {

// A field is named by its key in view_options(), or is "zoom".

/// The text that a field shows. Coordinates have every digit, and the rest are rounded.
/// An automatic limit gives an empty text.
std::string field_text(const View& view, const std::string& key);

/// The view with one part replaced. Throws InputError, naming the label and the cause.
View with_field(View view, const std::string& key, std::string_view text, const char* label);

/// A line of text that shows a value and takes a new one. A refused text stays for the user to
/// correct, with the cause below it.
class TextEntry {
 public:
  /// `take` is called with a finished edit, and refuses it by throwing InputError.
  void draw(const std::string& label, const std::string& current, const std::string& explanation,
            const std::string& hint, const std::function<void(const std::string&)>& take);
  void forget_refusal() { problem_.clear(); }

 private:
  std::string text_;
  std::string problem_;
  bool editing_ = false;
};

/// Captioned entries for parts of the current view.
class ViewFields {
 public:
  ViewFields(Navigation& navigation, Notices& notices)
      : navigation_(navigation), notices_(notices) {}

  void draw(const std::string& key, const char* label, const std::string& explanation,
            const std::string& hint = {});

 private:
  void take(const std::string& key, const std::string& text, const char* label);

  Navigation& navigation_;
  Notices& notices_;
  std::map<std::string, TextEntry> entries_;
  View shown_;
};

}  // namespace mscope
