#pragma once

// The table of options. Flags, files, the panel, the status file, completion and the manual page
// all walk it, and pass each value as the text that its flag takes.

#include <algorithm>
#include <functional>
#include <span>

#include "io/fields.h"
#include "io/places/film.h"
#include "io/toml_writer.h"

namespace mscope {

/// A `decimal` keeps every digit, and a `word` is one of a list.
enum class OptionType { number, whole_number, decimal, toggle, word, colour, text };

/// How a value gets from one setting to another, in a film or along a slider.
enum class Interpolation { none, linear, logarithmic };

struct OptionRange {
  double least = -1e300;
  double most = 1e300;
  Interpolation interpolation = Interpolation::none;
};

struct OptionControl {
  const char* label = nullptr;  ///< Null when the window has no control, or one of its own making.
  double least = 0;  ///< The ends of a slider. When they are equal, the range gives them.
  double most = 0;
  const char* format = "%.2f";
  double step = 0;
};

struct OptionFacts {
  /// As in a file. The flag has - in place of _, and keys such as "julia.re" and "julia.im" share
  /// one flag, with commas between their values.
  std::string key;
  const char* value_name = nullptr;  ///< For --help. Null when there is no flag.
  const char* help = "";
  OptionRange range;
  OptionControl control;
  std::span<const char* const> words;  ///< The values that it may have, when they are few.
  bool required = false;               ///< In a file that has its table.
  OptionType type = OptionType::text;  ///< It follows from the member that holds the value.
  bool shapes_light = false;  ///< Variations changes it with the light, and not with the colours.

  /// The key up to its dot.
  std::string_view group() const { return std::string_view(key).substr(0, key.find('.')); }
};

/// What else must be set for an option to change anything.
template <class Target>
struct Condition {
  const char* needs = "";
  bool (*holds)(const Target&) = [](const Target&) { return true; };
};

template <class Target>
struct OptionOf : OptionFacts {
  std::function<std::string(const Target&)> get;  ///< Empty when the value is absent.
  /// Throws InputError, starting with `what`.
  std::function<void(Target&, std::string_view text, std::string_view what)> set;
  Condition<Target> condition;
};

template <class Target>
using OptionTable = std::vector<OptionOf<Target>>;

const OptionTable<View>& view_options();
const OptionTable<Colouring>& colour_options();
const OptionTable<PictureFormat>& picture_options();
const OptionTable<Film>& film_options();
const OptionTable<FilmStop>& stop_options();

/// The key must be in the table.
template <class Target>
const OptionOf<Target>& find_option(const OptionTable<Target>& table, std::string_view key) {
  return table.at(std::ranges::find(table, key, &OptionFacts::key) - table.begin());
}

/// The text of the option's key below `prefix`, if the file has it. Throws InputError.
std::optional<std::string> stored_text(const OptionFacts& option, const Fields& fields,
                                       const std::string& prefix);
TomlValue typed_value(const OptionFacts& option, const std::string& text);

/// Reads the keys that start with `prefix`, such as "view.", over `target`. Throws InputError.
template <class Target>
Target read_options(const OptionTable<Target>& table, const Fields& fields,
                    const std::string& prefix, Target target = {}) {
  for (const OptionOf<Target>& option : table) {
    if (const auto text = stored_text(option, fields, prefix))
      option.set(target, *text, fields.describe(prefix + option.key));
  }
  return target;
}

/// Of a group that is not in use, it writes only the values that have been changed.
template <class Target>
void write_options(const OptionTable<Target>& table, const Target& target, TomlWriter& file) {
  const Target defaults{};
  for (const OptionOf<Target>& option : table) {
    const std::string text = option.get(target);
    const bool unused = option.group() != option.key && !option.condition.holds(target);
    if (text.empty() || (unused && text == option.get(defaults))) continue;
    file.set(option.key, typed_value(option, text));
  }
}

}  // namespace mscope
