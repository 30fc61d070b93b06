#pragma once

#include <map>

#include "app/ui/navigation/navigation.h"
#include "app/ui/widgets/notices.h"

namespace mscope {

/// The parts of a view that can be typed.
enum class Field {
  re,
  im,
  radius,
  zoom,
  rotation,
  iterations,
  julia_re,
  julia_im,
  stretch,
  stretch_angle
};

/// The text that a field shows. Coordinates have every digit, and the rest are rounded.
/// An automatic limit gives an empty text.
std::string field_text(const View& view, Field field);

/// The view with one part replaced. Throws InputError, naming the part and the cause.
View with_field(View view, Field field, std::string_view text);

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

  void draw(Field field, const char* label, const std::string& explanation,
            const std::string& hint = {});

 private:
  void take(Field field, const std::string& text);

  Navigation& navigation_;
  Notices& notices_;
  std::map<Field, TextEntry> entries_;
  View shown_;
};

}  // namespace mscope
