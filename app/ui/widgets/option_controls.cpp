#include "app/ui/widgets/option_controls.h"

#include "app/ui/widgets/widgets.h"

namespace mscope::ui {

namespace {

std::optional<std::string> option_slider(const OptionFacts& option, const std::string& text) {
  const OptionControl& control = option.control;
  const bool has_ends = control.least != control.most;
  const bool by_log = option.range.interpolation == Interpolation::logarithmic;
  auto value = static_cast<float>(parse_number(text, option.key));
  if (!slider(control.label, value, has_ends ? control.least : option.range.least,
              has_ends ? control.most : option.range.most, control.format, option.help,
              by_log ? ImGuiSliderFlags_Logarithmic : 0))
    return std::nullopt;
  if (control.step > 0) value = control.step * std::round(value / control.step);
  return fmt::format("{}", value);
}

}  // namespace

std::optional<std::string> option_control(const OptionFacts& option, const std::string& text) {
  const char* label = option.control.label;
  if (option.type == OptionType::colour) {
    Rgb colour = parse_colour(text, option.key);
    caption(label);
    return colour_button(label, colour) ? std::optional(colour_text(colour)) : std::nullopt;
  }
  if (option.words.empty()) return option_slider(option, text);
  std::string word = text;
  const std::vector<std::string> words = names_of(option.words, std::identity());
  const auto name = [](const std::string& one) { return one.c_str(); };
  // More buttons than this do not fit on a line.
  if (words.size() > 3) {
    combo(label, word, words, name, option.help);
  } else {
    choice(label, word, words, name, option.help);
  }
  return word == text ? std::nullopt : std::optional(word);
}

}  // namespace mscope::ui
