#include "app/ui/widgets/number_text.h"

#include <fmt/format.h>

#include "numbers/big_float.h"

namespace mscope {

std::string zoom_text(const View& view) {
  const FloatExp zoom = FloatExp(2) / view.radius.approximate();
  const double plain = zoom.to_double();
  if (plain >= 0.001 && plain < 999) return fmt::format("{:.3g}", plain);
  if (plain >= 999 && plain < 999'500) return count_text(std::llround(plain));
  const double decades = zoom.log10();
  const double exponent = std::floor(decades + 2e-4);  // 9.996 is shown as 1 of the next decade.
  return fmt::format("{:.3g}e{:.0f}", std::pow(10, decades - exponent), exponent);
}

std::string complex_text(const Decimal& re, const Decimal& im, int64_t digits) {
  const auto unsigned_text = [&](const Decimal& part) {
    const std::string text = BigFloat(part, 4 * digits + 64).to_decimal(digits).text();
    return text.substr(text.starts_with('-') ? 1 : 0);
  };
  return fmt::format("{}{} {} {}i", re.approximate().mantissa < 0 ? "−" : "", unsigned_text(re),
                     im.approximate().mantissa < 0 ? "−" : "+", unsigned_text(im));
}

std::string time_text(double milliseconds) {
  const auto with_unit = [](double value, const char* unit) {
    return fmt::format("{:.{}f} {}", value, value < 0.995 ? 2 : value < 9.95 ? 1 : 0, unit);
  };
  if (milliseconds < 999.5) return with_unit(milliseconds, "ms");
  if (milliseconds < 120e3) return with_unit(milliseconds / 1e3, "s");
  if (milliseconds < 5400e3) return with_unit(milliseconds / 60e3, "min");
  return with_unit(milliseconds / 3600e3, "h");
}

std::string count_text(int64_t count) {
  std::string text = std::to_string(count);
  const int first_digit = count < 0 ? 1 : 0;
  for (int at = static_cast<int>(text.size()) - 3; at > first_digit; at -= 3)
    text.insert(at, 1, ',');
  return text;
}

std::string as_sentence(std::string words) {
  if (words.empty()) return words;
  if (words.front() >= 'a' && words.front() <= 'z') words.front() += 'A' - 'a';
  return words.ends_with('.') || words.ends_with('?') ? words : words + ".";
}

std::string samples_text(int supersample) {
  return supersample == 1 ? "off" : fmt::format("{0}x{0}", supersample);
}

std::string limit_text(const View& view) {
  return view.iterations ? count_text(*view.iterations) + " iterations" : "Automatic iterations";
}

}  // namespace mscope
