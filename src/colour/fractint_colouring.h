#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fractal/numbering.h"

namespace mscope {

namespace kernel {
struct FractintParameters;
struct NumberRange;
}  // namespace kernel

/// Fractint's `ranges=`: the last number of each colour in turn, such as 0/10/-5/65/79. A negative
/// value -N makes the next range into stripes of two colours, each N numbers wide.
struct NumberRanges {
  static constexpr size_t max_values = 64;

  std::vector<int> values;

  /// Throws InputError, starting with `what`.
  static NumberRanges parse(std::string_view text, std::string_view what);
  std::string text() const;

  bool operator==(const NumberRanges&) const = default;
};

/// The settings of Mapping::fractint, in which a pixel's number chooses one of 256 colours.
struct FractintColouring : Numbering {
  /// 0 repeats the colours. 1 spreads them by the number's logarithm, and N does so from N on. -N
  /// takes the square root instead, and -1 is Fractint's first logarithm, which skips colours.
  int logmap = 0;
  bool logmap_goes_on = false;  ///< Past `maxiter`. Otherwise higher numbers share its colour.
  NumberRanges ranges;          ///< They take the place of `logmap`.
  int fill_colour = 0;          ///< When not 0, it fills each band and leaves only its outline.
  /// The shift is added to the smooth count, which estimates the count at another escape radius.
  bool smooth = false;

  /// Which of the 256 colours a number gets.
  int colour_of(int number) const;

  bool operator==(const FractintColouring&) const = default;
};

/// `ranges` must have room for NumberRanges::max_values.
kernel::FractintParameters fractint_parameters(const FractintColouring& colouring,
                                               std::span<kernel::NumberRange> ranges);

}  // namespace mscope
