#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "numbers/decimal.h"

namespace mscope {

/// What a number in a written place stands for. `r` and `i` depend on what else the text gives, and
/// `unclear` is a word such as "scale", which programs use in opposite ways.
enum class Label {
  re,
  im,
  centre,
  zoom,
  radius,
  height,
  width,
  iterations,
  rotation,
  left,
  right,
  bottom,
  top,
  julia,
  julia_re,
  julia_im,
  stretch,
  stretch_angle,
  power,
  r,
  i,
  unclear
};

struct LabelledNumber {
  Decimal value;
  std::string word;     ///< The label as it was written.
  std::string written;  ///< The number as it was written.
};

/// The parts of a text that may describe a place.
struct PlaceLabels {
  std::map<Label, LabelledNumber> numbers;
  /// The numbers without labels. Those that stand together are one run.
  std::vector<std::vector<LabelledNumber>> runs;
  std::string formula;  ///< Empty unless the text names one.
  bool mirrored = false;
  bool mentions_julia = false;
  /// Each quotes something that may change the place and was not read, to follow the text's name.
  std::vector<std::string> doubts;
  std::string unknown_label;  ///< Quotes a number whose label has no word that we know.
};

/// Reads "-1,0" as two whole numbers, where a pair is needed. Any other number comes back alone.
std::vector<LabelledNumber> split_at_comma(const LabelledNumber& number);

/// Throws InputError, starting with `source`, for a number that is damaged or given twice.
PlaceLabels find_place_labels(std::string_view plain_text, std::string_view source);

}  // namespace mscope
