#include "colour/fractint_colouring.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "base/error.h"
#include "base/text.h"
#include "kernels/colour/fractint.h"

namespace mscope {

namespace {

static_assert(NumberRanges::max_values == MAX_RANGES);

/// The longest table that Fractint makes for a logarithm or for ranges.
constexpr int longest_table = 32767;

int fill_ranges(const std::vector<int>& values, std::span<kernel::NumberRange> ranges) {
  int count = 0;
  kernel::NumberRange next{};
  for (const int value : values) {
    if (value < 0) {
      next.stripe = -value;
      continue;
    }
    ranges[count++] = next;
    next = {value + 1, next.colour + (next.stripe > 0 ? 2 : 1), 0};
  }
  return count;
}

void add_logmap(const FractintColouring& colouring, kernel::FractintParameters& p) {
  const int logmap = colouring.logmap;
  const bool is_old_table = colouring.release <= 1920 && !colouring.logmap_goes_on;
  const int span = is_old_table ? std::min(colouring.maxiter, longest_table) : colouring.maxiter;
  const int low = std::abs(logmap) > 1 ? std::max(std::min(std::abs(logmap), span - 2), 0) : 0;
  const double rest = std::max(span - low, 2);
  const double height = logmap < -1 ? std::sqrt(rest) : std::log(rest);
  const double scale = (low > 0 ? 254 : 255) / height;
  p.curve = logmap < -1 ? CURVE_ROOT : CURVE_LOGARITHM;
  p.low = low;
  p.scale = static_cast<float>(scale);
  p.lead = logmap == -1 ? 256 : logmap < -1 || (low > 0 && colouring.release < 2002) ? 1 : 0;
  p.last_of_first_colour = logmap < -1 || (is_old_table && low > 0) ? 0 : 1;
  p.colour_of_zero = is_old_table ? 0 : 1;
  if (colouring.logmap_goes_on || span > longest_table) return;
  // The table holds bytes, so its last entry is 255 or 0 as the rounding falls.
  const int top = is_old_table ? 255 : static_cast<int>(scale * height) + 1;
  p.most = span;
  p.colour_of_most = std::min(top, span - low + p.lead) % 256;
}

}  // namespace

NumberRanges NumberRanges::parse(std::string_view text, std::string_view what) {
  NumberRanges ranges;
  int last = 0;
  bool awaits_end = false;
  for (const std::string_view part : split(text, "/ ")) {
    int value = 0;
    const auto [end, fault] = std::from_chars(part.data(), part.data() + part.size(), value);
    const bool whole = fault == std::errc() && end == part.data() + part.size();
    const bool in_order = value < 0 ? !awaits_end : value >= last;
    if (!whole || !in_order || value < -1e9 || value > 1e9 || ranges.values.size() == max_values) {
      throw InputError(fmt::format("{} {} must be at most {} rising numbers, such as 0/10/-5/65",
                                   what, in_quotes(text), max_values));
    }
    ranges.values.push_back(value);
    awaits_end = value < 0;
    last = std::max(last, value);
  }
  if (awaits_end) throw InputError(fmt::format("{} ends with stripes that have no range", what));
  return ranges;
}

std::string NumberRanges::text() const { return fmt::format("{}", fmt::join(values, "/")); }

kernel::FractintParameters fractint_parameters(const FractintColouring& colouring,
                                               std::span<kernel::NumberRange> ranges) {
  kernel::FractintParameters p{.count_shift = static_cast<float>(colouring.count_shift),
                               .smooth = colouring.smooth ? 1.F : 0.F,
                               .most = INT32_MAX,
                               .fill_colour = colouring.fill_colour};
  p.ranges = fill_ranges(colouring.ranges.values, ranges);
  if (p.ranges > 0) {
    p.most = std::min(colouring.maxiter, longest_table - 1);
    p.colour_of_most = kernel::colour_of_number(&p, ranges.data(), p.most);
  } else if (colouring.logmap != 0) {
    add_logmap(colouring, p);
  }
  // Such numbers are counts, which go on when the limit is raised.
  if (colouring.bailout != 0 && colouring.outside == Outside::iter) p.most = INT32_MAX;
  return p;
}

int FractintColouring::colour_of(int number) const {
  std::array<kernel::NumberRange, MAX_RANGES> table{};
  const kernel::FractintParameters p = fractint_parameters(*this, table);
  return kernel::fractint_index(&p, table.data(), static_cast<float>(number), 0);
}

}  // namespace mscope
